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
  if (const std::optional<int64_t> stride = worst.hasGuessedStride ? std::nullopt : strideOf(request))
    cause += llvm::formatv("lanes are {0} bytes apart, so {1}{2} hit bank {3}", std::abs(*stride),
                           cost.ways == kWarpSize ? "all " : "", cost.ways, cost.worstBank);
  else
    cause += llvm::formatv("{0} lanes want different words of bank {1}", cost.ways, cost.worstBank);
  return cause + llvm::formatv(": {0} wavefronts where {1} would do", cost.wavefronts, cost.ideal).str();
}

/// The first two lanes that wait for each other.
std::pair<unsigned, unsigned> clashOf(const WorstRequest &worst) {
  const WarpRequest &request = worst.issued.request;
  const auto wordOf = [&](unsigned lane) { return request.offsets[lane] / kBankBytes; };
  for (unsigned second = 1; second < kWarpSize; ++second)
    for (unsigned first = 0; first < second; ++first)
      if (request.isActive(first) && request.isActive(second) && wordOf(first) != wordOf(second) &&
          (wordOf(first) - wordOf(second)) % kBanks == 0)
        return {first, second};
  return {0, 1};
}

std::string adviceOf(const KernelFacts &kernel, const SharedAccess &access) {
  const WarpRequest &request = access.conflict->issued.request;
  const SharedDeclaration &buffer = kernel.bufferOf(access).declaration;
  const std::string name = bufferName(kernel, access);
  const unsigned unit = std::max(request.width, kBankBytes);
  const auto [first, second] = clashOf(*access.conflict);
  const uint64_t stride = std::abs(request.offsets[second] - request.offsets[first]) / (second - first);
  if (access.conflict->hasGuessedStride)
    return llvm::formatv("round the run-time pitch of '{0}' up to an odd multiple of {1} bytes", name, unit);
  if (request.kind == RequestKind::Matrix)
    return llvm::formatv(
        "the rows of each matrix in '{0}' are {1} bytes apart; make that {2}, or swizzle their 16-byte pieces", name,
        stride, stride + unit);
  if (!strideOf(request))
    return llvm::formatv("lanes {0} and {1} use {2} and {3}, in one bank; pad or swizzle so that their distance is no "
                         "multiple of 128 bytes",
                         first, second, elementName(buffer, request.offsets[first]),
                         elementName(buffer, request.offsets[second]));
  if (stride == buffer.elementBytes && !buffer.isDynamic)
    return llvm::formatv(
        "each lane uses {0} of the {1} bytes of an element of '{2}'; give each field an array of its own",
        request.width, stride, name);
  if (stride < kBanks * kBankBytes / 2)
    return llvm::formatv("each lane has its own {0} bytes of '{1}'; interleave the lanes' elements, so that "
                         "neighbouring lanes use neighbouring ones",
                         stride, name);
  return llvm::formatv(
      "each lane has its own {0}-byte row of '{1}'; make the rows {2} bytes long, or let the lanes walk along a row",
      stride, name, stride + unit);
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
                                    causeOf(*access.conflict), adviceOf(kernel, access), access.conflict->guessed);
    finding.severity = cost.ways >= findings.thresholds.conflictWays ? Severity::Warning : Severity::Note;
    finding.weight = cost.ways * 1000 + cost.wavefronts;
    finding.cause = finding.bufferPlace;
    finding.conflict = {access.conflict->issued.request, cost,
                        kernel.isRealLaunch() && !kernel.usedGuesses ? kernel.wavefrontsOf(access.where.place)
                                                                     : std::nullopt};
    findings.weigh(access.conflict->waste);
  }
}

} // namespace cudalint
