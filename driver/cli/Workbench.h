// What every command that lints needs: its options completed from the configuration, the sources, the engine's runner,
// and the findings that the team has accepted.
#pragma once

#include "driver/cli/Options.h"
#include "driver/engine/Lint.h"
#include "driver/engine/WorkerRunner.h"
#include "driver/report/Baseline.h"
#include "driver/workspace/Revision.h"

namespace cudalint {

class Workbench {
public:
  explicit Workbench(Options given);
  Workbench(const Workbench &) = delete;
  Workbench &operator=(const Workbench &) = delete;

  /// Reads all that the options name, so that a mistake in them shows before the long part.
  llvm::Error open();

  /// The workers or, with `--dump`, this process.
  JobRunner &runner() { return options.dump.stages.empty() ? static_cast<JobRunner &>(workers) : dumping_; }
  /// The report on `sources` as they now are, less what comments, the baseline and `--since` hide. The sources of the
  /// revision that `--since` names go to `earlier`.
  llvm::Expected<Report> lint(JobRunner &present, JobRunner &earlier);
  llvm::Expected<Report> lint() { return lint(runner(), workers); }

  Options options;
  Environment environment;
  Sources sources;
  WorkerRunner workers;

private:
  llvm::Error completeOptions();
  llvm::Error readStandardInput();
  llvm::Error readLaunches();
  llvm::Expected<Report> lintWithComments(Sources &texts, JobRunner &jobs) const;

  Dumper dumper_;
  InProcessRunner dumping_;
  std::optional<Baseline> baseline_;
  std::optional<Revision> revision_;
};

} // namespace cudalint
