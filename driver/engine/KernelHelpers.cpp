#include "driver/engine/KernelHelpers.h"

#include "driver/engine/Records.h"

namespace cudalint {
namespace {

/// A file that is done sooner would lose more by the copying of its memory than it could gain.
constexpr auto kPatience = std::chrono::milliseconds(30);
/// Each may come to need as much memory as the file's own worker.
constexpr size_t kMostHelpers = 7;

using Message = std::pair<uint64_t, LintedKernel>;

} // namespace

/// The kernel at `first` is left to the caller.
void KernelHelpers::start(size_t first) {
  const size_t count = std::min({size_t{cores_}, kMostHelpers, kernels_ - first - 1});
  for (size_t helper = 0; helper < count; ++helper)
    workers_.emplace_back(WorkerLimits{1, 0, 0}, [&](WorkerChannel &channel) {
      for (size_t back = helper + 1; back < kernels_ - first; back += count)
        if (const Message message{kernels_ - back, lint_(kernels_ - back)}; message.second.result.findings.empty())
          channel.keep(serialize(message));
      return std::string();
    });
}

std::optional<LintedKernel> KernelHelpers::take(size_t index) {
  if (workers_.empty() && std::chrono::steady_clock::now() - start_ > kPatience)
    start(index);
  for (Worker &worker : workers_)
    for (const std::string &bytes : worker.takeKept())
      finished_.insert(llvm::cantFail(deserialize<Message>(bytes)));
  auto entry = finished_.extract(index);
  return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
}

} // namespace cudalint
