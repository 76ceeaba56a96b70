#include "driver/engine/Lint.h"

#include "driver/engine/FixAgreement.h"
#include "driver/engine/Hosts.h"

namespace cudalint {
namespace {

/// Gives each job the launches that other files make of its kernels, and returns those that gained any.
std::set<size_t> shareLaunches(std::vector<UnitJob> &jobs, llvm::ArrayRef<UnitResult> results) {
  std::map<std::string, std::vector<std::pair<size_t, const std::vector<Launch> *>>> launchers;
  std::map<std::string, std::vector<size_t>> owners;
  for (const auto &[index, result] : llvm::enumerate(results)) {
    for (const auto &[symbol, launches] : result.foreignLaunches)
      launchers[symbol].emplace_back(index, &launches);
    for (const KernelResult &kernel : result.kernels)
      for (const std::string &symbol :
           llvm::concat<const std::string>(kernel.launchedSymbols, kernel.unlaunchedSymbols))
        owners[symbol].push_back(index);
  }
  std::set<size_t> changed;
  for (const auto &[symbol, each] : launchers)
    for (const auto &[launcher, launches] : each) {
      if (!owners.contains(symbol))
        continue;
      // Separate programs in one tree may reuse a name, and then the nearest definition is the one meant.
      const size_t owner = *llvm::max_element(owners[symbol], [&](size_t a, size_t b) {
        return sharedDepth(jobs[a].input.file, jobs[launcher].input.file) <
               sharedDepth(jobs[b].input.file, jobs[launcher].input.file);
      });
      llvm::append_range(jobs[owner].hints.fromOtherFiles[symbol], *launches);
      changed.insert(owner);
    }
  return changed;
}

/// Files with kernels that seemed to be included, but only under a condition that did not hold.
std::vector<std::string> filesNeverParsed(const Plan &plan, llvm::ArrayRef<UnitResult> results, Sources &sources) {
  std::set<std::string> parsed;
  for (const auto &[job, result] : llvm::zip(plan.jobs, results)) {
    const std::set<std::string> &files = result.failure.empty() ? result.record.userFiles : job.reaches;
    parsed.insert(files.begin(), files.end());
  }
  std::vector<std::string> files;
  for (const std::string &file : plan.reported)
    if (!parsed.contains(file) && plan.given.contains(file) && !sources.scan(file).kernels.empty())
      files.push_back(file);
  return files;
}

/// Gives each job the files that may define the device functions which it lacks, and returns those that gained any.
std::set<size_t> linkDefinitions(Plan &plan, llvm::ArrayRef<UnitResult> results) {
  std::set<size_t> changed;
  for (const auto &[index, result] : llvm::enumerate(results))
    if (plan.linkDefinitions(plan.jobs[index], result.undefinedNames))
      changed.insert(index);
  return changed;
}

std::vector<UnitResult> runPlan(Plan &plan, Sources &sources, JobRunner &runner) {
  std::vector<UnitResult> results = runner.run(plan.jobs, sources);

  std::set<size_t> again;
  for (const auto &[index, result] : llvm::enumerate(results))
    if (plan.addParsedFiles(plan.jobs[index], result.record.userFiles))
      again.insert(index);
  again.merge(shareLaunches(plan.jobs, results));
  again.merge(linkDefinitions(plan, results));
  const size_t firstPassJobs = plan.jobs.size();
  for (const std::string &file : filesNeverParsed(plan, results, sources)) {
    again.insert(plan.jobs.size());
    plan.jobs.push_back(plan.jobFor(file));
  }
  results.resize(plan.jobs.size());
  // A linked function may call into yet another file.
  for (; !again.empty(); again = linkDefinitions(plan, results)) {
    std::vector<UnitJob> jobs;
    for (const size_t index : again) {
      plan.jobs[index].isSecondPass = index < firstPassJobs;
      jobs.push_back(plan.jobs[index]);
    }
    std::vector<UnitResult> later = runner.run(jobs, sources);
    for (const auto &[index, result] : llvm::zip(again, later))
      results[index] = std::move(result);
  }
  return results;
}

/// To the nearest caller that is not excluded or, failing that, to such a function that the excluded code calls.
void leaveExcludedFiles(SourcePlace &place, llvm::ArrayRef<SourcePlace> frames, Configuration &configuration) {
  const auto isKept = [&](const SourcePlace &frame) { return !configuration.settingsFor(frame.file).isExcluded; };
  if (const auto *caller = std::find_if(llvm::find(frames, place), frames.end(), isKept); caller != frames.end())
    place = *caller;
  else if (const auto *callee = llvm::find_if(frames, isKept); callee != frames.end())
    place = *callee;
}

void applyConfiguration(Report &report, const Plan &plan, Configuration &configuration) {
  for (Finding &finding : report.findings) {
    leaveExcludedFiles(finding.place, finding.frames, configuration);
    leaveExcludedFiles(finding.other.place, finding.other.frames, configuration);
  }
  keepWorstOfEachAccess(report.findings);
  std::erase_if(report.findings, [&](const Finding &finding) {
    const Settings &settings = configuration.settingsFor(finding.place.file);
    return settings.isExcluded || !settings.checks.enabled.contains(finding.check);
  });
  for (Finding &finding : report.findings)
    finding.severity = configuration.settingsFor(finding.place.file).severityOf(finding);
  for (KernelEntry &kernel : report.kernels) {
    kernel.checks = configuration.settingsFor(kernel.place.file).checks.enabled;
    std::erase_if(kernel.gaps,
                  [&](const Gap &gap) { return !kernel.isSkipped && kernel.checksTouchedBy(gap).empty(); });
  }
  for (const std::string &file : plan.reported)
    if (plan.given.contains(file))
      report.checksByFile[file] = configuration.settingsFor(file).checks.enabled;
}

} // namespace

llvm::Expected<Report> lint(const LintSettings &settings, Sources &sources, JobRunner &runner) {
  Configuration configuration(settings, sources);
  llvm::Expected<Plan> plan = Plan::make(settings, configuration, sources);
  if (llvm::Error error = plan ? runner.review(*plan, sources) : plan.takeError())
    return error;
  std::vector<UnitResult> results = runPlan(*plan, sources, runner);
  doubtFixesThatOtherUnitsLack(*plan, results, sources);
  Report report = mergeResults(*plan, results, sources);
  applyConfiguration(report, *plan, configuration);
  moveToHosts(report, *plan, configuration, sources);
  if (llvm::Error error = configuration.firstError())
    return error;
  return report;
}

} // namespace cudalint
