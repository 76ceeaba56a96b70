// The settings for each file: those of the nearest .cudalint.yaml, and over them the command line's.
#pragma once

#include "driver/workspace/ConfigFile.h"
#include "driver/workspace/IgnoreRules.h"

namespace cudalint {

struct Settings {
  bool isExcluded = false;
  CheckSettings checks = defaultCheckSettings();
  std::map<std::string, Severity> severities;
  CompileFlags flags;
  std::optional<Dim3> block;
  std::map<std::string, std::vector<Dim3>> kernelBlocks; ///< By the kernel's name.

  /// A finding that is milder than its check's usual ones, such as a 2-way conflict, is never raised.
  Severity severityOf(const Finding &finding) const;
};

class Configuration {
public:
  explicit Configuration(const Options &options) : options_(options) {}

  /// Fills in what the command line left open and a whole run shares, from the working folder's file or else
  /// that of the first path.
  static llvm::Error completeOptions(Options &options);

  /// A file that cannot be read counts as empty, until `firstError` is asked.
  const Settings &settingsFor(const std::string &file);
  llvm::Error firstError() const;

private:
  struct Loaded {
    ConfigFile file;
    IgnoreRules excludes;
    std::deque<IgnoreRules> sectionPaths;
  };
  const Loaded *load(const std::string &path);
  const Loaded *nearestTo(const std::string &folder);
  const Loaded *ofRun();

  const Options &options_;
  std::map<std::string, Loaded> loaded_;
  std::map<std::string, const Loaded *> nearest_;
  std::map<std::string, Settings> settings_;
  std::string error_;
};

} // namespace cudalint
