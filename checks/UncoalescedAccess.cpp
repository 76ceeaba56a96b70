// uncoalesced-access: a warp's global access wastes most of the sectors that it moves.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

namespace {

/// A warp that touches this many cache lines keeps the cache busy, even if no byte of them goes unused.
constexpr unsigned kManyLines = 16;

std::string causeOf(const GlobalAccess &access) {
  std::string cause = access.stride.empty() ? "" : "lanes are " + access.stride + " bytes apart, so ";
  cause += access.guessed ? "with the values tried " : "";
  if (access.isFilledByBlock)
    return cause +
           llvm::formatv("a warp touches {0} cache lines, one after another, although other warps use the rest of them",
                         access.lines)
               .str();
  return cause + llvm::formatv("a warp touches {0} sectors of 32 bytes where {1} would do", access.sectors,
                               access.neededSectors)
                     .str();
}

std::string adviceOf(const GlobalAccess &access) {
  const std::string buffer = access.buffer.empty() ? "the array" : "'" + access.buffer + "'";
  if (access.walksRow)
    return llvm::formatv(
        "each thread {0} its own row of {1}; let the lanes of a warp share a row, or store {1} transposed",
        verbOf(access.kind), buffer);
  if (access.isFilledByBlock)
    return "neighbouring elements of " + buffer +
           " go to different warps; swap the roles of threadIdx.x and threadIdx.y, or pass the tile through shared "
           "memory";
  if (access.isOneField)
    return "only a part of each record of " + buffer + " is used; keep that part in an array of its own";
  return "neighbouring elements of " + buffer +
         " go to distant threads; let threadIdx.x select the last index, or pass a tile through shared memory";
}

} // namespace

void checkUncoalescedAccess(const KernelFacts &kernel, Findings &findings) {
  std::vector<const GlobalAccess *> reported;
  for (const GlobalAccess &access : kernel.globalAccesses) {
    if (access.sectors < access.neededSectors * findings.thresholds.sectorRatio ||
        (access.isFilledByBlock && access.lines < kManyLines))
      continue;
    Finding &finding =
        findings.add(access.where,
                     llvm::formatv("uncoalesced {0} {1}", access.kind == AccessKind::Read ? "read from" : "write to",
                                   access.buffer.empty() ? "global memory" : "'" + access.buffer + "'"),
                     causeOf(access), adviceOf(access), access.guessed);
    finding.buffer = access.buffer;
    finding.weight = access.sectors * 100 / access.neededSectors;
    // One choice of threads, or one layout of the buffer, is behind all of these.
    reported.push_back(&access);
    finding.cause =
        (*llvm::find_if(reported, [&](const GlobalAccess *other) {
          return other->buffer == access.buffer || (!access.stride.empty() && other->stride == access.stride);
        }))->where.place;
    findings.weigh(access.waste);
  }
}

} // namespace cudalint
