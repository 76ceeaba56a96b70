#include "analysis/models/WarpSyncs.h"

#include <llvm/Support/MathExtras.h>

namespace cudalint {
namespace {

template <typename Visit> void forEachBit(uint32_t bits, Visit visit) {
  for (; bits; bits &= bits - 1)
    visit(static_cast<unsigned>(std::countr_zero(bits)));
}

/// The lanes that a thread waits for. With a mask that is not known or lacks the thread, they are the active ones.
uint32_t maskOf(const Trace &trace, const Event &sync, unsigned thread) {
  const ThreadValue mask = trace.values.inThread(sync.offset, thread);
  const bool isSound = isKnown(mask) && !(sync.offset.taint & kGuessed) && (mask >> thread % kWarpSize & 1);
  return isSound ? static_cast<uint32_t>(mask) : trace.threadsOf(sync).warp(thread / kWarpSize);
}

/// The warps of the tile that `warp` is in.
uint32_t tileOf(const Trace &trace, const Event &sync, unsigned warp) {
  return llvm::maskTrailingOnes<uint32_t>(sync.tileWarps) << (warp - warp % sync.tileWarps) &
         llvm::maskTrailingOnes<uint32_t>(trace.warps());
}

} // namespace

void forEachMeeting(const Trace &trace, const Event &sync, llvm::function_ref<void(const ThreadSet &)> visit) {
  const ThreadSet &threads = trace.threadsOf(sync);
  for (unsigned warp = 0; warp < trace.warps(); warp += std::max<unsigned>(sync.tileWarps, 1)) {
    if (sync.tileWarps) {
      visit(threads & ThreadSet::of(warp * kWarpSize).wholeWarps(sync.tileWarps));
      continue;
    }
    for (uint32_t rest = threads.warp(warp); rest;) {
      const uint32_t members = maskOf(trace, sync, warp * kWarpSize + std::countr_zero(rest)) & threads.warp(warp);
      visit(ThreadSet::ofLanes(warp, members));
      rest &= ~members;
    }
  }
}

const llvm::Instruction *findSplitSync(const Trace &trace) {
  const ThreadSet everyone = ThreadSet::firstThreads(trace.block.count());
  std::vector<uint32_t> missed; // For each thread, the lanes that it has waited for in vain since the last barrier.
  for (const Event &event : trace.events) {
    if (event.kind == EventKind::Barrier || event.kind == EventKind::BlockStart)
      missed.clear();
    if (event.kind != EventKind::WarpSync || trace.threadsOf(event) == everyone)
      continue;
    missed.resize(trace.block.count());
    const ThreadSet &threads = trace.threadsOf(event);
    const ThreadSet absent = everyone - threads;
    bool isSplit = false;
    for (unsigned warp = 0; warp < trace.warps(); ++warp) {
      if (threads.warp(warp) && event.tileWarps)
        forEachBit(tileOf(trace, event, warp), [&](unsigned other) { isSplit |= absent.warp(other) != 0; });
      if (absent.warp(warp))
        threads.forEachInWarp(warp, [&](unsigned thread) {
          const uint32_t lanes = maskOf(trace, event, thread) & absent.warp(warp);
          missed[thread] |= lanes;
          forEachBit(lanes,
                     [&](unsigned lane) { isSplit |= missed[warp * kWarpSize + lane] >> thread % kWarpSize & 1; });
        });
    }
    if (isSplit)
      return trace.siteOf(event).instruction;
  }
  return nullptr;
}

} // namespace cudalint
