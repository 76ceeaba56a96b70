// One run from its options to its report: configure, lint, leave out what the team has accepted, and validate.
#pragma once

#include "driver/cli/Shards.h"
#include "driver/report/Baseline.h"
#include "driver/validate/Validator.h"
#include "driver/workspace/Revision.h"

namespace cudalint {

class Session {
public:
  explicit Session(Options options) : options_(std::move(options)), configuration_(options_) {}
  Session(const Session &) = delete;
  Session &operator=(const Session &) = delete;

  /// Reads all that the options name, so that a mistake in them shows before the long part.
  llvm::Error open();
  /// The report on `sources()` as they now are.
  llvm::Expected<Report> lint();

  /// For `merge`, they are those of the shards.
  const Options &options() const { return options_; }
  Sources &sources() { return sources_; }
  /// Null unless this run is a shard.
  llvm::json::Value shardJson() const;

private:
  llvm::Error adoptShards();
  std::vector<UnitResult> run(llvm::ArrayRef<UnitJob> jobs, Sources &sources);
  Report lintShare(Plan &plan);
  void applySettings(Report &report, const Plan &plan, Sources &sources);
  llvm::Error hideKnownFindings(Report &report);
  llvm::Expected<Report> analyse();
  llvm::Error readLaunches();
  llvm::Error observe(const Report &report);
  llvm::Error validate(Report &report);

  Options options_;
  Configuration configuration_;
  Environment environment_;
  Sources sources_;
  std::optional<Baseline> baseline_;
  std::optional<Revision> revision_;
  std::unique_ptr<Validator> validator_;
  bool hasObserved_ = false;
  ShardData shards_;
  std::map<std::string, UnitResult> results_;
};

} // namespace cudalint
