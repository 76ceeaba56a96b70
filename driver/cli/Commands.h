// The commands.
#pragma once

#include "driver/cli/Options.h"

namespace cudalint {

enum ExitStatus : uint8_t { kClean = 0, kFindings = 1, kFailed = 2 };

llvm::Expected<ExitStatus> lintCommand(Options options);
llvm::Expected<ExitStatus> validateCommand(Options options);
llvm::Expected<ExitStatus> mergeCommand(const Options &options);
ExitStatus serverCommand(const Options &options);
llvm::Expected<ExitStatus> explainCommand(const Options &options);

} // namespace cudalint
