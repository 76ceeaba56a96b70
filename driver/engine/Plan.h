// Decides which files to parse for the paths given, and with which flags.
#pragma once

#include "driver/engine/UnitJob.h"
#include "driver/workspace/Configuration.h"
#include "driver/workspace/Project.h"
#include "frontend/CompileDatabase.h"

namespace cudalint {

/// A header that is named by itself is analysed through at most this many of the files that include it.
constexpr size_t kMostIncluders = 8;
/// A device function that more files than this seem to define is not looked for in any.
constexpr size_t kMostDefiners = 8;

struct Problem {
  std::string file;
  std::string reason;
};

/// Where a run looked for kernels.
struct Search {
  std::vector<std::string> paths;
  size_t files = 0, excludedFiles = 0;
  bool hasLeftOut = false;   ///< Hidden, build or ignored files or folders.
  std::string whyNotTracked; ///< As in `FoundSources`.
};

class Plan {
public:
  static llvm::Expected<Plan> make(const LintSettings &settings, Configuration &configuration, Sources &sources);

  /// The job that parses `file`, which lies in or is included from the paths given.
  UnitJob jobFor(const std::string &file);
  /// Makes the job again if the parser read files of the project that it did not foresee, such as one that a macro
  /// names. Returns whether it did.
  bool addParsedFiles(UnitJob &job, const std::set<std::string> &parsed);
  /// Whether a compiled file of the project includes the header, and is not among the jobs.
  bool hasUnparsedIncluder(const std::string &header);
  /// Links to the job the project's files that may define device functions of these names. Returns whether any is new.
  bool linkDefinitions(UnitJob &job, const std::set<std::string> &names);
  /// Whether another file of the project may use this variable of the host.
  bool isNamedElsewhere(const std::string &variable, const std::string &host);
  bool isExcluded(const std::string &file) const { return configuration_.settingsFor(file).isExcluded; }

  std::vector<UnitJob> jobs;
  std::set<std::string> given;    ///< The source files in the paths given, which fixes may edit.
  std::set<std::string> reported; ///< Those, and the project's headers that they include.
  std::set<std::string> hosts;    ///< The files with programs inside them, which are among those given.
  std::vector<Problem> problems;
  Search search;

private:
  struct Tree {
    Project project;
    CompileDatabase database;
  };

  Plan(const LintSettings &settings, Configuration &configuration, Sources &sources)
      : settings_(settings), configuration_(configuration), sources_(sources) {}
  llvm::Error addPath(const std::string &path);
  void addEmbeddedPrograms();
  Tree &treeOf(const std::string &file);
  bool isCompiled(const std::string &file);
  CompileFlags flagsFor(const std::string &file);
  /// With the folders in which the search of the project found its headers.
  CompileFlags flagsToParse(const std::string &file);
  Project::Includes &includesOf(const std::string &file);
  std::vector<std::string> includersOf(const std::string &header);
  std::set<std::string> chooseUnits();
  std::set<std::string> definersOf(const std::string &name, const UnitJob &caller);
  void addFile(const std::string &file, UnitJob &job);

  const LintSettings &settings_;
  Configuration &configuration_;
  Sources &sources_;
  std::map<std::string, Tree> trees_;
  std::map<std::string, Project::Includes> includes_;
  std::map<std::pair<std::string, std::string>, std::set<std::string>> definers_; ///< By root and function.
  std::set<std::string> named_;                                                   ///< Files that were given one by one.
};

} // namespace cudalint
