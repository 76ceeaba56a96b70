// uncoalesced-access: a warp's global access wastes most of the sectors that it moves.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkUncoalescedAccess(const KernelFacts &kernel, Findings &findings) {
  for (const GlobalAccess &access : kernel.globalAccesses) {
    if (access.sectors < access.neededSectors * findings.thresholds.sectorRatio)
      continue;
    const std::string spread = access.stride && *access.stride != 0
                                   ? llvm::formatv("lanes are {0} bytes apart, so ", std::abs(*access.stride)).str()
                                   : "";
    Finding &finding = findings.add(
        access.where,
        llvm::formatv("uncoalesced {0} {1}", access.kind == AccessKind::Read ? "read from" : "write to",
                      access.buffer.empty() ? "global memory" : "'" + access.buffer + "'"),
        llvm::formatv("{0}a warp touches {1} sectors of 32 bytes where {2} would do", spread, access.sectors,
                      access.neededSectors),
        "let threadIdx.x select neighbouring elements, or reorder the data through shared memory", access.guessed);
    finding.buffer = access.buffer;
    finding.weight = access.sectors * 100 / access.neededSectors;
  }
}

} // namespace cudalint
