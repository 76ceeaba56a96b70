#include "analysis/models/Masks.h"

#include "analysis/ir/Places.h"
#include "analysis/models/Causes.h"
#include "analysis/models/ThreadAccesses.h"
#include "analysis/ptx/Calls.h"

#include <llvm/IR/Constants.h>

namespace cudalint {
namespace {

using namespace llvm;
using Kind = MaskFault::Kind;

constexpr uint32_t kAllLanes = ~uint32_t{0};

class MaskFinder {
public:
  MaskFinder(const Trace &trace, const KernelSource &source, MaskFacts &facts)
      : trace_(trace), source_(source), facts_(facts) {}

  void examine(ArrayRef<Event> block) {
    block_ = block;
    DenseSet<std::tuple<SiteId, ThreadSetId, ThreadSetId, uint64_t, PatternId>> seen;
    for (const Event &event : block) {
      if (event.kind != EventKind::WarpSync || !event.isShuffle || reported_.contains(event.site) ||
          !trace_.values.isKnownIn(event.offset, trace_.threadsOf(event)) ||
          !seen.insert({event.site, event.threads, event.given, event.offset.base, event.offset.pattern}).second)
        continue;
      std::optional<MaskFault> fault = faultOfLanes(event);
      fault = fault ? fault : faultOfData(event);
      if (fault) {
        const auto &call = cast<CallBase>(*trace_.siteOf(event).instruction);
        fault->where = placeOf(call, source_);
        fault->isShuffle = classifyCall(call).kind == CallKind::Shuffle;
        fault->mask = maskOf(event, fault->by.thread);
        facts_.faults.push_back(std::move(*fault));
        reported_.insert(event.site);
      } else if (event.context.isScattered && event.context.extent == LoopExtent::Real) {
        facts_.gaps.add(Cause::DataChoosesLanes, kMasks, *trace_.siteOf(event).instruction);
      }
    }
  }

private:
  uint32_t maskOf(const Event &event, unsigned thread) const { return trace_.values.inThread(event.offset, thread); }

  /// Lanes may meet at two instructions of one kind, such as the same shuffle on both sides of a branch.
  bool isOfSameKind(const Event &a, const Event &b) const {
    return b.kind == EventKind::WarpSync && cast<CallBase>(trace_.siteOf(a).instruction)->getCalledOperand() ==
                                                cast<CallBase>(trace_.siteOf(b).instruction)->getCalledOperand();
  }

  /// What a lane does that is left out at `event`, going by the later events that `isOwn` accepts. Nothing if it exits.
  std::optional<Kind> fateOf(const Event &event, function_ref<bool(const Event &)> isOwn) const {
    std::optional<Kind> fate;
    for (const Event &later : block_.drop_front(&event - block_.data() + 1))
      if (isOwn(later) && later.kind == EventKind::Access)
        fate = Kind::NamesRunning;
      else if (isOwn(later))
        return Kind::NamesWaiting;
    return fate;
  }

  std::optional<MaskFault> faultOfLanes(const Event &event) const {
    const ThreadSet &sure = sureThreadsOf(trace_, event);
    const ThreadSet absent = ThreadSet::firstThreads(trace_.block.count()) - trace_.threadsOf(event);
    ThreadSet examined;
    std::optional<MaskFault> fault;
    sure.forEach([&](unsigned thread) {
      const unsigned warp = thread / kWarpSize;
      if (fault)
        return;
      if (!(maskOf(event, thread) >> thread % kWarpSize & 1)) {
        fault = {.kind = Kind::OmitsCaller, .by = gridThreadOf(trace_, event, thread)};
        return;
      }
      const ThreadSet named =
          ThreadSet::ofLanes(warp, maskOf(event, thread) & absent.warp(warp) & ~examined.warp(warp));
      if (!named.any())
        return;
      examined |= named;
      const unsigned other = named.first();
      const bool mayMeet = any_of(block_, [&](const Event &each) {
        return isOfSameKind(event, each) && trace_.threadsOf(each).has(other) && !trace_.threadsOf(each).has(thread);
      });
      const auto isOwn = [&](const Event &later) { return sureThreadsOf(trace_, later).has(other); };
      if (const std::optional<Kind> fate = mayMeet ? std::nullopt : fateOf(event, isOwn))
        fault = {.kind = *fate,
                 .by = gridThreadOf(trace_, event, thread),
                 .other = other,
                 .detour = detourOf(trace_, event, other, source_)};
    });
    return fault;
  }

  std::optional<MaskFault> faultOfData(const Event &event) const {
    const ThreadSet &given = trace_.values.threadSet(event.given);
    if (event.guesses() || event.context.extent != LoopExtent::Real || given.count() < 2 ||
        maskOf(event, given.first()) != kAllLanes)
      return std::nullopt;
    for (const Premise &premise : trace_.premises.of(event.context.premises)) {
      const auto edgeOf = [&](const Event &each) -> std::optional<uint32_t> {
        for (const Premise &own : trace_.premises.of(each.context.premises))
          if (own.block == premise.block)
            return own.edge;
        return std::nullopt;
      };
      if (premise.kind != PremiseKind::OfElement || any_of(block_, [&](const Event &each) {
            return isOfSameKind(event, each) && edgeOf(each).value_or(premise.edge) != premise.edge;
          }))
        continue;
      const auto isOwn = [&](const Event &later) {
        return trace_.values.threadSet(later.certain ? later.certain : later.given).has(given.first()) &&
               later.context.extent == LoopExtent::Real && edgeOf(later) != premise.edge;
      };
      if (fateOf(event, isOwn) == Kind::NamesWaiting)
        return MaskFault{.kind = Kind::NamesByData,
                         .by = gridThreadOf(trace_, event, given.first()),
                         .detour = detourAt(trace_, premise.block, source_)};
    }
    return std::nullopt;
  }

  const Trace &trace_;
  const KernelSource &source_;
  MaskFacts &facts_;
  ArrayRef<Event> block_;
  DenseSet<SiteId> reported_;
};

} // namespace

MaskFacts findMaskFaults(const Trace &trace, const KernelSource &source) {
  MaskFacts facts;
  MaskFinder finder(trace, source, facts);
  for (const ArrayRef<Event> block : trace.blocks())
    finder.examine(block);
  return facts;
}

bool hasDoubtfulMask(const PreparedKernel &kernel) {
  return any_of(kernel.program(Detail::Addresses).sites, [&](const Site &site) {
    const auto *call = dyn_cast<CallBase>(site.instruction);
    const CallInfo info = call ? classifyCall(*call) : CallInfo();
    const auto *mask = dyn_cast_or_null<ConstantInt>(info.members);
    return info.members && info.kind != CallKind::WarpSync &&
           (!mask || !mask->isMinusOne() || kernel.threads.isDivergent(*call->getParent()));
  });
}

} // namespace cudalint
