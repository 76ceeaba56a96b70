#include "driver/cli/Session.h"

#include "driver/cli/Progress.h"
#include "driver/engine/Lint.h"
#include "driver/engine/Serialization.h"
#include "driver/engine/UnitRunner.h"
#include "driver/report/Since.h"
#include "driver/report/Suppressions.h"
#include "driver/workspace/LaunchFile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/SHA256.h>

namespace cudalint {
namespace {

using namespace llvm;

/// A job holds the text of each file that differs from the disk's, so within one run equal jobs have equal results.
std::string keyOf(const UnitJob &job) { return toHex(SHA256::hash(arrayRefFromStringRef(serialize(job)))); }

size_t removeMarked(std::vector<Finding> &findings, const std::vector<bool> &marks) {
  std::vector<Finding> all = std::exchange(findings, {});
  for (size_t index = 0; index < all.size(); ++index)
    if (!marks[index])
      findings.push_back(std::move(all[index]));
  return all.size() - findings.size();
}

} // namespace

Error Session::adoptShards() {
  if (Error error = ShardData::gather(options_.paths).moveInto(shards_))
    return error;
  const Options own = options_;
  if (Error error = parseOptions(shards_.arguments).moveInto(options_))
    return error;
  // The shards say what was analysed, and this command how to report it.
  options_.command = Command::Merge;
  options_.shard.reset();
  options_.outputs = own.outputs;
  options_.showsBanks = own.showsBanks;
  options_.failOn = own.failOn;
  options_.isStrict = own.isStrict;
  options_.newBaseline = own.newBaseline;
  options_.workers.jobs = own.workers.jobs;
  options_.stated.erase("fail-on");
  options_.stated.erase("strict");
  options_.stated.insert(own.stated.begin(), own.stated.end());
  return Error::success();
}

Error Session::readLaunches() {
  const std::string &saved = options_.validation.newLaunchFile;
  // Saving must not replace some other file.
  if (Error error = sys::fs::exists(saved) ? readLaunchFile(saved).takeError() : Error::success())
    return error;
  const std::string &file = options_.launchFile;
  if (file.empty() || (!saved.empty() && realPathOf(saved) == file && !sys::fs::exists(file)))
    return Error::success();
  return readLaunchFile(file).moveInto(options_.observedLaunches);
}

Error Session::open() {
  if (Error error = options_.command == Command::Merge ? adoptShards() : Error::success())
    return error;
  if (Error error = Configuration::completeOptions(options_))
    return error;
  if (Error error = findEnvironment(options_.cudaPath).moveInto(environment_))
    return error;
  if (Error error = readLaunches())
    return error;
  // A new baseline lists every finding, known or not.
  if (!options_.baseline.empty() && options_.newBaseline.empty())
    if (Error error = Baseline::load(options_.baseline).moveInto(baseline_))
      return error;
  if (!options_.since.empty() && options_.newBaseline.empty())
    if (Error error =
            Revision::find(options_.since, options_.paths.empty() ? "." : options_.paths[0]).moveInto(revision_))
      return error;
  return options_.command == Command::Validate
             ? Validator::create(options_, environment_, sources_).moveInto(validator_)
             : Error::success();
}

/// Parses only the files whose result is not at hand, from a shard or from an earlier round of this run.
std::vector<UnitResult> Session::run(ArrayRef<UnitJob> jobs, Sources &sources) {
  const bool takesShards = options_.command == Command::Merge && &sources == &sources_;
  std::vector<UnitJob> pending;
  for (const UnitJob &job : jobs)
    if (const UnitResult *stored = takesShards ? shards_.resultOf(job) : nullptr)
      results_[keyOf(job)] = *stored;
    else if (!results_.contains(keyOf(job)))
      pending.push_back(job);
  UnitRunner runner(environment_, options_.workers, options_.usesCache, sources);
  runner.onProgress = Progress();
  std::vector<UnitResult> results = runner.run(pending);
  for (auto [job, result] : zip(pending, results)) {
    result.record.libraryFiles.clear(); // Only the cache needs these hundreds of names.
    results_[keyOf(job)] = std::move(result);
  }
  results.clear();
  for (const UnitJob &job : jobs)
    results.push_back(results_[keyOf(job)]);
  return results;
}

/// A shard of `validate` lints everything, since a finding must be final before a GPU is asked about it.
Report Session::lintShare(Plan &plan) {
  if (!validator_)
    keepShareOfJobs(plan, *options_.shard, sources_);
  bool stores = !validator_ || options_.shard->index == 1;
  return cudalint::lint(plan, sources_, [&](ArrayRef<UnitJob> jobs) {
    std::vector<UnitResult> results = run(jobs, sources_);
    for (const auto &[job, result] : zip(jobs, results))
      if (stores)
        shards_.add(job, result);
    // A second round rests on the first, and is of use to `merge` only if that was whole.
    stores = stores && validator_;
    return results;
  });
}

void Session::applySettings(Report &report, const Plan &plan, Sources &sources) {
  std::erase_if(report.findings, [&](const Finding &finding) {
    const Settings &settings = configuration_.settingsFor(finding.place.file);
    return settings.isExcluded || !settings.checks.enabled.contains(finding.check);
  });
  for (Finding &finding : report.findings)
    finding.severity = configuration_.settingsFor(finding.place.file).severityOf(finding);
  std::set<std::string> audited;
  // A share of the files cannot tell that a comment is of no use to the rest.
  if (options_.reportsUnusedNolint && (!options_.shard || validator_))
    std::ranges::set_intersection(plan.given, plan.reported, std::inserter(audited, audited.end()));
  applySuppressions(report, audited, configuration_, sources);
}

Error Session::hideKnownFindings(Report &report) {
  if (baseline_)
    report.hidden.byBaseline = removeMarked(report.findings, baseline_->knows(report.findings, sources_));
  if (!revision_)
    return Error::success();
  Expected<std::vector<bool>> isOld =
      findOldFindings(report, sources_, *revision_, [&](Sources &earlier) -> Expected<Report> {
        Expected<Plan> plan = Plan::make(options_, configuration_, earlier);
        if (!plan)
          return plan.takeError();
        if (options_.shard && !validator_)
          keepJobs(*plan, [&](const UnitJob &job) { return shards_.resultOf(job) != nullptr; });
        Report before = cudalint::lint(*plan, earlier, [&](ArrayRef<UnitJob> jobs) { return run(jobs, earlier); });
        applySettings(before, *plan, earlier);
        return before;
      });
  if (!isOld)
    return isOld.takeError();
  report.hidden.byRevision = removeMarked(report.findings, *isOld);
  return Error::success();
}

Error Session::validate(Report &report) {
  // The validator still sees every kernel, since it checks the names in a spec against them.
  const std::vector<KernelEntry> all = report.kernels;
  if (options_.shard)
    keepShareOfKernels(report, *options_.shard);
  const std::vector<KernelEntry> own = std::exchange(report.kernels, all);
  // A GPU has nothing to say about a comment.
  const auto isComment = [](const Finding &finding) { return finding.check == kUnusedNolint; };
  std::vector<Finding> comments;
  copy_if(report.findings, std::back_inserter(comments), isComment);
  std::erase_if(report.findings, isComment);
  Error error = validator_->validate(report);
  report.kernels = own;
  append_range(report.findings, comments);
  keepWorstOfEachLine(report.findings);
  return error;
}

Expected<Report> Session::analyse() {
  Expected<Plan> plan = Plan::make(options_, configuration_, sources_);
  if (!plan)
    return plan.takeError();
  if (options_.shard || options_.command == Command::Merge)
    if (Error error = shards_.agreeOn(*plan, sources_))
      return error;
  Report report = options_.shard
                      ? lintShare(*plan)
                      : cudalint::lint(*plan, sources_, [&](ArrayRef<UnitJob> jobs) { return run(jobs, sources_); });
  applySettings(report, *plan, sources_);
  if (Error error = configuration_.firstError())
    return error;
  if (Error error = hideKnownFindings(report))
    return error;
  return report;
}

Error Session::observe(const Report &report) {
  if (Error error = validator_->program()->run(report))
    return error;
  const std::vector<ObservedLaunch> launches = validator_->program()->launches();
  const std::vector<ObservedLaunch> earlier = options_.observedLaunches;
  options_.observedLaunches = mergeLaunches(earlier, launches);
  const std::string &file = options_.validation.newLaunchFile;
  if (file.empty()) {
    if (!all_of(launches, [&](const ObservedLaunch &launch) { return is_contained(earlier, launch); }))
      errs() << "cudalint: to lint with these launches where there is no GPU, add --save-launches FILE\n";
    return Error::success();
  }
  Expected<std::vector<ObservedLaunch>> saved =
      sys::fs::exists(file) ? readLaunchFile(file) : std::vector<ObservedLaunch>();
  return saved ? writeLaunchFile(file, mergeLaunches(*saved, launches)) : saved.takeError();
}

Expected<Report> Session::lint() {
  Expected<Report> report = analyse();
  // The program runs once. The rounds of --fix use what it showed.
  if (report && validator_ && validator_->program() && !std::exchange(hasObserved_, true)) {
    if (Error error = observe(*report))
      return error;
    report = analyse();
  }
  if (!report)
    return report;
  if (Error error = validator_ ? validate(*report) : Error::success())
    return error;
  shards_.restoreVerdicts(*report);
  return report;
}

json::Value Session::shardJson() const { return options_.shard ? json::Value(shards_.toJson(options_)) : nullptr; }

} // namespace cudalint
