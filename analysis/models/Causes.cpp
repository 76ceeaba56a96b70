#include "analysis/models/Causes.h"

#include "analysis/ir/Places.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Whether the block is a `return` statement of the kernel's own. The end of its body has several ways in.
bool isEarlyReturn(const BasicBlock &block) {
  const BasicBlock *next = block.getSingleSuccessor();
  const DILocation *place = block.getTerminator()->getDebugLoc();
  return block.size() == 1 && block.getSinglePredecessor() && next && next->size() == 1 &&
         isa<ReturnInst>(next->getTerminator()) && place && place->getLine() && !place->getInlinedAt();
}

} // namespace

Detour detourAt(const Trace &trace, uint32_t block, const KernelSource &source) {
  const BasicBlock &branching = *trace.program.blocks[block].source;
  for (const BasicBlock *next : successors(&branching))
    if (isEarlyReturn(*next))
      return {placeOf(*next->getTerminator(), source).place, true};
  return {placeOf(*branching.getTerminator(), source).place};
}

std::optional<Detour> detourOf(const Trace &trace, const Event &event, unsigned thread, const KernelSource &source) {
  const unsigned stays = trace.threadsOf(event).first();
  for (const Split &split : reverse(trace.splits)) {
    const ThreadSet &active = trace.values.threadSet(split.active), &taken = trace.values.threadSet(split.taken);
    if (split.eventsBefore <= event.index && active.has(thread) && active.has(stays) &&
        taken.has(thread) != taken.has(stays))
      return detourAt(trace, split.block, source);
  }
  return std::nullopt;
}

std::optional<SkippedWrite> skippedWriteOf(const Trace &trace, const Fault &read, const KernelSource &source) {
  const Event *store = read.event;
  while (store->kind != EventKind::BlockStart)
    --store;
  for (; store != read.event; ++store) {
    if (store->kind != EventKind::Access || store->object != read.event->object || !store->isExact() ||
        trace.siteOf(*store).kind != AccessKind::Write)
      continue;
    for (unsigned thread = 0; thread < trace.block.count(); ++thread)
      if (!trace.threadsOf(*store).has(thread) &&
          static_cast<uint64_t>(read.witness.offset - trace.offsetOf(*store, thread)) < store->width)
        if (const std::optional<Detour> detour = detourOf(trace, *store, thread, source))
          return SkippedWrite{placeOf(*trace.siteOf(*store).instruction, source).place, thread, *detour};
  }
  return std::nullopt;
}

std::vector<size_t> leadersOf(ArrayRef<RacingPair> races) {
  auto order = to_vector(seq<size_t>(races.size()));
  stable_sort(order, [&](size_t a, size_t b) { return races[a].second.event < races[b].second.event; });
  std::vector<size_t> leaders(races.size());
  std::optional<size_t> leader;
  for (const size_t index : order) {
    // A barrier just before the leader's second access parts every pair that begins earlier.
    if (!leader || races[index].first.event >= races[*leader].second.event)
      leader = index;
    leaders[index] = *leader;
  }
  return leaders;
}

} // namespace cudalint
