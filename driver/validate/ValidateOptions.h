// What `cudalint validate` is asked to do.
#pragma once

#include <string>

namespace cudalint {

struct ValidateOptions {
  bool compilesOnly = false;
  bool usesCounters = true;
  bool sanitizesFixes = false;
  std::string specFile;
  std::string keepFolder;
  unsigned launchSeconds = 10; ///< After which a kernel counts as hung.
  std::string command;         ///< Whose launches take the place of planned ones.
  unsigned captureMegabytes = 16384;
  std::string newLaunchFile;
  std::string trialFile; ///< Set only in the child process that uses the GPU.
  bool requiresBuilds = false;
  std::string program; ///< The cudalint that runs those; by default, this process's own.
};

} // namespace cudalint
