#include "checks/Checks.h"

#include "checks/Wording.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

namespace cudalint {
namespace {

constexpr double kColdShare = 0.01, kHotShare = 0.1;

/// By `CheckId`.
constexpr std::array kFunctions{
#define CUDALINT_CHECK(Id, ...) check##Id,
#include "core/Checks.def"
};

std::string launchPhrase(const KernelFacts &kernel, const SourcePlace &from) {
  const bool namesGrid = kernel.launch.grid && (kernel.isOfGrid || kernel.launchFault);
  std::string phrase = (namesGrid ? "grid " + kernel.launch.grid->text() + ", block " : "block ") +
                       (kernel.launchFault && !kernel.launch.block ? "not known" : kernel.block.text());
  if (!kernel.launch.block && !kernel.launchFault)
    phrase += " assumed";
  if (kernel.launch.isObserved)
    phrase += " observed";
  if (kernel.launch.block && kernel.launch.place.line && !kernel.launchFault)
    phrase += ", launched at " + lineName(kernel.launch.place, from.file);
  const char *separator = ", with ";
  for (const auto &[name, value] : kernel.launch.chosen)
    phrase += std::exchange(separator, ", ") + name + " = " + std::to_string(value);
  return kernel.source->instantiation == kernel.source->name ? phrase
                                                             : shortName(kernel.source->instantiation) + ", " + phrase;
}

template <typename Key> void keepWorst(std::vector<Finding> &findings, Key keyOf) {
  std::ranges::stable_sort(findings, [&](const Finding &a, const Finding &b) {
    return keyOf(a) != keyOf(b) ? keyOf(a) < keyOf(b) : a.isWorseThan(b);
  });
  findings.erase(std::ranges::unique(findings, {}, keyOf).begin(), findings.end());
}

} // namespace

Finding &Findings::add(const InlinedPlace &where, std::string message, const std::string &cause, std::string advice,
                       Guesses guessed) {
  const KernelSource &source = *kernel_.source;
  Finding finding{
      .check = check_.id,
      .severity = check_.severity,
      .place = where.place,
      .frames = where.frames,
      .message = std::move(message),
      .explanation = check_.scope == Scope::Source ? cause : cause + " (" + launchPhrase(kernel_, where.place) + ")",
      .advice = std::move(advice),
      .assumptions = kernel_.assumptionsIn(guessed),
      .seenIn = {source.name, source.instantiation, source.symbol, source.place, "", kernel_.launch, kernel_.block},
  };
  if (source.hasGuessedTemplateArguments)
    finding.assumptions.push_back("nothing instantiates the template; " + shortName(source.instantiation) +
                                  " was assumed");
  return outcome_.findings.emplace_back(std::move(finding));
}

Finding &Findings::add(const SharedAccess &access, std::string message, const std::string &cause, std::string advice,
                       Guesses guessed) {
  Finding &finding = add(access.where, std::move(message), cause, std::move(advice), guessed);
  finding.buffer = kernel_.bufferOf(access).declaration.name;
  finding.bufferPlace = kernel_.bufferOf(access).declaration.place;
  return finding;
}

void Findings::rank() {
  if (!kernel_.cost)
    return;
  std::map<std::pair<SourcePlace, std::string>, Work> lines;
  const auto wasteOf = [&](const Finding &finding) -> Work & {
    return lines[{lineOnly(finding.place), finding.buffer}];
  };
  for (const auto &[index, waste] : wastes_)
    wasteOf(outcome_.findings[index]) += waste;
  for (const size_t index : llvm::make_first_range(wastes_)) {
    Finding &finding = outcome_.findings[index];
    finding.share = kernel_.cost->shareOf(wasteOf(finding));
    if (kernel_.source->isUnused)
      finding.explanation += "; nothing launches this kernel";
    if (kernel_.source->isUnused || (check_.worth == Worth::IfHot && finding.share < kHotShare) ||
        (check_.worth == Worth::UnlessCold && kernel_.cost->largestShareOf(wasteOf(finding)) < kColdShare))
      finding.severity = Severity::Note;
  }
}

void Findings::refute(const SourcePlace &place) { outcome_.refuted.emplace(lineOnly(place), check_.id); }

CheckSettings defaultCheckSettings() {
  CheckSettings settings;
  for (const CheckInfo &check : allChecks())
    if (check.isOnByDefault)
      settings.enabled.insert(check.id);
  return settings;
}

CheckSettings withAllErrors(CheckSettings checks) {
  for (const CheckInfo &check : allChecks())
    if (check.severity == Severity::Error)
      checks.enabled.insert(check.id);
  return checks;
}

void keepWorstOfEachAccess(std::vector<Finding> &findings) { keepWorst(findings, std::mem_fn(&Finding::accessKey)); }
void keepWorstOfEachPlace(std::vector<Finding> &findings) { keepWorst(findings, std::mem_fn(&Finding::key)); }

Outcome runChecks(const KernelFacts &kernel, const CheckSettings &settings) {
  Outcome outcome{.gaps = kernel.gaps, .reached = kernel.reached};
  for (const CheckInfo &check : allChecks())
    // The compiler removes all the rest of a kernel that has no effect.
    if (settings.enabled.contains(check.id) && (!kernel.hasNoEffect || check.id == CheckId::UnusedResult)) {
      Findings findings(check, kernel, settings.thresholds, outcome);
      kFunctions[static_cast<size_t>(check.id)](kernel, findings);
      findings.rank();
    }
  keepWorstOfEachAccess(outcome.findings);
  return outcome;
}

} // namespace cudalint
