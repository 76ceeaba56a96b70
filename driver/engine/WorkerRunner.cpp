#include "driver/engine/WorkerRunner.h"

#include "driver/engine/Records.h"
#include "frontend/Checksums.h"
#include "frontend/Preamble.h"

namespace cudalint {
namespace {

using namespace llvm;

class WorkerMonitor : public Monitor {
public:
  explicit WorkerMonitor(WorkerChannel &channel) : channel_(channel) {}
  void begin(const Twine &activity) override { channel_.noteActivity(activity); }
  void lowered(const UnitResult &result) override { channel_.keep(serialize(result)); }
  void finished(const KernelResult &kernel) override { channel_.keep(serialize(kernel)); }

private:
  WorkerChannel &channel_;
};

/// From the parts that a `WorkerMonitor` kept.
UnitResult salvage(const UnitJob &job, const WorkerDeath &death) {
  UnitResult result = death.kept.empty() ? UnitResult() : cantFail(deserialize<UnitResult>(death.kept[0]));
  result.failure = death.reason;
  for (const auto &[index, kernel] : enumerate(result.kernels)) {
    if (index + 1 < death.kept.size())
      kernel = cantFail(deserialize<KernelResult>(death.kept[index + 1]));
    else
      kernel.gaps.push_back({.place = kernel.place, .subject = whyNotAnalysed(job, result)});
    for (Finding &finding : kernel.findings) {
      noteOrigin(finding, job, result);
      finding.whyNoFix = "the analysis of the file was stopped";
    }
  }
  return result;
}

UnitResult resultOf(const UnitJob &job, Expected<std::string> bytes, bool &hasCrashed) {
  UnitResult result;
  handleAllErrors(
      bytes ? deserialize<UnitResult>(*bytes).moveInto(result) : bytes.takeError(),
      [&](const WorkerDeath &death) {
        result = salvage(job, death);
        hasCrashed = death.isCrash;
      },
      [&](const ErrorInfoBase &error) { result.failure = error.message(); });
  return result;
}

} // namespace

void WorkerRunner::remember(const UnitJob &job, UnitResult result) {
  // Only the cache needs these hundreds of names.
  result.record.libraryFiles.clear();
  result.record.lookups.clear();
  results_[hashOf(job)] = std::move(result);
}

std::vector<WorkerRunner::Failure> WorkerRunner::analyse(ArrayRef<const UnitJob *> jobs, ResultCache &cache,
                                                         const Environment &environment) {
  std::vector<Failure> failed;
  size_t done = 0;
  const unsigned idleCores = jobs.size() < limits_.jobs && !jobs.empty() ? limits_.jobs / jobs.size() - 1 : 0;
  runInWorkers(
      jobs.size(), limits_,
      [&](size_t index, WorkerChannel &channel) {
        WorkerMonitor monitor(channel);
        return serialize(analyseUnit(*jobs[index], environment, monitor,
                                     {.usesCache = usesCache_, .leaksMemory = true, .idleCores = idleCores}));
      },
      [&](size_t index, Expected<std::string> bytes) {
        bool hasCrashed = false;
        UnitResult result = resultOf(*jobs[index], std::move(bytes), hasCrashed);
        if (!result.failure.empty())
          failed.push_back({jobs[index], hasCrashed});
        else if (usesCache_)
          cache.store(*jobs[index], result);
        remember(*jobs[index], std::move(result));
        if (onProgress)
          onProgress(++done, jobs.size());
      });
  return failed;
}

std::vector<UnitResult> WorkerRunner::run(ArrayRef<UnitJob> jobs, Sources &sources) {
  ResultCache cache(environment_, sources);
  std::vector<std::pair<uint64_t, const UnitJob *>> pending;
  for (const UnitJob &job : jobs) {
    if (results_.contains(hashOf(job)))
      continue;
    if (std::optional<UnitResult> stored = usesCache_ ? cache.lookUp(job) : std::nullopt)
      remember(job, std::move(*stored));
    else
      pending.emplace_back(bytesOf(job, sources), &job);
  }
  // The longest go first, so that no core is left with a long one at the end.
  sort(pending, std::greater<>());

  const auto all = to_vector(make_second_range(pending));
  const std::vector<Failure> failed = analyse(all, cache, environment_);
  // A prelude that was damaged with no change to its time shows only when a parse fails. Clang may also
  // crash on a sound preamble.
  const bool wasDamaged = !failed.empty() && removeDamagedFiles(environment_.cache);
  std::vector<const UnitJob *> again;
  for (const auto &[job, hasCrashed] : failed)
    if (wasDamaged || (hasCrashed && !preambleOf(sources.file(job->input.file).text).empty()))
      again.push_back(job);
  Environment plain = environment_;
  plain.usesPreambles = false;
  analyse(again, cache, plain);
  if (!pending.empty())
    cache.prune();

  std::vector<UnitResult> results;
  for (const UnitJob &job : jobs)
    results.push_back(results_.at(hashOf(job)));
  return results;
}

} // namespace cudalint
