#include "checks/Checks.h"

#include "checks/Wording.h"

#include <algorithm>
#include <array>

namespace cudalint {
namespace {

using enum Severity;
using enum Scope;

constexpr auto kChecks = std::to_array<Check>({
    {"unused-result", Warning, Source, true, "Work that never leaves the kernel", checkUnusedResult},
    {"single-thread-fill", Warning, AnyLaunch, true, "One thread fills a shared buffer while the rest wait",
     checkSingleThreadFill},
    {"single-use-shared", Warning, EveryLaunch, true, "A shared array that buys nothing", checkSingleUseShared},
    {"bank-conflict", Warning, AnyLaunch, true, "Lanes of a warp queue for one shared-memory bank", checkBankConflict},
    {"shared-race", Error, AnyLaunch, true, "Two threads touch one shared byte with no barrier between",
     checkSharedRace},
    {"divergent-barrier", Error, AnyLaunch, true, "A block barrier that only some running threads reach",
     checkDivergentBarrier},
    {"shared-out-of-bounds", Error, AnyLaunch, true, "An access outside a shared buffer", checkSharedOutOfBounds},
    {"uninitialized-shared", Error, AnyLaunch, true, "A shared element that nothing wrote reaches a result",
     checkUninitializedShared},
    {"redundant-fill", Warning, AnyLaunch, true, "Many threads store the same values to the same elements",
     checkRedundantFill},
    {"uncoalesced-access", Warning, AnyLaunch, true, "A warp's global access wastes most of what it moves",
     checkUncoalescedAccess},
    {"double-promotion", Note, Source, true, "A literal makes a float computation run in double", checkDoublePromotion},
    {"unused-input", Note, AnyLaunch, true, "A buffer is passed to a parameter that the kernel never mentions",
     checkUnusedInput},
    {"unread-output", Note, AnyLaunch, false, "A kernel fills a buffer that is freed unread", checkUnreadOutput},
});

constexpr auto kPages = std::to_array<std::pair<llvm::StringLiteral, llvm::StringLiteral>>({
#include "CheckPages.inc"
});

std::string launchPhrase(const KernelFacts &kernel, const SourcePlace &from) {
  std::string phrase = "block " + kernel.block.text();
  if (!kernel.launch.block)
    phrase += " assumed";
  if (kernel.launch.isObserved)
    phrase += " observed";
  if (kernel.launch.block && kernel.launch.place.line)
    phrase += ", launched at " + lineName(kernel.launch.place, from.file);
  return kernel.source->instantiation == kernel.source->name ? phrase : kernel.source->instantiation + ", " + phrase;
}

} // namespace

Finding &Findings::add(const InlinedPlace &where, std::string message, const std::string &cause, std::string advice,
                       Guesses guessed) {
  const KernelSource &source = *kernel_.source;
  Finding finding{
      .check = check_.name.str(),
      .severity = check_.severity,
      .place = where.place,
      .message = std::move(message),
      .notes = {{check_.scope == Source ? cause : cause + " (" + launchPhrase(kernel_, where.place) + ")"}},
      .advice = std::move(advice),
      .assumptions = kernel_.assumptionsIn(guessed),
      .seenIn = {source.name, source.instantiation, source.symbol, source.place, "", kernel_.launch, kernel_.block},
  };
  for (const SourcePlace &caller : where.callers)
    finding.notes.push_back({"called from here", caller});
  if (source.hasGuessedTemplateArguments)
    finding.assumptions.push_back("nothing instantiates the template; " + source.instantiation + " was assumed");
  return outcome_.findings.emplace_back(std::move(finding));
}

Finding &Findings::add(const SharedAccess &access, std::string message, const std::string &cause, std::string advice,
                       Guesses guessed) {
  Finding &finding = add(access.where, std::move(message), cause, std::move(advice), guessed);
  finding.buffer = kernel_.bufferOf(access).declaration.name;
  finding.bufferPlace = kernel_.bufferOf(access).declaration.place;
  return finding;
}

void Findings::refute(const SourcePlace &place) { outcome_.refuted.emplace(place.file, place.line, check_.name); }

llvm::ArrayRef<Check> allChecks() { return kChecks; }

const Check *findCheck(llvm::StringRef name) {
  const auto *const found = std::ranges::find(kChecks, name, &Check::name);
  return found == kChecks.end() ? nullptr : found;
}

llvm::StringRef pageOf(const Check &check) {
  const auto *const page = std::ranges::find_if(kPages, [&](const auto &each) { return each.first == check.name; });
  return page == kPages.end() ? "" : page->second;
}

CheckSettings defaultCheckSettings() {
  CheckSettings settings;
  for (const Check &check : kChecks)
    if (check.isOnByDefault)
      settings.enabled.insert(check.name.str());
  return settings;
}

void keepWorstOfEachLine(std::vector<Finding> &findings) {
  std::ranges::stable_sort(findings, [](const Finding &a, const Finding &b) {
    return a.key() != b.key() ? a.key() < b.key() : a.isWorseThan(b);
  });
  const auto repeats =
      std::ranges::unique(findings, [](const Finding &a, const Finding &b) { return a.key() == b.key(); });
  findings.erase(repeats.begin(), repeats.end());
}

Outcome runChecks(const KernelFacts &kernel, const CheckSettings &settings) {
  Outcome outcome{.reached = kernel.reached};
  for (const Check &check : kChecks)
    // The compiler removes all the rest of a kernel that has no effect.
    if (settings.enabled.contains(check.name) && (!kernel.hasNoEffect || check.run == checkUnusedResult)) {
      Findings findings(check, kernel, settings.thresholds, outcome);
      check.run(kernel, findings);
    }
  keepWorstOfEachLine(outcome.findings);
  return outcome;
}

} // namespace cudalint
