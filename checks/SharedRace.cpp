// shared-race: two threads touch one shared byte, one writing, with no barrier between.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

namespace {

/// Two accesses in different helpers are ordered by their calls in the kernel, and then inwards.
std::vector<std::pair<unsigned, unsigned>> positionOf(const InlinedPlace &where) {
  std::vector<std::pair<unsigned, unsigned>> position;
  for (const SourcePlace &frame : llvm::reverse(where.frames))
    position.emplace_back(frame.line, frame.column);
  return position;
}

} // namespace

void checkSharedRace(const KernelFacts &kernel, Findings &findings) {
  if (!kernel.isRealLaunch())
    return;
  for (const Race &race : kernel.races) {
    Race::Side here = race.second;
    Race::Side there = race.first;
    if (positionOf(kernel.sharedAccesses[here.access].where) < positionOf(kernel.sharedAccesses[there.access].where))
      std::swap(here, there);
    const SharedAccess &access = kernel.sharedAccesses[here.access];
    const SharedAccess &other = kernel.sharedAccesses[there.access];
    const SharedDeclaration &buffer = kernel.bufferOf(access).declaration;
    const char *barrier = race.isWithinWarp ? "__syncwarp()" : "barrier";
    Finding &finding = findings.add(
        access, llvm::formatv("race on '{0}'{1}", buffer.name, race.isWithinWarp ? " within a warp" : ""),
        llvm::formatv("{0} {1} {2} here; {3} {4} it {5}, with no {6} between", threadName(kernel.block, here.thread),
                      here.isExact ? verbOf(access.kind) : "may update", elementName(buffer, race.offset),
                      threadName(kernel.block, there.thread), there.isExact ? verbOf(other.kind) : "may update",
                      other.where.place.onSameLine(access.where.place)
                          ? "here too"
                          : "at " + lineName(other.where.place, access.where.place.file),
                      barrier),
        race.isWithinWarp ? "the lanes of a warp need not run in step: separate the accesses with __syncwarp()"
                          : "separate the accesses with __syncthreads(), at a point that all threads reach");
    finding.severity = race.isWithinWarp && race.isVolatile ? Severity::Warning : Severity::Error;
    finding.weight = race.isWithinWarp ? 0 : 1;
    finding.other = other.where;
  }
}

} // namespace cudalint
