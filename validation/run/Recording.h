// What the observer saw in all the processes of one run of the user's program.
#pragma once

#include "core/Launch.h"
#include "observer/Protocol.h"

#include <llvm/ADT/StringRef.h>

#include <map>
#include <optional>
#include <set>

namespace cudalint {

/// The state before one launch.
struct Snapshot {
  observer::Parameters parameters;
  std::string file;
  std::vector<observer::Region> regions;
};

/// The launches of one kernel with one shape.
struct LaunchGroup {
  observer::Shape shape;
  uint64_t calls = 0, callsInGraphs = 0;
  double microseconds = 0;
  std::vector<observer::Parameters> arguments; ///< Of its first few launches.
  std::optional<Snapshot> snapshot;
  std::optional<Dim3> cluster;
  std::string refusal; ///< Why an attempt at a snapshot failed.
};

using LaunchGroups = std::vector<const LaunchGroup *>;

struct Recording {
  std::map<observer::Shape, LaunchGroup> groups;
  uint64_t calls = 0; ///< Of all kernels, those of libraries too.
  double microseconds = 0;
  std::vector<std::string> cubins;
  std::set<std::string> mappedFiles; ///< The programs and libraries of the processes that launched the user's kernels.
  bool usedCuda = false;
  std::string problem;

  static Recording read(const std::string &folder);
  /// A last line that is cut short, as a killed process may leave, is ignored.
  void addLog(llvm::StringRef text, const std::string &folder);

  std::vector<std::string> symbols() const;
  /// Those that took the most time come first.
  LaunchGroups groupsOf(const std::set<std::string> &symbols) const;
};

double microsecondsOf(const LaunchGroups &groups);
uint64_t callsOf(const LaunchGroups &groups);

} // namespace cudalint
