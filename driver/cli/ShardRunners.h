// The runners through which a shard keeps its results, and `merge` puts them in the place of parses.
#pragma once

#include "driver/cli/Shards.h"
#include "driver/engine/WorkerRunner.h"

namespace cudalint {

/// Does one shard's share of the files. It keeps only the results of the first pass: the second uses launches from
/// every file, and this shard has not seen them all.
class ShareRunner : public JobRunner {
public:
  ShareRunner(JobRunner &runner, ShardData &data, Shard shard) : runner_(runner), data_(data), shard_(shard) {}

  llvm::Error review(Plan &plan, Sources &sources) override;
  std::vector<UnitResult> run(llvm::ArrayRef<UnitJob> jobs, Sources &sources) override;

private:
  JobRunner &runner_;
  ShardData &data_;
  Shard shard_;
  bool isFirstPass_ = true;
};

/// Does the files that a `ShareRunner` did, whatever their sizes in an earlier revision would have made the share.
class SameShareRunner : public JobRunner {
public:
  SameShareRunner(JobRunner &runner, const ShardData &data) : runner_(runner), data_(data) {}

  llvm::Error review(Plan &plan, Sources &sources) override;
  std::vector<UnitResult> run(llvm::ArrayRef<UnitJob> jobs, Sources &sources) override {
    return runner_.run(jobs, sources);
  }

private:
  JobRunner &runner_;
  const ShardData &data_;
};

/// Does every file. It notes which sources they were and, with `keepsResults`, the results of both passes.
class WholeRunRecorder : public JobRunner {
public:
  WholeRunRecorder(JobRunner &runner, ShardData &data, bool keepsResults)
      : runner_(runner), data_(data), keepsResults_(keepsResults) {}

  llvm::Error review(Plan &plan, Sources &sources) override { return data_.agreeOn(plan, sources); }
  std::vector<UnitResult> run(llvm::ArrayRef<UnitJob> jobs, Sources &sources) override;

private:
  JobRunner &runner_;
  ShardData &data_;
  bool keepsResults_;
};

/// Parses only the files for which no shard has a result.
class MergeRunner : public JobRunner {
public:
  MergeRunner(WorkerRunner &workers, ShardData &data) : workers_(workers), data_(data) {}

  llvm::Error review(Plan &plan, Sources &sources) override { return data_.agreeOn(plan, sources); }
  std::vector<UnitResult> run(llvm::ArrayRef<UnitJob> jobs, Sources &sources) override;

private:
  WorkerRunner &workers_;
  ShardData &data_;
};

} // namespace cudalint
