// The end of every command that lints: applies the fixes that were asked for, writes the reports, and gives the status.
#pragma once

#include "driver/cli/Commands.h"
#include "driver/cli/Shards.h"
#include "driver/cli/Workbench.h"
#include "driver/engine/Fixing.h"

namespace cudalint {

/// `lint` gives the report on the bench's sources, first as they are and then after each round of fixes. `shards` is
/// for a run with `--shard`, whose JSON report carries it.
llvm::Expected<ExitStatus> fixAndDeliver(Workbench &bench, Relint lint, const ShardData *shards = nullptr);

} // namespace cudalint
