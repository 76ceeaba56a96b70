#include "core/Gap.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

/// {0} is the gap's line, {1} its subject and {2} its line with its other line.
const char *textOf(Cause cause) {
  switch (cause) {
  case Cause::NotAnalysed: break;
  case Cause::InstantiationsNotRun: return "the step budget ran out before all {1} instantiations were run";
  case Cause::ArbitraryTemplate:
    return "nothing instantiates it, and its template arguments cannot be guessed; add an explicit instantiation";
  case Cause::NoShapeFits:
    return "no usual block shape keeps it inside its shared buffers; state one with `// cudalint: block(X, Y)`";
  case Cause::GuessedTemplate:
    return "nothing instantiates it, so its template arguments were guessed; add an explicit instantiation";
  case Cause::GuessedBlock: return "its block shape is not known; state one with `// cudalint: block(X, Y)`";
  case Cause::UnseenCall: return "the call at {0} is recursive, indirect or to a function defined elsewhere";
  case Cause::Escape: return "the address of '{1}' goes to assembly or an opaque call at {0}";
  case Cause::UnknownBarrier:
    return "the call or assembly at {0} may synchronise threads in a way that is not modelled";
  case Cause::LockOrFlag:
    return "a lock, a flag or another wait at {0} may order accesses to '{1}', in a way that is not modelled";
  case Cause::UnknownWait:
    return "it is not known what the wait at {0} waits for, since data, a stopped loop or other code bears on that";
  case Cause::ReusedBarrier:
    return "threads may arrive at {0} before the barrier's last phase has ended, and only one such order was run";
  case Cause::UnknownCopySize: return "the size of the copy at {0} is set by the host, and the kernel does not show it";
  case Cause::UnmeasuredAccess: return "it is not known which lane touches which word in the wmma access at {0}";
  case Cause::IrregularBarrier:
    return "only some threads pass the barrier at {0}, so the order of the accesses around it is not known";
  case Cause::Trap: return "threads may stop at the trap or assertion at {0}, so what follows was not run for them";
  case Cause::DataIndex: return "the index into '{1}' at {0} depends on data";
  case Cause::StepBudget: return "the step budget ran out before the loop around {0} had ended";
  case Cause::LoopCut: return "some loops or long copies, such as that around {0}, were run only in part";
  case Cause::UnknownIndex: return "the index into '{1}' at {0} starts from a value that is not known";
  case Cause::GuessedValue:
    return "{0} depends on {1}, which had to be guessed; state real values with `// cudalint: values(NAME = N)`, or "
           "save them with `validate --run --save-launches`";
  case Cause::GuessedPointer:
    return "{0} depends on whether a pointer argument is null, aligned or equal to another, which is not known";
  case Cause::SomeGuessesOnly: return "{0} has a finding for some of the guessed values or shapes, and not for others";
  case Cause::UnknownDynamicSize:
    return "the size of dynamic shared memory is not known; save real launches with `validate --run --save-launches`";
  case Cause::OtherBlocks: return "{0} depends on the block's index, and not every block was run";
  case Cause::ShapelessLaunch:
    return "the block shape of the launch at {0} is not known; state it with `// cudalint: block(X, Y)`";
  case Cause::LaunchNotRun: return "the launch at {0} was not run with all of its values, as the kernel has too many";
  case Cause::DataChoosesLanes: return "data decides which lanes reach {0}";
  case Cause::DataChoosesThreads: return "data decides which threads reach the barrier at {0}";
  case Cause::MayRace: return "the accesses to '{1}' at {2} may race, depending on data or on how often a loop runs";
  case Cause::MayBeOrdered:
    return "a fence, a flag or a barrier of the grid may order the accesses to '{1}' at {2}, in a way that is not "
           "modelled";
  case Cause::WeakWarpOrder:
    return "only a __syncwarp with an unknown mask separates the accesses to '{1}' at {2}; give it a constant mask";
  case Cause::UnknownStoredValues:
    return "threads may store to one element of '{1}' at {2}, and their values could not be compared";
  case Cause::MayLeaveBuffer: return "the access at {0} leaves '{1}' unless a value that is not known stops it";
  case Cause::MayReadUnwritten:
    return "{0} may read an element of '{1}' that no thread wrote, and it is not known whether that reaches a result";
  case Cause::DisabledCode:
    return "some work seems unused, but code that a compile-time condition leaves out may use it";
  }
  return "{1}";
}

} // namespace

std::string reasonOf(const Gap &gap, const std::string &fromFile) {
  const std::string line = lineName(gap.place, fromFile);
  return llvm::formatv(/*Validate=*/false, textOf(gap.cause), line, gap.subject,
                       gap.other.onSameLine(gap.place) ? line : line + " and " + lineName(gap.other, fromFile));
}

void tidy(std::vector<Gap> &gaps) {
  for (Gap &gap : gaps)
    if (gap.other.line && gap.other < gap.place)
      std::swap(gap.place, gap.other);
  llvm::stable_sort(gaps,
                    [](const Gap &a, const Gap &b) { return std::tie(a.cause, a.place) < std::tie(b.cause, b.place); });
  std::vector<Gap> kept;
  for (Gap &gap : gaps) {
    const bool isOfWholeKernel =
        llvm::is_contained({Cause::StepBudget, Cause::LoopCut, Cause::GuessedValue, Cause::GuessedPointer,
                            Cause::UnknownDynamicSize, Cause::OtherBlocks, Cause::UnknownWait},
                           gap.cause);
    const auto same = llvm::find_if(llvm::reverse(kept), [&](const Gap &earlier) {
      return earlier.cause == gap.cause && earlier.subject == gap.subject &&
             (isOfWholeKernel || earlier.place.onSameLine(gap.place));
    });
    if (same == kept.rend())
      kept.push_back(std::move(gap));
    else
      same->models |= gap.models;
  }
  gaps = std::move(kept);
}

Models modelsOf(const std::vector<Gap> &gaps) {
  Models models = 0;
  for (const Gap &gap : gaps)
    models |= gap.models;
  return models;
}

} // namespace cudalint
