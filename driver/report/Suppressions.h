// NOLINT comments, as clang-tidy reads them.
#pragma once

#include "driver/engine/Report.h"
#include "driver/workspace/Configuration.h"

namespace cudalint {

/// The check of the findings that are about comments. It is not in the registry, as it looks at no kernel.
constexpr llvm::StringLiteral kUnusedNolint = "unused-nolint";

/// Removes the findings that a comment covers. Comments that cover none are looked for in the files of `audited`.
void applySuppressions(Report &report, const std::set<std::string> &audited, Configuration &configuration,
                       Sources &sources);

} // namespace cudalint
