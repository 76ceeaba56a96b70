// NOLINT comments, as clang-tidy reads them.
#pragma once

#include "driver/engine/Report.h"

namespace cudalint {

/// Removes the findings that a comment on any line of their call chain covers, and leaves one for each `key`. With
/// `reportsUnused`, a comment that covers none is a finding.
void applySuppressions(Report &report, Sources &sources, bool reportsUnused);

} // namespace cudalint
