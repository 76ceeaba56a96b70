#include "driver/engine/KernelCache.h"

#include "core/Files.h"
#include "driver/engine/Records.h"
#include "frontend/Checksums.h"
#include "frontend/Dependencies.h"
#include "frontend/TranslationUnit.h"

namespace cudalint {

using namespace llvm;

CUDALINT_RECORD(Body, a, b, c, d)
CUDALINT_RECORD(Outline, a, b)

/// All that the kernels depend on but the text of the user's files, their launches, and what is stated of each.
static std::string surroundingsOf(const UnitJob &job, const TranslationUnit &unit) {
  std::string text = serialize(job.hints.fromOtherFiles) + serialize(job.hints.observed) +
                     serialize(job.hints.fallback) + serialize(unit.input().flags) + serialize(job.input.linked);
  for (const ParseError &error : unit.record().errors)
    text += error.message;
  for (const Dependency &each : dependenciesOf(unit.record()))
    if (each.kind != Dependency::Kind::Contents || !unit.userFiles().contains(each.path))
      text += each.path + (job.input.overlays.contains(each.path) && each.kind == Dependency::Kind::Contents
                               ? job.input.overlays.at(each.path)
                               : each.state());
  return text;
}

KernelCache::KernelCache(const UnitJob &job, const Environment &environment, const TranslationUnit &unit,
                         const LoweredUnit &lowered)
    : path_(cacheEntry(environment.cache, environment.buildId + job.input.file + job.input.projectRoot +
                                              serialize(job.checks) + serialize(job.isSecondPass)) +
            ".kernels"),
      lowered_(lowered), outline_(outlineOf(unit, lowered)) {
  outline_.frame = xxh3_64bits(std::to_string(outline_.frame) + surroundingsOf(job, unit));
  for (const LoweredKernel &kernel : lowered.kernels)
    keys_.push_back(keyOf(kernel, job.hints));
  const std::string bytes = expectedToOptional(readWholeFile(path_)).value_or("");
  if (std::optional<Entry> entry = expectedToOptional(deserialize<Entry>(bytes));
      entry && entry->outline.frame == outline_.frame)
    stored_ = std::move(*entry);
}

uint64_t KernelCache::keyOf(const LoweredKernel &kernel, const LaunchHints &hints) const {
  const auto indexOf = [&](const SourcePlace &place) { return outline_.bodyFrom(place) - outline_.bodies.begin(); };
  std::string text = kernel.name + serialize(indexOf(kernel.place)) + kernel.problem +
                     serialize(std::array{kernel.isLaunched, kernel.isGuessed, kernel.hasArbitraryGuess});
  if (const auto stated = hints.stated.find({kernel.place.file, kernel.place.line}); stated != hints.stated.end())
    text += serialize(stated->second);
  for (const SourcePlace &end : kernel.functionEnds)
    for (auto body = outline_.bodyFrom(end); body != outline_.bodies.end() && body->holds(end); ++body)
      text += serialize(body->hash);
  for (const LoweredInstantiation &instantiation : kernel.instantiations) {
    text += instantiation.source.symbol + serialize(instantiation.source.isUnused);
    for (Launch launch : instantiation.launches) {
      text += serialize(indexOf(std::exchange(launch.place, {})));
      for (LaunchFamily &family : launch.families)
        text += serialize(indexOf(std::exchange(family.place, {})));
      text += serialize(launch);
    }
  }
  return xxh3_64bits(text);
}

std::optional<LintedKernel> KernelCache::find(const LoweredKernel &kernel) const {
  const auto found = stored_.kernels.find(keys_[&kernel - lowered_.kernels.data()]);
  if (found == stored_.kernels.end())
    return std::nullopt;
  bool isWhole = true;
  const auto moved = [&](const SourcePlace &place) {
    const std::optional<SourcePlace> now = stored_.outline.move(place, outline_);
    isWhole &= now.has_value();
    return now.value_or(place);
  };
  LintedKernel linted{found->second.result};
  linted.result.place = kernel.place;
  for (Gap &gap : linted.result.gaps)
    std::tie(gap.place, gap.other) = std::pair(moved(gap.place), moved(gap.other));
  for (const SourcePlace &line : found->second.reached)
    linted.reached.insert(moved(line));
  return isWhole ? std::optional(std::move(linted)) : std::nullopt;
}

void KernelCache::store(ArrayRef<LintedKernel> linted) const {
  Entry entry{outline_};
  for (const auto &[key, kernel] : zip_equal(keys_, linted))
    // The reason for skipping a kernel may name a line.
    if (kernel.result.findings.empty() &&
        none_of(kernel.result.gaps, [](const Gap &gap) { return gap.cause == Cause::NotAnalysed; }))
      entry.kernels[key] = {kernel.result, kernel.reached};
  // A cache that cannot be written only makes the next run slower.
  if (!entry.kernels.empty())
    consumeError(writeWholeFile(path_, serialize(entry)));
}

} // namespace cudalint
