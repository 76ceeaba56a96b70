#include "driver/engine/Workers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <map>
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
constexpr unsigned kWallFactor = 10, kFirstHeapMegabytes = 128;
/// Of an activity, and of a worker's last output.
constexpr off_t kLongestNote = 400;

/// Page faults are otherwise a tenth of a worker's time. It never gives memory back, so it can take it in huge pages.
void prepareHeap() {
  constexpr int kFirstBytes = kFirstHeapMegabytes << 20, kLargestBlock = 16 << 20;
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
  if (kCanLimitMemory && (!limits.megabytes || limits.megabytes > 2 * kFirstHeapMegabytes))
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

/// The last bytes of a file.
std::string tailOf(int file) {
  std::string text(kLongestNote, '\0');
  const off_t start = std::max<off_t>(lseek(file, 0, SEEK_END) - kLongestNote, 0);
  text.resize(std::max<ssize_t>(pread(file, text.data(), text.size(), start), 0));
  return text;
}

llvm::Error deathOf(int status, const WorkerLimits &limits, llvm::StringRef activity, llvm::StringRef lastOutput,
                    std::vector<std::string> kept) {
  const std::string when = activity.empty() ? "" : " while " + activity.str();
  const auto stopped = [&](const llvm::Twine &cause, const char *option) {
    return llvm::make_error<WorkerDeath>((cause + ", and was stopped" + when + "; see " + option).str(), false, kept);
  };
  if (WIFEXITED(status) && WEXITSTATUS(status) == kOutOfMemory)
    return stopped("it needs more than " + llvm::Twine(limits.megabytes) + " MB", "--memory-limit");
  if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM))
    return stopped("it takes more than " + llvm::Twine(limits.seconds) + " s", "--time-limit");
  const std::string text = std::string("its worker crashed (") +
                           (WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "fatal error") + ")" + when;
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(lastOutput, words);
  return llvm::make_error<WorkerDeath>(words.empty() ? text : text + "; its last output: " + llvm::join(words, " "),
                                       true, kept);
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

Worker::Worker(const WorkerLimits &limits, llvm::function_ref<std::string(WorkerChannel &)> work)
    : limits_(limits), activityFile_(memfd_create("activity", MFD_CLOEXEC)),
      errorFile_(memfd_create("errors", MFD_CLOEXEC)), keptFile_(memfd_create("kept", MFD_CLOEXEC)) {
  std::array<int, 2> ends{-1, -1};
  process_ = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (WorkerChannel channel(activityFile_, keptFile_); process_ == 0)
    runChild(ends[1], errorFile_, limits, [&] { return work(channel); });
  startError_ = llvm::errnoAsErrorCode();
  close(ends[1]);
  if (process_ > 0)
    pipe_ = ends[0];
  else
    close(ends[0]);
}

Worker::~Worker() {
  if (process_ > 0) {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }
  for (const int file : {pipe_, activityFile_, errorFile_, keptFile_})
    close(file);
}

std::optional<llvm::Expected<std::string>> Worker::advance() {
  if (pipe_ < 0)
    return llvm::createStringError("no worker could start: " + startError_.message());
  std::array<char, 65536> buffer; // NOLINT(*-member-init): read() fills it.
  if (const ssize_t bytes = read(pipe_, buffer.data(), buffer.size()); bytes != 0) {
    output_.append(buffer.data(), std::max<ssize_t>(bytes, 0));
    return std::nullopt;
  }
  int status = 0;
  waitpid(std::exchange(process_, -1), &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
    return std::move(output_);
  return deathOf(status, limits_, tailOf(activityFile_), tailOf(errorFile_), takeKept());
}

std::vector<std::string> Worker::takeKept() {
  std::vector<std::string> parts;
  for (uint64_t size = 0; pread(keptFile_, &size, sizeof size, keptBytesRead_) == sizeof size;) {
    const int64_t start = keptBytesRead_ + int64_t{sizeof size};
    std::string part(size, '\0');
    // The last may be only half written.
    if (std::cmp_not_equal(pread(keptFile_, part.data(), size, start), size))
      break;
    keptBytesRead_ = start + static_cast<int64_t>(size);
    parts.push_back(std::move(part));
  }
  return parts;
}

void runInWorkers(size_t count, const WorkerLimits &limits,
                  llvm::function_ref<std::string(size_t, WorkerChannel &)> work,
                  llvm::function_ref<void(size_t, llvm::Expected<std::string>)> finished) {
  std::map<size_t, Worker> running;
  const auto advance = [&](size_t index) {
    if (std::optional<llvm::Expected<std::string>> result = running.at(index).advance()) {
      running.erase(index);
      finished(index, std::move(*result));
    }
  };
  for (size_t next = 0; next < count || !running.empty();) {
    if (next < count && running.size() < std::max(limits.jobs, 1U)) {
      const auto job = [&](WorkerChannel &channel) { return work(next, channel); };
      if (running.try_emplace(next, limits, job).first->second.pipe() < 0)
        advance(next);
      ++next;
      continue;
    }
    std::vector<pollfd> pipes;
    std::vector<size_t> indices;
    for (const auto &[index, worker] : running) {
      pipes.push_back({worker.pipe(), POLLIN, 0});
      indices.push_back(index);
    }
    poll(pipes.data(), pipes.size(), -1);
    for (const auto &[index, pipe] : llvm::zip(indices, pipes))
      if (pipe.revents)
        advance(index);
  }
}

} // namespace cudalint
