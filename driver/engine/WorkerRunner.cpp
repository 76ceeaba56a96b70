#include "driver/engine/WorkerRunner.h"

#include "driver/engine/Records.h"
#include "driver/engine/ResultCache.h"

namespace cudalint {
namespace {

using namespace llvm;

class WorkerMonitor : public Monitor {
public:
  explicit WorkerMonitor(WorkerChannel &channel) : channel_(channel) {}
  void begin(const Twine &activity) override { channel_.noteActivity(activity); }

private:
  WorkerChannel &channel_;
};

} // namespace

void WorkerRunner::remember(const UnitJob &job, UnitResult result) {
  result.record.libraryFiles.clear(); // Only the cache needs these hundreds of names.
  results_[hashOf(job)] = std::move(result);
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

  size_t done = 0;
  runInWorkers(
      pending.size(), limits_,
      [&](size_t index, WorkerChannel &channel) {
        WorkerMonitor monitor(channel);
        return serialize(analyseUnit(*pending[index].second, environment_, monitor, Cleanup::LeaveToExit));
      },
      [&](size_t index, Expected<std::string> bytes) {
        UnitResult result;
        if (Error error = bytes ? deserialize<UnitResult>(*bytes).moveInto(result) : bytes.takeError())
          result.failure = toString(std::move(error));
        if (usesCache_ && result.failure.empty())
          cache.store(*pending[index].second, result);
        remember(*pending[index].second, std::move(result));
        if (onProgress)
          onProgress(++done, pending.size());
      });
  if (!pending.empty())
    cache.prune();

  std::vector<UnitResult> results;
  for (const UnitJob &job : jobs)
    results.push_back(results_.at(hashOf(job)));
  return results;
}

} // namespace cudalint
