#include "driver/engine/Report.h"

#include "frontend/ParseErrors.h"

#include <llvm/Support/Regex.h>

namespace cudalint {
namespace {

using namespace llvm;

using KernelKey = std::tuple<std::string, unsigned, std::string>;

/// What would make the preprocessor keep a region.
std::string cureFor(const InactiveRegion &region) {
  const StringRef directive = region.directive;
  if (directive.contains("__CUDA_ARCH__"))
    return "; choose another --arch";
  SmallVector<StringRef> match;
  if (Regex(R"(^# *(ifdef +|(el)?if +(defined *\(? *)?)([A-Za-z_][A-Za-z_0-9]*) *\)? *$)").match(directive, &match))
    return "; pass -D" + match[4].str();
  return directive == "#if 0" ? "" : "; pass the -D flags that enable it";
}

std::string whyUnseen(const std::string &file, const WrittenKernel &kernel, const Plan &plan,
                      ArrayRef<UnitResult> results) {
  std::string reason = "no file that was parsed includes it";
  for (const auto &[job, result] : zip(plan.jobs, results)) {
    if (!result.failure.empty() && job.reaches.contains(file))
      reason = whyNotAnalysed(job, result);
    if (!result.record.userFiles.contains(file))
      continue;
    for (const InactiveRegion &region : result.record.inactiveRegions)
      if (region.file == file && region.firstLine <= kernel.firstLine && kernel.firstLine <= region.lastLine)
        return "`" + region.directive + "` at line " + std::to_string(region.firstLine) + " hides it" + cureFor(region);
    const auto &errors = result.record.errors;
    const auto own = find_if(errors, [&](const ParseError &error) {
      return error.place.file == file && error.place.line + 1 >= kernel.firstLine &&
             error.place.line <= kernel.lastLine;
    });
    reason = errors.empty() ? "it is in a class template that nothing instantiates, or in a macro's argument"
                            : describeError(own == errors.end() ? errors[0] : *own, file);
  }
  return reason;
}

/// A file that knows less of the kernel adds its gaps only if the kernel does not parse there, or has an
/// instantiation that no other file launches.
KernelEntry entryOf(std::vector<const KernelResult *> results, LaunchKnowledge best) {
  // A file that instantiates the kernel gives a better reason for skipping it than one that guessed.
  stable_sort(results, [](const KernelResult *a, const KernelResult *b) { return a->isGuessed < b->isGuessed; });
  KernelEntry kernel{.name = results[0]->name, .place = results[0]->place, .isSkipped = best == LaunchKnowledge::None};
  std::set<std::string> launched;
  for (const KernelResult *result : results)
    launched.insert(result->launchedSymbols.begin(), result->launchedSymbols.end());
  for (const KernelResult *result : results) {
    const bool addsCode =
        result->knowledge == LaunchKnowledge::GuessedLaunch &&
        any_of(result->unlaunchedSymbols, [&](const std::string &symbol) { return !launched.contains(symbol); });
    copy_if(result->gaps, std::back_inserter(kernel.gaps), [&](const Gap &gap) {
      return result->knowledge == best || addsCode || (gap.cause == Cause::NotAnalysed && !result->isGuessed);
    });
    kernel.usesSharedMemory |= result->usesSharedMemory;
  }
  if (kernel.isSkipped)
    kernel.gaps.resize(1);
  tidy(kernel.gaps);
  return kernel;
}

/// Going by its text, for a kernel that was not analysed.
bool mentionsSharedMemory(const SourcePlace &place, Sources &sources) {
  const SourceFile &file = sources.file(place.file);
  return any_of(sources.scan(place.file).kernels, [&](const WrittenKernel &kernel) {
    return kernel.line == place.line && StringRef(file.lines(kernel.firstLine, kernel.lastLine)).contains("__shared__");
  });
}

/// Combines what the files that know a kernel best say of it.
void addKernel(ArrayRef<const KernelResult *> results, Report &report) {
  const LaunchKnowledge best = (*max_element(results, [](const KernelResult *a, const KernelResult *b) {
                                 return a->knowledge < b->knowledge;
                               }))->knowledge;
  const auto counted =
      to_vector(make_filter_range(results, [&](const KernelResult *result) { return result->knowledge == best; }));
  report.kernels.push_back(entryOf(results, best));
  for (const KernelResult *result : counted)
    for (const Finding &finding : result->findings) {
      const bool isEverywhere = all_of(counted, [&](const KernelResult *other) {
        return any_of(other->findings, [&](const Finding &each) { return each.accessKey() == finding.accessKey(); });
      });
      if (isEverywhere || infoOf(finding.check).scope == Scope::AnyLaunch)
        report.findings.push_back(finding);
    }
}

/// The configuration names kernels without their scope, so one of that name is enough to have the argument.
void addUnknownArguments(ArrayRef<UnitResult> results, Report &report) {
  std::map<std::pair<std::string, std::string>, std::pair<SourcePlace, bool>> arguments;
  for (const UnitResult &result : results)
    for (const KernelResult &kernel : result.kernels)
      for (const auto &[name, exists] : kernel.statedArguments)
        arguments.try_emplace({kernel.name, name}, kernel.place, false).first->second.second |= exists;
  for (const auto &[names, found] : arguments)
    if (!found.second)
      report.problems.push_back({found.first.file, "line " + std::to_string(found.first.line) +
                                                       ": values are stated for '" + names.second + "', but '" +
                                                       names.first + "' takes no integer of that name"});
}

} // namespace

std::vector<CheckId> KernelEntry::checksTouchedBy(const Gap &gap) const {
  std::vector<CheckId> touched;
  copy_if(checks, std::back_inserter(touched), [&](CheckId check) { return infoOf(check).reads & gap.models; });
  return touched;
}

Report mergeResults(const Plan &plan, ArrayRef<UnitResult> results, Sources &sources) {
  Report report{.problems = plan.problems, .units = plan.jobs, .sourceFiles = plan.reported, .search = plan.search};
  std::set<std::string> reported = plan.reported;
  std::map<KernelKey, std::vector<const KernelResult *>> kernels;
  for (const auto &[job, result] : zip(report.units, results)) {
    if (const std::vector<std::string> &flags = result.record.assumedFlags; !flags.empty()) {
      report.assumedFlags[job.input.file] = flags;
      job.input.assume(flags);
    }
    job.input.hasAllFlags = true;
    if (!result.failure.empty())
      report.problems.push_back({job.input.file, result.failure});
    report.health[job.input.file] = healthOf(job, result);
    report.sourceFiles.insert(job.reaches.begin(), job.reaches.end());
    for (const std::string &file : result.record.allUserFiles())
      report.sourceFiles.insert(file);
    report.missingHeaders.insert(result.record.missingHeaders.begin(), result.record.missingHeaders.end());
    for (const KernelResult &kernel : result.kernels) {
      kernels[{kernel.place.file, kernel.place.line, kernel.name}].push_back(&kernel);
      // A generated header, or one outside the project, is reported once the user's file launches from it.
      if (plan.given.contains(job.input.file) && !plan.isExcluded(kernel.place.file) &&
          (kernel.isLaunched || kernel.knowledge == LaunchKnowledge::Launch))
        reported.insert(kernel.place.file);
    }
  }
  for (const auto &[key, each] : kernels)
    addKernel(each, report);
  addUnknownArguments(results, report);

  for (const std::string &file : plan.reported)
    for (const WrittenKernel &written : sources.scan(file).kernels) {
      const auto seen = kernels.lower_bound({file, written.firstLine, ""});
      if (seen == kernels.end() || std::get<0>(seen->first) != file || std::get<1>(seen->first) > written.line)
        report.kernels.push_back(
            {written.name,
             {file, written.line, 1},
             /*isSkipped=*/true,
             {{.place = {file, written.line, 1}, .subject = whyUnseen(file, written, plan, results)}}});
    }
  std::erase_if(report.kernels, [&](const KernelEntry &kernel) { return !reported.contains(kernel.place.file); });
  std::erase_if(report.findings, [&](const Finding &finding) {
    return !reported.contains(finding.seenIn.kernelPlace.file) &&
           none_of(finding.frames, [&](const SourcePlace &frame) { return plan.given.contains(frame.file); });
  });
  for (KernelEntry &kernel : report.kernels)
    kernel.usesSharedMemory |= kernel.isSkipped && mentionsSharedMemory(kernel.place, sources);
  sort(report.kernels, [](const KernelEntry &a, const KernelEntry &b) {
    return std::tie(a.place, a.name) < std::tie(b.place, b.name);
  });
  keepWorstOfEachAccess(report.findings);
  return report;
}

} // namespace cudalint
