// What to lint and how: all that the engine is told beside the files themselves.
#pragma once

#include "core/Launch.h"
#include "frontend/CompileFlags.h"

namespace cudalint {

struct LintSettings {
  std::vector<std::string> paths; ///< Files and folders. With none, the working folder.
  std::string configFile;         ///< Used in place of each file's nearest one. "none" means no configuration.
  std::string database;           ///< compile_commands.json or its folder. With none, each project's own is looked for.
  std::vector<ObservedLaunch> observedLaunches;
  bool findsAllErrors = false;    ///< For `Report::health`, run the checks for errors even where they are off.
  bool listsAlternatives = false; ///< Check several layouts for each buffer, and not only the first that will do.

  // These are applied over the configuration.
  std::string checks; ///< A list for `selectChecks`.
  CompileFlags flags;
  std::optional<Dim3> block;

  std::vector<std::string> pathsOrDefault() const { return paths.empty() ? std::vector<std::string>{"."} : paths; }
};

} // namespace cudalint
