// Reads back a verdict from a JSON report, so that the verdicts of several shards can be merged.
#pragma once

#include "core/Validation.h"

#include <llvm/Support/JSON.h>

namespace cudalint {

/// The inverse of `verdictJson`.
Validation readVerdict(const llvm::json::Object &object);

} // namespace cudalint
