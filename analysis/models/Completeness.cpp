#include "analysis/models/Completeness.h"

#include <llvm/ADT/SetVector.h>

namespace cudalint {
namespace {

using namespace llvm;

/// The models that compare the addresses of one access with those of another, or with a buffer's size.
constexpr Models kNeedWholeAddresses = kSharedModels & ~kConflicts;

bool isSharedAccess(const Site &site, const KernelGraph &graph) {
  return site.isRecorded && any_of(site.targets, [&](ObjectId id) { return graph.objects[id].space == Space::Shared; });
}

void examineEvents(const KernelGraph &graph, const Trace &trace, Models subjects, Completeness &result,
                   DenseSet<SiteId> &ran) {
  TraceGaps &gaps = result.gaps;
  for (const Event &event : trace.events) {
    const LoopExtent extent = event.context.extent;
    if (event.kind == EventKind::Barrier)
      gaps.addDoubts(event.context.unsure & kFromStoppedLoop, subjects & kRaces, *trace.siteOf(event).instruction);
    if (event.kind == EventKind::Sync && event.op != SyncOp::Issued && extent == LoopExtent::Real)
      gaps.addDoubts(((event.offset.taint | event.operand().taint) & kGuessed) | event.context.doubts(),
                     subjects & (kRaces | kBarriers), *trace.siteOf(event).instruction);
    if (event.kind != EventKind::Access || !isSharedAccess(trace.siteOf(event), graph))
      continue;
    const Site &site = trace.siteOf(event);
    // Lanes that share one address cannot conflict.
    const Models exposed = event.offset.isUniform() ? kNeedWholeAddresses : kSharedModels;
    if (extent == LoopExtent::Repeated && ran.contains(event.site)) {
      gaps.addDoubts((event.offset.taint | event.context.unsure) & kFromStoppedLoop, exposed, *site.instruction);
      continue;
    }
    if (extent == LoopExtent::Real)
      ran.insert(event.site);
    const Taint ofAddress = event.offset.taint & (trace.hasOtherBlocks() ? kGuessed | kFromBlockIndex : kGuessed);
    if (!trace.isAccess(event, Space::Shared)) {
      // Other inputs may make the pointer lead to shared memory.
      gaps.addDoubts(ofAddress | (event.offset.taint & kFromPointer), kSharedModels, *site.instruction);
      continue;
    }
    if (!event.isExact())
      result.incomplete.insert(event.object);
    if (extent == LoopExtent::Cut && trace.ranOutOfSteps)
      gaps.add(Cause::StepBudget, kSharedModels, *site.instruction);
    else if (extent != LoopExtent::Real)
      gaps.add(Cause::LoopCut,
               extent == LoopExtent::Shifted && ran.contains(event.site) ? kNeedWholeAddresses : kSharedModels,
               *site.instruction);
    else if (event.precision == Precision::Unknown)
      gaps.add(Cause::DataIndex, kSharedModels, trace, event);
    else if (event.precision == Precision::Relative)
      gaps.add(Cause::UnknownIndex, kNeedWholeAddresses, trace, event);
    if (extent != LoopExtent::Real)
      continue;
    if (event.size != Size::Known)
      gaps.add(Cause::UnknownCopySize, kBounds | kUnwritten | (event.size == Size::AtMost ? 0 : kRaces), trace, event);
    if (site.isMatrix && site.isUnbanked && !site.isAsync)
      gaps.add(Cause::UnmeasuredAccess, kConflicts, *site.instruction);
    gaps.addDoubts(ofAddress | (event.isExact() ? event.offset.taint & kFromPointer : 0) | event.context.doubts(),
                   exposed, *site.instruction);
  }
}

/// Finds why no thread entered a basic block.
class Detours {
public:
  Detours(const KernelGraph &graph, const Trace &trace) : graph_(graph) {
    for (const auto &[block, visit] : zip(trace.program.blocks, trace.visits))
      if (visit.wasEntered)
        entered_[block.source] = visit.doubts;
  }

