#include "driver/engine/GuessedRaces.h"

namespace cudalint {
namespace {

using namespace llvm;

bool isRace(const Finding &finding) { return finding.check == CheckId::SharedRace; }

Dim3 oneWarpOf(Dim3 block) {
  const uint32_t x = std::min(block.x, kWarpSize);
  const uint32_t y = std::min(block.y, kWarpSize / x);
  return {x, y, std::min(block.z, kWarpSize / x / y)};
}

/// Whether one of the run's races at the finding's access is as `holds` asks.
bool hasRaceAt(const KernelFacts &run, const Finding &finding, function_ref<bool(const Race &)> holds) {
  return any_of(run.races, [&](const Race &race) {
    return (run.sharedAccesses[race.first.access].where.frames == finding.frames ||
            run.sharedAccesses[race.second.access].where.frames == finding.frames) &&
           holds(race);
  });
}

} // namespace

void judgeGuessedRaces(std::vector<Finding> &findings, const KernelFacts &first, BlockGuesser &guesser,
                       const Runner &runner) {
  if (none_of(findings, isRace))
    return;
  const Dim3 block = first.block;
  const auto runWith = [&](Dim3 shape) { return runner.run({first.launch, shape}); };
  const auto isOverwrite = [&](const Race &race) { return race.first.access == race.second.access; };
  // Threads that store to one element by one statement are a sign of too large a guess, unless any two threads do.
  if (!guesser.readsThreadIndex() || (any_of(first.races, isOverwrite) &&
                                      runWith({2, std::min(block.y, 2U), std::min(block.z, 2U)}).facts.races.empty())) {
    std::erase_if(findings, isRace);
    return;
  }

  const CheckedRun warp = runWith(oneWarpOf(block));
  const bool needsSeveralWarps = first.source->maxThreads > kWarpSize || !guesser.fitsAsWell(oneWarpOf(block), block);
  // A kernel that is written for fewer threads than were guessed may send the others past the ends of its tiles.
  const Dim3 half{block.x / 2, block.y, block.z};
  const std::optional<CheckedRun> smaller =
      half.count() > kWarpSize && guesser.fitsAsWell(half, block) ? std::optional(runWith(half)) : std::nullopt;
  for (Finding &finding : std::exchange(findings, {})) {
    const Finding *withinWarp = isRace(finding) ? warp.find(finding) : nullptr;
    if (withinWarp) {
      finding.severity = std::min(finding.severity, withinWarp->severity);
    } else if (isRace(finding)) {
      if (!needsSeveralWarps && !hasRaceAt(first, finding, [](const Race &race) { return !race.spansWarpSync; }))
        continue;
      if (smaller && !smaller->find(finding))
        continue;
      finding.severity = Severity::Warning;
      finding.assumptions.emplace_back("the race needs a block of more than one warp");
    }
    findings.push_back(std::move(finding));
  }
}

} // namespace cudalint
