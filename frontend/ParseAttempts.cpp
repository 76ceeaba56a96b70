// The parses that make one `TranslationUnit`: tries with other preludes and flags, the host side, and linked files.
#include "frontend/DeviceClosure.h"
#include "frontend/Switches.h"

namespace cudalint {
namespace {

using namespace llvm;

constexpr unsigned kMostSwitchTrials = 4;
/// Code that parses only with one missing `typename` put in may then show the next.
constexpr unsigned kMostTypenameRounds = 3;

/// The toolkit's cooperative groups have clusters only for nvcc, or with this macro. It is left out where it can be,
/// since it also puts a cluster's barrier, which is a gap, into the `sync` of every `thread_group`.
constexpr const char *kClusterMacro = "-D_CG_CLUSTER_INTRINSICS_AVAILABLE";

bool missesClusters(const TranslationUnit &unit) {
  return !is_contained(unit.input().flags.macros, kClusterMacro) &&
         any_of(unit.record().errors, [](const ParseError &error) {
           return error.missingName == "this_cluster" || error.missingName == "cluster_group";
         });
}

struct KernelHealth {
  explicit KernelHealth(const TranslationUnit &unit) {
    const UnitIndex index(unit);
    DeviceClosures closures(unit, index);
    for (const KernelDefinition &kernel : index.kernels) {
      const bool hasParsed = !closures.errorIn(*kernel.written);
      if (hasParsed)
        parsed.insert(unit.placeOf(kernel.written->getLocation()));
      isAnySpoiled = isAnySpoiled || !hasParsed || any_of(kernel.instantiations, [&](const clang::FunctionDecl *each) {
                       return closures.of(*each).error.has_value();
                     });
    }
  }

  std::set<SourcePlace> parsed; ///< The kernels whose own text has no error.
  bool isAnySpoiled = false;
};

} // namespace

Expected<std::unique_ptr<TranslationUnit>> TranslationUnit::parseWithFlags(ParseInput input, Environment environment,
                                                                           Attempt attempt) {
  Prelude prelude = input.prelude;
  unsigned typenameRounds = 0;
  for (bool hasRebuilt = false, hasTriedAlgorithms = false;;) {
    auto unit = std::make_unique<TranslationUnit>(input, environment);
    unit->attempt_ = attempt;
    unit->prelude_ = prelude;
    unit->signs_.mayUseAlgorithms = prelude == Prelude::Common && !hasTriedAlgorithms;
    hasTriedAlgorithms |= prelude == Prelude::Algorithms;
    Error error = unit->run();
    // Without its preamble, the next try shows whether the prelude is at fault.
    if (error && unit->preamble_)
      environment.usesPreambles = false;
    else if (error && (!unit->hasFailedPrelude_ || std::exchange(hasRebuilt, true)))
      return error;
    if (error)
      consumeError(std::move(error)); // The damaged precompiled header is gone, and the next try makes a new one.
    else if (unit->clashesWithPrelude_ && prelude != Prelude::Minimal)
      prelude = prelude == Prelude::Common ? Prelude::Minimal : Prelude::Common;
    else if (unit->wantsAlgorithms_)
      prelude = Prelude::Algorithms;
    else if (unit->launchesFromDevice_ && !input.flags.isRelocatable)
      input.flags.isRelocatable = true;
    else if (missesClusters(*unit))
      input.flags.macros.emplace_back(kClusterMacro);
    else if (unit->attempt_.typenames != attempt.typenames && ++typenameRounds <= kMostTypenameRounds)
      attempt.typenames = unit->attempt_.typenames;
    else
      return unit;
  }
}

/// A parse that is given up, or not kept, still decided the result.
void TranslationUnit::dependOn(const TranslationUnit &other) {
  for (const std::string &file : other.record_.allUserFiles())
    if (!record_.userFiles.contains(file))
      record_.otherUserFiles.insert(file);
  record_.libraryFiles.insert(other.record_.libraryFiles.begin(), other.record_.libraryFiles.end());
  record_.lookups.insert(other.record_.lookups.begin(), other.record_.lookups.end());
}

void TranslationUnit::tryFlags(std::unique_ptr<TranslationUnit> &unit, const std::vector<std::string> &flags) {
  ParseInput input = unit->input_;
  input.assume(flags);
  Attempt attempt{.assumedFlags = unit->attempt_.assumedFlags, .errorsToBeat = unit->errorCount_};
  append_range(attempt.assumedFlags, flags);
  std::unique_ptr<TranslationUnit> trial =
      expectedToOptional(parseWithFlags(input, unit->environment_, attempt)).value_or(nullptr);
  if (!trial)
    return;
  if (trial->errorCount_ < unit->errorCount_ && !trial->signs_.usesAssumedValue &&
      std::ranges::includes(KernelHealth(*trial).parsed, KernelHealth(*unit).parsed))
    std::swap(unit, trial);
  unit->dependOn(*trial);
}

void TranslationUnit::assumeFlags(std::unique_ptr<TranslationUnit> &unit) {
  if (unit->errorCount_ && unit->input_.flags.standard.empty())
    tryFlags(unit, {"-std=c++20"});
  std::set<std::set<std::string>> tried;
  // A missing header explains an error in host code better than a switch does.
  while (unit->errorCount_ && tried.size() < kMostSwitchTrials &&
         (unit->record_.missingHeaders.empty() || KernelHealth(*unit).isAnySpoiled)) {
    const std::vector<std::set<std::string>> choices = switchesToTry(*unit, unit->record_.otherUserFiles);
    const auto next = find_if(choices, [&](const std::set<std::string> &each) { return tried.insert(each).second; });
    if (next == choices.end())
      break;
    std::vector<std::string> flags;
    for (const std::string &macro : *next)
      flags.push_back("-D" + macro);
    tryFlags(unit, flags);
  }
  unit->record_.assumedFlags = unit->attempt_.assumedFlags;
}

Expected<std::unique_ptr<TranslationUnit>> TranslationUnit::parse(ParseInput input, const Environment &environment) {
  std::unique_ptr<TranslationUnit> unit;
  if (Error error = parseWithFlags(std::move(input), environment, {}).moveInto(unit))
    return error;
  if (!unit->input_.hasAllFlags)
    assumeFlags(unit);
  unit->input_.hasAllFlags = true;
  unit->input_.prelude = unit->prelude_;

  const ParseInput &settled = unit->input_;
  if (unit->signs_.hostMayDiffer) {
    if (Error error = parseWithFlags(settled, environment, {.side = Side::Host, .typenames = unit->attempt_.typenames})
                          .moveInto(unit->hostSide_))
      return error;
    unit->dependOn(*unit->hostSide_);
  }
  for (const LinkedFile &linked : settled.linked) {
    const ParseInput other{linked.file, linked.flags, settled.projectRoot, settled.overlays};
    unit->record_.otherUserFiles.insert(linked.file);
    // A file that cannot be parsed leaves the calls into it as gaps.
    if (auto parsed = expectedToOptional(parseWithFlags(other, environment, {.isLinked = true}))) {
      unit->dependOn(**parsed);
      unit->linkedUnits_.push_back(std::move(*parsed));
    }
  }
  return unit;
}

} // namespace cudalint
