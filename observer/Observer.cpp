#include "observer/Observer.h"

#include "observer/Device.h"

#include <bit>
#include <cstring>
#include <filesystem>
#include <unistd.h>
#include <utility>

namespace cudalint::observer {
namespace {

/// Kernels with no finding so far must leave most of the room to those with one.
constexpr uint64_t kShareOfKnown = 4;

std::string wordsOf(const Shape &shape) {
  std::string words = shape.symbol;
  for (const auto &sizes : {shape.grid, shape.block})
    for (const uint32_t size : sizes)
      words += " " + std::to_string(size);
  return words + " " + std::to_string(shape.sharedBytes);
}

std::string wordOf(const Parameters &parameters) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string word = parameters.empty() ? kNoWord : "";
  for (const std::string &parameter : parameters) {
    word += ':';
    for (const unsigned char byte : parameter)
      word += {kDigits[byte / 16], kDigits[byte % 16]};
  }
  return word;
}

/// The folder is shared by all of the program's processes.
uint64_t roomLeftIn(const std::string &folder, uint64_t room) {
  std::error_code error;
  for (const auto &entry : std::filesystem::directory_iterator(folder, error))
    if (const uint64_t bytes = entry.file_size(error); !error)
      room -= std::min(room, bytes);
  return room;
}

/// Empty unless the launch sets one.
std::string clusterOf(const LaunchConfiguration &configuration) {
  for (const auto &[id, value] : std::span(configuration.attributes, configuration.attributeCount))
    if (id == kClusterAttribute)
      return std::to_string(value[0]) + " " + std::to_string(value[1]) + " " + std::to_string(value[2]);
  return "";
}

} // namespace

Observer::Observer(std::string folder, Request request, Library driver)
    : folder_(std::move(folder)), request_(std::move(request)), driver_(driver) {
  log_.open(folder_ + "/" + newFile(kLogEnding));
}

std::string Observer::newFile(const char *ending) {
  const std::lock_guard lock(recordLock_);
  for (std::error_code error;;)
    if (std::string name = std::to_string(getpid()) + "-" + std::to_string(++files_) + ending;
        !std::filesystem::exists(folder_ + "/" + name, error))
      return name;
}

void Observer::log(const std::string &line) {
  const std::lock_guard lock(recordLock_);
  (log_ << line + "\n").flush();
}

Interest Observer::interestIn(const std::string &symbol) {
  const std::lock_guard lock(recordLock_);
  const auto [entry, isNew] = interests_.try_emplace(symbol);
  return isNew ? entry->second = request_.interestIn(symbol) : entry->second;
}

void Observer::onModule(std::string_view cubin) {
  ModuleSymbols symbols = symbolsOf(cubin);
  std::erase_if(symbols.functions, [&](const std::string &each) { return interestIn(each) == Interest::None; });
  if (symbols.functions.empty())
    return;
  std::ofstream(folder_ + "/" + newFile(kCubinEnding)) << cubin;
  const std::lock_guard lock(recordLock_);
  for (const std::string &kernel : symbols.functions)
    variablesByKernel_[kernel].insert(symbols.variables.begin(), symbols.variables.end());
}

void Observer::onKernelsDone(std::span<const KernelActivity *const> kernels) {
  struct Total {
    uint64_t calls = 0, inGraphs = 0, nanoseconds = 0;
  };
  std::map<Shape, Total> totals;
  for (const KernelActivity *kernel : kernels) {
    const bool isUsers = kernel->symbol && interestIn(kernel->symbol) != Interest::None;
    Total &total = totals[isUsers ? Shape{kernel->symbol, kernel->grid, kernel->block, kernel->dynamicSharedBytes}
                                  : Shape{kNoWord}];
    ++total.calls;
    total.inGraphs += kernel->graphNode ? 1 : 0;
    // A kernel that had not finished when the program ended has no times.
    total.nanoseconds += kernel->start && kernel->end > kernel->start ? kernel->end - kernel->start : 0;
  }
  for (const auto &[shape, total] : totals)
    log("ran " + wordsOf(shape) + " " + std::to_string(total.calls) + " " + std::to_string(total.inGraphs) + " " +
        std::to_string(total.nanoseconds));
}

