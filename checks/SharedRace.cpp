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

/// Such as "thread 3 writes 'tile[3]' here". `what` names the element.
std::string sideName(const KernelFacts &kernel, const Race &race, const Race::Side &side, const std::string &what,
                     const std::string &where) {
  const AccessKind kind = kernel.sharedAccesses[side.access].kind;
  return llvm::formatv("{0} {1} {2} {3}{4}", threadName(kernel.block, side.thread),
                       side.isExact ? verbOf(kind) : std::string("may ") + nameOf(kind), what, where,
                       race.isInNextPass && &side == &race.second ? " in the loop's next iteration" : "");
}

} // namespace

void checkSharedRace(const KernelFacts &kernel, Findings &findings) {
  if (kernel.source->hasGuessedTemplateNumbers)
    return;
  for (const Race &race : kernel.races) {
    const Race::Side *here = &race.second, *there = &race.first;
    if (positionOf(kernel.sharedAccesses[here->access].where) < positionOf(kernel.sharedAccesses[there->access].where))
      std::swap(here, there);
    const SharedAccess &access = kernel.sharedAccesses[here->access];
    const SharedAccess &other = kernel.sharedAccesses[there->access];
    const SharedDeclaration &buffer = kernel.bufferOf(access).declaration;
    const std::string elsewhere = other.where.place.onSameLine(access.where.place)
                                      ? "here too"
                                      : "at " + lineName(other.where.place, access.where.place.file);
    Finding &finding = findings.add(
        access, llvm::formatv("race on '{0}'{1}", buffer.name, race.isWithinWarp ? " within a warp" : ""),
        llvm::formatv("{0}{1}; {2}, with no {3} between", race.needsData ? "with some data, " : "",
                      sideName(kernel, race, *here, elementName(buffer, race.offset), "here"),
                      sideName(kernel, race, *there, "it", elsewhere), race.isWithinWarp ? "__syncwarp()" : "barrier"),
        race.isWithinWarp ? "the lanes of a warp need not run in step: separate the accesses with __syncwarp()"
                          : "separate the accesses with __syncthreads(), at a point that all threads reach");
    const bool isSure =
        !(race.isWithinWarp && race.isVolatile) && !race.needsData && !kernel.source->hasGuessedTemplateArguments;
    finding.severity = isSure ? Severity::Error : Severity::Warning;
    finding.weight = race.isWithinWarp ? 0 : 1;
    finding.other = other.where;
    finding.cause = kernel.sharedAccesses[race.leader].where.place;
  }
}

} // namespace cudalint
