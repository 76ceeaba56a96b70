// The settings for each file: those of the nearest .cudalint.yaml, and over them the `LintSettings`.
#pragma once

#include "driver/workspace/ConfigFile.h"
#include "driver/workspace/IgnoreRules.h"
#include "driver/workspace/LintSettings.h"

namespace cudalint {

struct Settings {
  bool isExcluded = false;
  CheckSettings checks = defaultCheckSettings();
  std::map<CheckId, Severity> severities;
  CompileFlags flags;
  std::optional<Dim3> block;
  std::map<std::string, StatedLaunches> kernels; ///< By the kernel's name.

  /// A finding that is milder than its check's usual ones, such as a 2-way conflict, is never raised.
  Severity severityOf(const Finding &finding) const;
};

class Configuration {
public:
  Configuration(const LintSettings &given, Sources &sources) : given_(given), sources_(sources) {}

  /// The file with the keys that are about a whole run: the working folder's, or else that of the first path. May be
  /// null.
  const ConfigFile *fileOfRun();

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

  const LintSettings &given_;
  Sources &sources_;
  std::map<std::string, Loaded> loaded_;
  std::map<std::string, const Loaded *> nearest_;
  std::map<std::string, Settings> settings_;
  std::string error_;
};

} // namespace cudalint
