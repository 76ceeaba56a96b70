// bank-conflict: lanes of a warp queue for one shared-memory bank.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

namespace {

/// The distance between neighbouring lanes, if it is the same throughout the request.
std::optional<int64_t> strideOf(const WarpRequest &request) {
  std::optional<int64_t> stride;
  for (unsigned lane = 1; lane < kWarpSize && request.isActive(lane); ++lane) {
    const int64_t step = request.offsets[lane] - request.offsets[lane - 1];
    if (!request.isActive(lane - 1) || stride.value_or(step) != step)
      return std::nullopt;
    stride = step;
  }
  return stride;
}

std::string causeOf(const WorstRequest &worst) {
  const WarpRequest &request = worst.issued.request;
  const BankCost &cost = worst.cost;
  std::string cause;
  if (request.width > worst.issued.sourceWidth)
    cause = llvm::formatv("nvcc merges neighbouring accesses into {0} bytes a lane; ", request.width);
  if (const std::optional<int64_t> stride = worst.guessed ? std::nullopt : strideOf(request))
    cause += llvm::formatv("lanes are {0} bytes apart, so {1}{2} hit bank {3}", std::abs(*stride),
                           cost.ways == kWarpSize ? "all " : "", cost.ways, cost.worstBank);
  else
    cause += llvm::formatv("{0} lanes want different words of bank {1}", cost.ways, cost.worstBank);
  return cause + llvm::formatv(": {0} wavefronts where {1} would do", cost.wavefronts, cost.ideal).str();
}

std::optional<double> lineWavefrontsOf(const KernelFacts &kernel, const SharedAccess &access) {
  if (!kernel.isRealLaunch() || !kernel.launch.grid || kernel.usedGuesses)
    return std::nullopt;
  double wavefronts = 0;
  for (const SharedAccess &other : kernel.sharedAccesses)
    wavefronts += other.where.frames[0].onSameLine(access.where.frames[0]) ? other.work.wavefronts : 0;
  return wavefronts * static_cast<double>(kernel.launch.grid->count());
}

} // namespace

void checkBankConflict(const KernelFacts &kernel, Findings &findings) {
  for (const SharedAccess &access : kernel.sharedAccesses) {
    if (!access.conflict || access.isLibrarys)
      continue;
    const BankCost &cost = access.conflict->cost;
    Finding &finding = findings.add(access,
                                    llvm::formatv("{0}-way bank conflict {1} '{2}'", cost.ways,
                                                  participleOf(access.kind), bufferName(kernel, access)),
                                    causeOf(*access.conflict),
                                    "pad the rows or swizzle the index, so that neighbouring lanes use different banks",
                                    access.conflict->guessed);
    finding.severity = cost.ways >= findings.thresholds.conflictWays ? Severity::Warning : Severity::Note;
    finding.weight = cost.ways * 1000 + cost.wavefronts;
    finding.cause = finding.bufferPlace;
    finding.conflict = {access.conflict->issued.request, cost, lineWavefrontsOf(kernel, access)};
    findings.weigh(access.conflict->waste);
  }
}

} // namespace cudalint
