// warp-mask: a shuffle or a vote whose mask omits the caller, or names a running lane that does not join.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {
namespace {

using Kind = MaskFault::Kind;

std::string causeOf(const KernelFacts &kernel, const MaskFault &fault) {
  const std::string detour = fault.detour ? detourName(*fault.detour, fault.where.place) : "a branch";
  if (fault.kind == Kind::NamesByData)
    return detour +
           " depends on each thread's own element; where the elements differ, the mask names lanes that wait elsewhere";
  const std::string call = llvm::formatv("{0} passes the mask {1:x8}", threadName(kernel, fault.by), fault.mask);
  if (fault.kind == Kind::OmitsCaller)
    return llvm::formatv("{0}, which lacks its own lane, {1}", call, fault.by.thread % kWarpSize);
  return llvm::formatv("{0}, but {1} sends {2} past this call, to {3}", call, detour,
                       threadName(kernel.block, fault.other),
                       fault.kind == Kind::NamesWaiting ? "wait somewhere else" : "other work");
}

} // namespace

void checkWarpMask(const KernelFacts &kernel, Findings &findings) {
  for (const MaskFault &fault : kernel.grid.maskFaults) {
    const bool omitsCaller = fault.kind == Kind::OmitsCaller;
    Finding &finding = findings.add(
        fault.where,
        llvm::formatv("the mask of this {0} {1}", fault.isShuffle ? "shuffle" : "vote",
                      omitsCaller ? "leaves out a lane that calls it" : "names lanes that do not join it"),
        causeOf(kernel, fault),
        omitsCaller ? "give each lane the mask of its own group, or keep the other lanes from the call"
                    : "move the call out of the branch, or take the mask from a __ballot_sync before the branch");
    finding.severity = omitsCaller || fault.kind == Kind::NamesWaiting ? Severity::Error : Severity::Warning;
    finding.cause = fault.detour.value_or(Detour()).place;
  }
}

} // namespace cudalint
