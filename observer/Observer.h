// Turns what CUPTI reports in one process into that process's log and snapshots.
#pragma once

#include "observer/Abi.h"
#include "observer/Modules.h"
#include "observer/Sampling.h"

#include <fstream>
#include <mutex>
#include <span>

namespace cudalint::observer {

/// Any thread may call it.
class Observer {
public:
  Observer(std::string folder, Request request, Library driver);

  void onDriverCall(uint32_t id, const CallbackData &data);
  void onModule(std::string_view cubin);
  void onKernelsDone(std::span<const KernelActivity *const> kernels);
  void log(const std::string &line);

private:
  Interest interestIn(const std::string &symbol);
  /// `obstacle` says why no replay could repeat the launch, if so.
  void onLaunch(const char *symbol, LaunchParameters launch, const std::string &cluster);
  /// Returns why it could not.
  std::string capture(const Shape &shape, const LaunchParameters &launch, const Parameters &parameters,
                      Interest interest);
  std::string newFile(const char *ending);

  const std::string folder_;
  const Request request_;
  const Library driver_;

  /// Held across calls into the driver, and so never taken in a callback that the driver makes under its own locks.
  std::mutex launchLock_;
  Sampler sampler_;
  int graphCaptures_ = 0;
  bool hasSavedMaps_ = false;

  std::mutex recordLock_;
  std::ofstream log_;
  std::map<std::string, Interest> interests_;
  std::map<std::string, std::set<std::string>> variablesByKernel_;
  unsigned files_ = 0;
};

} // namespace cudalint::observer
