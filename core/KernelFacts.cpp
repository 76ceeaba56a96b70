#include "core/KernelFacts.h"

namespace cudalint {

bool KernelFacts::exercises(const KernelFacts &run, const Race &race) const {
  constexpr unsigned kFewestThreads = 8;
  const auto isSide = [&](const Stay &stay, const Race::Side &side) {
    const SharedAccess &own = sharedAccesses[stay.access], &theirs = run.sharedAccesses[side.access];
    return own.kind == theirs.kind && own.where.frames == theirs.where.frames;
  };
  for (const std::vector<Stay> &interval : intervals)
    for (const Stay &first : interval)
      if (isSide(first, race.first) && std::ranges::any_of(interval, [&](const Stay &second) {
            return isSide(second, race.second) && (race.isAtOnce || first.first < second.last) &&
                   std::max(first.threads, second.threads) >= kFewestThreads;
          }))
        return true;
  return false;
}

std::optional<double> KernelFacts::wavefrontsOf(const SourcePlace &line) const {
  if (!launch.grid || !cost)
    return std::nullopt;
  double wavefronts = 0;
  for (const SharedAccess &access : sharedAccesses)
    wavefronts += access.where.place.onSameLine(line) ? access.work.wavefronts : 0;
  return wavefronts * static_cast<double>(launch.grid->count());
}

bool KernelFacts::leavesBuffer() const {
  return !grid.overruns.empty() ||
         std::ranges::any_of(sharedAccesses, [](const SharedAccess &access) { return access.outOfBounds.has_value(); });
}

std::vector<std::string> KernelFacts::assumptionsIn(Guesses guessed) const {
  std::vector<std::string> phrases;
  if (guessed & kGuessedGrid)
    phrases.emplace_back("the grid size is not known; 64 blocks were assumed");
  for (unsigned index = 0; index < source->parameters.size(); ++index)
    if (guessed & guessOfParameter(index))
      phrases.push_back("'" + source->parameters[index].name +
                        "' is not known; the finding holds for each value tried");
  return phrases;
}

} // namespace cudalint
