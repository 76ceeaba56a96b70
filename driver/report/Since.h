// Tells which findings and gaps the changes since an earlier commit answer for.
#pragma once

#include "driver/engine/Report.h"
#include "driver/workspace/Revision.h"

namespace cudalint {

using LintSources = llvm::function_ref<llvm::Expected<Report>(Sources &)>;

/// Sets `isChanged` in each kernel. Returns for each finding whether it is old: its kernel's text is the same, and the
/// earlier sources had the finding too. A constant, a helper or a launch may change a kernel from afar, so
/// `lintEarlier` is asked about those sources.
llvm::Expected<std::vector<bool>> compareWithRevision(Report &report, Sources &sources, Revision &revision,
                                                      LintSources lintEarlier);

} // namespace cudalint
