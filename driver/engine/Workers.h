// Runs jobs in child processes, so that a crash, a hang or runaway memory costs only the job that caused it.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <string>

namespace cudalint {

struct WorkerLimits {
  unsigned jobs = 1;
  unsigned seconds = 120;    ///< Of processor time for each job; 0 for no limit.
  unsigned megabytes = 4096; ///< Of address space for each job; 0 for no limit.
};

/// AddressSanitizer reserves terabytes of address space, and brings its own heap.
#ifdef CUDALINT_SANITIZE
constexpr bool kCanLimitMemory = false;
#else
constexpr bool kCanLimitMemory = true;
#endif

/// What a job can tell its parent while it runs.
class WorkerChannel {
public:
  explicit WorkerChannel(int activityFile) : activityFile_(activityFile) {}

  /// Says what the job does from now on, for the report of a crash. `activity` completes "it crashed while".
  void noteActivity(const llvm::Twine &activity) const;

private:
  int activityFile_;
};

/// Calls `work(index)` in a child for each index below `count`, in order, and `finished` here with the bytes that it
/// returned or with the way it died.
void runInWorkers(size_t count, const WorkerLimits &limits,
                  llvm::function_ref<std::string(size_t, WorkerChannel &)> work,
                  llvm::function_ref<void(size_t, llvm::Expected<std::string>)> finished);

} // namespace cudalint
