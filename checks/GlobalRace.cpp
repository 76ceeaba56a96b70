// global-race: two threads of one launch touch a global byte with nothing to order them, and one writes.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkGlobalRace(const KernelFacts &kernel, Findings &findings) {
  for (const GlobalRace &race : kernel.grid.races) {
    const SourcePlace &first = race.first.where.place, &second = race.second.where.place;
    const bool isLater = first.file == second.file ? first < second : race.first.where.isBefore(race.second.where);
    const ThreadAccess &here = isLater ? race.second : race.first, &there = isLater ? race.first : race.second;
    const bool isSameLine = there.where.place.onSameLine(here.where.place);
    Finding &finding =
        findings.add(here.where,
                     llvm::formatv("race on {0}{1}", bufferName(here),
                                   race.isAcrossBlocks ? " between blocks"
                                   : race.isWithinWarp ? " within a warp"
                                                       : ""),
                     llvm::formatv("{0} here, and {1} {2} them {3}, with {4}", describe(kernel, here),
                                   threadName(kernel, there.by), verbOf(there.kind),
                                   isSameLine ? "here too" : "at " + lineName(there.where.place, here.where.place.file),
                                   race.isAcrossBlocks ? "nothing to order the two blocks" : "no barrier between"),
                     isSameLine && here.kind != there.kind && here.offset == there.offset
                         ? "use an atomic, or write the results to another buffer"
                     : race.isAcrossBlocks
                         ? "__syncthreads() orders only one block: write to another buffer, or split the kernel in two"
                         : "let one thread own each element, or separate the accesses with __syncthreads()");
    finding.severity = race.isWithinWarp || here.needsData || there.needsData ? Severity::Warning : Severity::Error;
    finding.buffer = here.buffer;
    finding.other = there.where;
  }
}

} // namespace cudalint
