#include "analysis/models/ThreadAccesses.h"

#include "analysis/ir/Places.h"

namespace cudalint {

using namespace llvm;

const ThreadSet &sureThreadsOf(const Trace &trace, const Event &event) {
  if ((event.guesses() & ~kChosenData) || event.context.extent != LoopExtent::Real ||
      (event.context.unsure & kFromStoppedLoop))
    return trace.values.threadSet(0);
  // A count from data is most likely what keeps an index inside.
  const bool isUniformPath = all_of(trace.premises.of(event.context.premises), [](const Premise &premise) {
    return premise.kind == PremiseKind::Uniform || premise.kind == PremiseKind::LoopRuns;
  });
  return trace.values.threadSet(
      !event.certain && (isUniformPath || (event.offset.taint & kChosenData)) ? event.given : event.certain);
}

GridThread gridThreadOf(const Trace &trace, const Event &event, unsigned thread) {
  const auto starts = count_if(ArrayRef(trace.events).take_front(event.index),
                               [](const Event &each) { return each.kind == EventKind::BlockStart; });
  return {trace.blockIndices[starts - 1], thread};
}

ThreadAccess threadAccessOf(const Trace &trace, const Event &event, unsigned thread, const KernelSource &source) {
  const Site &site = trace.siteOf(event);
  return {.where = placeOf(*site.instruction, source),
          .buffer = nameOf(trace.objects[event.object], source),
          .kind = site.kind,
          .by = gridThreadOf(trace, event, thread),
          .offset = trace.offsetOf(event, thread),
          .bytes = event.width,
          .needsData = !trace.values.threadSet(event.certain).has(thread) || (event.guesses() & kChosenData)};
}

bool addGapOfAddress(const Trace &trace, const Event &event, Models models, TraceGaps &gaps) {
  const Instruction &access = *trace.siteOf(event).instruction;
  // An address that is known in the pass which stands for the rest of a loop does not move in it.
  if (event.context.extent != LoopExtent::Real && event.precision != Precision::Exact)
    gaps.add(Cause::LoopCut, models, access);
  else if (event.precision != Precision::Exact || (event.offset.taint & kChosenData))
    gaps.add(Cause::DataIndex, models, trace, event);
  else if (const Taint guesses = (event.guesses() | event.context.guessedLarge) & ~kChosenData)
    gaps.addDoubts(guesses, models, access);
  else
    return false;
  return true;
}

} // namespace cudalint
