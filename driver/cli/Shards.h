// Spreads one run over several machines, and gathers it again.
//
// Files share kernels and launches, so partial reports cannot simply be added up. Each shard stores the results of the
// files that it parsed, and `merge` runs the shards' command again with those results in place of the parses.
#pragma once

#include "driver/cli/Options.h"
#include "driver/engine/Report.h"

#include <llvm/Support/JSON.h>

namespace cudalint {

/// Leaves in the plan the jobs that `keeps` takes, and the files that they reach.
void keepJobs(Plan &plan, llvm::function_ref<bool(const UnitJob &)> keeps);
/// The same for the jobs of one shard. Shards get about the same amount of text.
void keepShareOfJobs(Plan &plan, Shard shard, Sources &sources);

/// Leaves in a whole run's report the kernels that the shard validates, and their findings.
void keepShareOfKernels(Report &report, Shard shard);

class ShardData {
public:
  /// Reads the JSON reports of all the shards of one run.
  static llvm::Expected<ShardData> gather(llvm::ArrayRef<std::string> files);

  /// Notes the sources and settings of the plan or, once gathered, checks that they are those of the shards.
  llvm::Error agreeOn(const Plan &plan, Sources &sources);
  void add(const UnitJob &job, const UnitResult &result);
  const UnitResult *resultOf(const UnitJob &job) const;
  /// Gives the findings the verdicts that the shards measured.
  void restoreVerdicts(Report &report) const;

  /// The "shard" member of a JSON report.
  llvm::json::Object toJson(const Options &options) const;

  std::vector<std::string> arguments; ///< The first shard's command line.

private:
  llvm::Error read(const llvm::json::Object &report, const llvm::json::Object &shard);

  std::string inputs_;
  std::map<std::string, UnitResult> results_;
  std::map<std::tuple<std::string, int64_t, std::string, std::string, std::string>, Validation> verdicts_;
};

} // namespace cudalint
