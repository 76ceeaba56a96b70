#include "driver/engine/Workers.h"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace cudalint {
namespace {

constexpr int kOutOfMemory = 3;
constexpr unsigned kWallFactor = 10;

struct Worker {
  size_t job = 0;
  pid_t process = 0;
  int pipe = -1;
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

[[noreturn]] void runChild(int pipe, const WorkerLimits &limits, llvm::function_ref<std::string()> work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prepareHeap();
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  if (const rlim_t bytes = rlim_t{limits.megabytes} << 20) {
    const rlimit memory{bytes, bytes};
    setrlimit(RLIMIT_AS, &memory);
  }
  std::set_new_handler([] { _exit(kOutOfMemory); });
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { _exit(kOutOfMemory); });
  // A busy machine must not turn a sound file into a failure, so the clock on the wall only catches a job that sleeps.
  const itimerval processorTime{.it_value = {.tv_sec = limits.seconds}};
  setitimer(ITIMER_PROF, &processorTime, nullptr);
  alarm(limits.seconds * kWallFactor);
  // Clang's last words would land in the middle of the report.
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  llvm::raw_fd_ostream out(pipe, /*shouldClose=*/false);
  out << work();
  out.flush();
  _exit(0);
}

llvm::Expected<std::string> collect(Worker &worker, const WorkerLimits &limits) {
  close(worker.pipe);
  int status = 0;
  waitpid(worker.process, &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
    return std::move(worker.output);
  if (WIFEXITED(status) && WEXITSTATUS(status) == kOutOfMemory)
    return llvm::createStringError("it needs more than " + llvm::Twine(limits.megabytes) + " MB; see --memory-limit");
  if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM))
    return llvm::createStringError("it takes more than " + llvm::Twine(limits.seconds) + " s; see --time-limit");
  return llvm::createStringError("its worker crashed (" +
                                 llvm::Twine(WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "fatal error") + ")");
}

} // namespace

void runInWorkers(size_t count, const WorkerLimits &limits, llvm::function_ref<std::string(size_t)> work,
                  llvm::function_ref<void(size_t, llvm::Expected<std::string>)> finished) {
  std::vector<Worker> running;
  for (size_t next = 0; next < count || !running.empty();) {
    if (next < count && running.size() < std::max(limits.jobs, 1U)) {
      std::array<int, 2> ends{-1, -1};
      const pid_t process = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
      if (process == 0)
        runChild(ends[1], limits, [&] { return work(next); });
      const std::error_code error = llvm::errnoAsErrorCode();
      close(ends[1]);
      if (process > 0) {
        running.push_back({next, process, ends[0]});
      } else {
        close(ends[0]);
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
