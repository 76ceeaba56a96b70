#include "driver/engine/Workers.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <llvm/ADT/ScopeExit.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace cudalint {
namespace {

constexpr int kOutOfMemory = 3;
constexpr unsigned kWallFactor = 10;
/// Of an activity, and of a worker's last output.
constexpr off_t kLongestNote = 400;

struct Worker {
  size_t job = 0;
  pid_t process = 0;
  int pipe = -1;
  int activityFile = -1, errorFile = -1, keptFile = -1; ///< In memory. They outlive the child, however it dies.
  std::string output;
};

/// Page faults are otherwise a tenth of a worker's time. It never gives memory back, so it can take it in huge pages.
void prepareHeap() {
  constexpr int kFirstBytes = 128 << 20, kLargestBlock = 16 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestBlock);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  mallopt(M_TOP_PAD, kFirstBytes);
  char *const start = static_cast<char *>(sbrk(0));
  void *volatile block = std::malloc(kLargestBlock - 1024);
  madvise(start, static_cast<char *>(sbrk(0)) - start, MADV_HUGEPAGE);
  std::free(block);
  mallopt(M_TOP_PAD, kLargestBlock);
}

[[noreturn]] void runChild(int pipe, int errorFile, const WorkerLimits &limits,
                           llvm::function_ref<std::string()> work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (kCanLimitMemory)
    prepareHeap();
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  if (const rlim_t bytes = rlim_t{limits.megabytes} << 20; bytes && kCanLimitMemory) {
    const rlimit memory{bytes, bytes};
    setrlimit(RLIMIT_AS, &memory);
  }
  std::set_new_handler([] { _exit(kOutOfMemory); });
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { _exit(kOutOfMemory); });
  // A busy machine must not turn a sound file into a failure, so the clock on the wall only catches a job that sleeps.
  const itimerval processorTime{.it_value = {.tv_sec = limits.seconds}};
  setitimer(ITIMER_PROF, &processorTime, nullptr);
  alarm(limits.seconds * kWallFactor);
  dup2(errorFile, STDERR_FILENO);
  // After a crash, Clang then prints the place in the source that it was at.
  llvm::setBugReportMsg("");
  llvm::EnablePrettyStackTrace();
  llvm::raw_fd_ostream out(pipe, /*shouldClose=*/false);
  out << work();
  out.flush();
  _exit(0);
}

/// The last bytes of a file, which it then closes.
std::string takeTail(int file) {
  std::string text(kLongestNote, '\0');
  const off_t start = std::max<off_t>(lseek(file, 0, SEEK_END) - kLongestNote, 0);
  text.resize(std::max<ssize_t>(pread(file, text.data(), text.size(), start), 0));
  close(file);
  return text;
}

/// Those that were written whole.
std::vector<std::string> keptParts(int file) {
  std::vector<std::string> parts;
  lseek(file, 0, SEEK_SET);
  for (uint64_t size = 0; read(file, &size, sizeof size) == sizeof size;)
    if (std::string part(size, '\0'); std::cmp_equal(read(file, part.data(), size), size))
      parts.push_back(std::move(part));
  return parts;
}

std::string describeDeath(int status, const WorkerLimits &limits, llvm::StringRef activity,
                          llvm::StringRef lastOutput) {
  const std::string when = activity.empty() ? "" : " while " + activity.str();
  if (WIFEXITED(status) && WEXITSTATUS(status) == kOutOfMemory)
    return "it needs more than " + std::to_string(limits.megabytes) + " MB, and was stopped" + when +
           "; see --memory-limit";
  if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM))
    return "it takes more than " + std::to_string(limits.seconds) + " s, and was stopped" + when + "; see --time-limit";
  const std::string text = std::string("its worker crashed (") +
                           (WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "fatal error") + ")" + when;
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(lastOutput, words);
  return words.empty() ? text : text + "; its last output: " + llvm::join(words, " ");
}

llvm::Expected<std::string> collect(Worker &worker, const WorkerLimits &limits) {
  close(worker.pipe);
  const llvm::scope_exit closeKept([&] { close(worker.keptFile); });
  int status = 0;
  waitpid(worker.process, &status, 0);
  const std::string activity = takeTail(worker.activityFile), lastOutput = takeTail(worker.errorFile);
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
    return std::move(worker.output);
  return llvm::make_error<WorkerDeath>(describeDeath(status, limits, activity, lastOutput), keptParts(worker.keptFile));
}

} // namespace

void WorkerChannel::noteActivity(const llvm::Twine &activity) const {
  const std::string text = activity.str().substr(0, kLongestNote);
  std::ignore = pwrite(activityFile_, text.data(), text.size(), 0);
  std::ignore = ftruncate(activityFile_, static_cast<off_t>(text.size()));
}

void WorkerChannel::keep(llvm::StringRef part) const {
  uint64_t size = part.size();
  const std::array<iovec, 2> pieces{{{&size, sizeof size}, {const_cast<char *>(part.data()), size}}};
  std::ignore = writev(keptFile_, pieces.data(), pieces.size());
}

void runInWorkers(size_t count, const WorkerLimits &limits,
                  llvm::function_ref<std::string(size_t, WorkerChannel &)> work,
                  llvm::function_ref<void(size_t, llvm::Expected<std::string>)> finished) {
  std::vector<Worker> running;
  for (size_t next = 0; next < count || !running.empty();) {
    if (next < count && running.size() < std::max(limits.jobs, 1U)) {
      std::array<int, 2> ends{-1, -1};
      const int activityFile = memfd_create("activity", MFD_CLOEXEC), errorFile = memfd_create("errors", MFD_CLOEXEC);
      const int keptFile = memfd_create("kept", MFD_CLOEXEC);
      WorkerChannel channel(activityFile, keptFile);
      const pid_t process = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
      if (process == 0)
        runChild(ends[1], errorFile, limits, [&] { return work(next, channel); });
      const std::error_code error = llvm::errnoAsErrorCode();
      close(ends[1]);
      if (process > 0) {
        running.push_back({next, process, ends[0], activityFile, errorFile, keptFile});
      } else {
        for (const int file : {ends[0], activityFile, errorFile, keptFile})
          close(file);
        finished(next, llvm::createStringError("no worker could start: " + error.message()));
      }
      ++next;
      continue;
    }
    std::vector<pollfd> pipes;
    pipes.reserve(running.size());
    for (const Worker &worker : running)
      pipes.push_back({worker.pipe, POLLIN, 0});
    poll(pipes.data(), pipes.size(), -1);
    for (size_t index = running.size(); index-- > 0;) {
      std::array<char, 65536> buffer; // NOLINT(*-member-init): read() fills it.
      const ssize_t bytes = pipes[index].revents ? read(running[index].pipe, buffer.data(), buffer.size()) : -1;
      if (bytes > 0)
        running[index].output.append(buffer.data(), bytes);
      if (bytes == 0) {
        finished(running[index].job, collect(running[index], limits));
        running.erase(running.begin() + static_cast<ptrdiff_t>(index));
      }
    }
  }
}

} // namespace cudalint
