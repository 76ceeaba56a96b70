// Runs jobs in child processes, so that a crash, a hang or runaway memory costs only the job that caused it.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <string>
#include <vector>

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
  WorkerChannel(int activityFile, int keptFile) : activityFile_(activityFile), keptFile_(keptFile) {}

  /// Says what the job does from now on, for the report of a crash. `activity` completes "it crashed while".
  void noteActivity(const llvm::Twine &activity) const;
  /// Saves a part of the job's result, which the parent can read at once, or if the job dies.
  void keep(llvm::StringRef part) const;

private:
  int activityFile_, keptFile_;
};

class WorkerDeath : public llvm::ErrorInfo<WorkerDeath> {
public:
  WorkerDeath(std::string reason, bool isCrash, std::vector<std::string> kept)
      : reason(std::move(reason)), isCrash(isCrash), kept(std::move(kept)) {}
  void log(llvm::raw_ostream &out) const override { out << reason; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  static inline char ID = 0; // NOLINT(readability-identifier-naming): LLVM looks for this name.
  std::string reason;
  bool isCrash; ///< No limit was the cause.
  std::vector<std::string> kept;
};

/// One job in a child process. Destroying it stops the job.
class Worker {
public:
  Worker(const WorkerLimits &limits, llvm::function_ref<std::string(WorkerChannel &)> work);
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  ~Worker();

  /// It is readable when `advance` would not wait. Negative if the child could not start.
  int pipe() const { return pipe_; }
  /// Reads what the job has sent. At its end, returns the bytes that `work` returned, or a `WorkerDeath`.
  std::optional<llvm::Expected<std::string>> advance();
  /// The parts that the job has kept since the last call.
  std::vector<std::string> takeKept();

private:
  WorkerLimits limits_;
  int process_ = -1, pipe_ = -1;
  int activityFile_, errorFile_, keptFile_; ///< In memory. They outlive the child, however it dies.
  std::error_code startError_;
  std::string output_;
  int64_t keptBytesRead_ = 0;
};

/// Calls `work(index)` in a child for each index below `count`, in order, and `finished` here with the bytes that it
/// returned or with a `WorkerDeath`.
void runInWorkers(size_t count, const WorkerLimits &limits,
                  llvm::function_ref<std::string(size_t, WorkerChannel &)> work,
                  llvm::function_ref<void(size_t, llvm::Expected<std::string>)> finished);

} // namespace cudalint