void Observer::onDriverCall(uint32_t id, const CallbackData &data) {
  const bool begins = kBeginCapture.is(id) || kBeginCaptureToGraph.is(id);
  if (begins || kEndCapture.is(id)) {
    const std::lock_guard lock(launchLock_);
    if (data.site == kEnter)
      graphCaptures_ += begins ? 1 : 0;
    else if (!begins || *data.result != 0)
      graphCaptures_ = std::max(graphCaptures_ - 1, 0);
    return;
  }
  if (data.site != kEnter || !data.symbol)
    return;
  LaunchParameters launch{};
  std::string cluster;
  if (kLaunchEx.is(id)) {
    const auto &[given, function, arguments, extra] = *static_cast<const LaunchExParameters *>(data.parameters);
    launch = {function, given->grid, given->block, given->sharedBytes, given->stream, arguments, extra};
    cluster = clusterOf(*given);
  } else {
    std::memcpy(&launch, data.parameters, kLaunch.is(id) ? sizeof launch : offsetof(LaunchParameters, extra));
  }
  if (!launch.stream && (id == kLaunch.perThread || id == kLaunchEx.perThread))
    launch.stream = std::bit_cast<void *>(kStreamOfThread);
  onLaunch(data.symbol, launch, cluster);
}

void Observer::onLaunch(const char *symbol, LaunchParameters launch, const std::string &cluster) {
  const Interest interest = interestIn(symbol);
  if (interest == Interest::None)
    return;
  const Shape shape{symbol, launch.grid, launch.block, launch.sharedBytes};
  const std::lock_guard lock(launchLock_);
  if (!std::exchange(hasSavedMaps_, true))
    std::ofstream(folder_ + "/" + newFile(kMapsEnding)) << std::ifstream("/proc/self/maps").rdbuf();
  // While a graph is being recorded, a launch may not run at all, and waiting for the GPU would spoil the graph.
  const bool captures = graphCaptures_ == 0 && sampler_.shouldCapture(shape, interest);
  if (!sampler_.wantsArguments(shape) && !captures)
    return;
  launch.function = functionOf(driver_, launch.function);
  const std::optional<Parameters> parameters = parametersOf(driver_, launch);
  if (parameters)
    log("arguments " + wordsOf(shape) + " " + wordOf(*parameters));
  if (!captures)
    return;
  if (!cluster.empty())
    log("cluster " + wordsOf(shape) + " " + cluster);
  const std::string refusal = parameters ? capture(shape, launch, *parameters, interest)
                                         : "its arguments could not be read, which takes the driver of CUDA 12.4";
  if (!refusal.empty())
    log("refusal " + wordsOf(shape) + " " + refusal);
}

std::string Observer::capture(const Shape &shape, const LaunchParameters &launch, const Parameters &parameters,
                              Interest interest) {
  if (!waitFor(driver_, launch.stream, request_.waitSeconds))
    return "the work before its launch failed, or did not finish in " + std::to_string(request_.waitSeconds) +
           " s (see --launch-limit)";
  std::unique_lock lock(recordLock_);
  const std::set<std::string> names = variablesByKernel_[shape.symbol];
  lock.unlock();

  const uint64_t room = roomLeftIn(folder_, request_.room / (interest == Interest::Flagged ? 1 : kShareOfKnown));
  const std::string file = newFile(".memory");
  std::ofstream out(folder_ + "/" + file);
  DriverMemory memory(driver_);
  const Saved saved = saveReachable(memory, parameters, variablesOf(driver_, launch.function, names), room, out);
  if (!saved.refusal.empty()) {
    unlink((folder_ + "/" + file).c_str());
    return saved.refusal;
  }
  std::string line = "snapshot " + wordsOf(shape) + " " + wordOf(parameters) + " " + file;
  for (const auto &[address, bytes, variable] : saved.regions)
    line += " " + std::to_string(address) + " " + std::to_string(bytes) + " " + (variable.empty() ? kNoWord : variable);
  log(line);
  return "";
}

} // namespace cudalint::observer