  /// What the branches that led away from it depended on, of that which other launches or blocks may change.
  Taint doubtsAround(const BasicBlock &block) const {
    Taint doubts = 0;
    SmallSetVector<const BasicBlock *, 8> missed;
    if (!entered_.contains(&block))
      missed.insert(&block);
    for (size_t next = 0; next < missed.size(); ++next)
      for (const BasicBlock *controller : graph_.controllers.lookup(missed[next]))
        if (entered_.contains(controller))
          doubts |= entered_.lookup(controller);
        else
          missed.insert(controller);
    return doubts;
  }

private:
  const KernelGraph &graph_;
  DenseMap<const BasicBlock *, Taint> entered_;
};

void examineSites(const PreparedKernel &kernel, const Trace &trace, const DenseSet<SiteId> &ran, Completeness &result) {
  const Detours detours(kernel.graph, trace);
  for (const auto &[id, site] : enumerate(trace.program.sites)) {
    const BasicBlock &block = *site.instruction->getParent();
    if (site.isDivergentBarrier)
      result.gaps.addDoubts(detours.doubtsAround(block), kBarriers, *site.instruction);
    if (!isSharedAccess(site, kernel.graph) || ran.contains(id))
      continue;
    result.notRun.push_back(&site);
    result.incomplete.insert_range(site.targets);
    result.gaps.addDoubts(detours.doubtsAround(block), kSharedModels, *site.instruction);
  }
}

} // namespace

Models subjectsOf(const PreparedKernel &kernel) {
  // Other template arguments may keep code that the guessed ones remove.
  Models subjects = kernel.source.hasGuessedTemplateArguments && !kernel.source.buffers.empty() ? kSharedModels : 0;
  for (const Site &site : kernel.program(Detail::Addresses).sites)
    subjects |= site.isDivergentBarrier ? kBarriers : isSharedAccess(site, kernel.graph) ? kSharedModels : 0;
  for (const MemoryObject &object : kernel.graph.objects.all())
    subjects |= object.space == Space::Shared && object.escape ? kSharedModels : 0;
  return subjects;
}

Completeness completenessOf(const PreparedKernel &kernel, const Trace &trace) {
  Completeness result;
  DenseSet<SiteId> ran;
  const Models subjects = subjectsOf(kernel);
  examineEvents(kernel.graph, trace, subjects, result, ran);
  examineSites(kernel, trace, ran, result);

  for (const auto &[block, visit] : zip(trace.program.blocks, trace.visits)) {
    result.gaps.addDoubts(visit.doubtsOfOnePass, subjects & kRaces, *block.source->getTerminator());
    result.gaps.addDoubts(visit.doubtsOfCount, subjects, *block.source->getTerminator());
  }

  const Models ordered = subjects & (kRaces | kUnwritten | kBarriers);
  if (const Instruction *call = kernel.unmodelled.unseenCall)
    result.gaps.add(Cause::UnseenCall, kAllModels & ~kArguments & ~kLimits, *call);
  if (const Instruction *call = kernel.unmodelled.barrier)
    result.gaps.add(Cause::UnknownBarrier, ordered | kBarriers, *call);
  if (const Instruction *call = kernel.unmodelled.libraryCall)
    result.gaps.add(Cause::UnknownBarrier, ordered, *call);
  for (const SiteId wait : trace.schedule.doubtfulWaits)
    result.gaps.add(Cause::UnknownWait, ordered, *trace.program.sites[wait].instruction);
  if (trace.trap)
    result.gaps.add(Cause::Trap, subjects | kSectors, *trace.trap);
  for (const auto &[id, object] : enumerate(kernel.graph.objects.all()))
    if (object.space == Space::Shared && object.escape) {
      result.incomplete.insert(id);
      result.gaps.add(Cause::Escape, kSharedModels, *object.escape, id);
    }
  return result;
}

} // namespace cudalint
