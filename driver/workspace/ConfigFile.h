// Reads and checks one .cudalint.yaml.
#pragma once

#include "checks/Checks.h"
#include "driver/workspace/Sources.h"
#include "frontend/CompileFlags.h"

#include <map>

namespace cudalint {

inline constexpr std::array kConfigFileNames{".cudalint.yaml", ".cudalint.yml"};

/// The keys that may differ from path to path.
struct ConfigSection {
  std::vector<std::string> paths; ///< Empty at the top of the file, which is about every path.
  std::string checks;
  std::map<CheckId, Severity> severities;
  std::vector<std::pair<unsigned Thresholds::*, unsigned>> thresholds;
  CompileFlags flags;
  std::optional<Dim3> block;
  std::map<std::string, StatedLaunches> kernels;
};

struct ConfigFile {
  std::string folder;
  std::vector<std::string> excludes;
  std::vector<ConfigSection> sections; ///< The top of the file, and then its overrides.

  // These are about a whole run. Paths are absolute.
  std::optional<std::optional<Severity>> failOn;
  std::optional<CheckSet> requiredChecks;
  std::optional<bool> isStrict, reportsUnusedNolint;
  std::optional<std::string> baseline, database, cudaPath, launches;

  /// The error names the file and the line.
  static llvm::Expected<ConfigFile> load(const std::string &path, Sources &sources);
};

} // namespace cudalint
