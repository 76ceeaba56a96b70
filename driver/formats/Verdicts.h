// A GPU's verdict as text and as JSON, for every report format.
#pragma once

#include "checks/Finding.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/JSON.h>

namespace cudalint {

/// One line, such as "confirmed: 1.74x (1.73 to 1.75), 334.7 to 192.7 us". It may quote the user's text.
std::string verdictLine(const Validation &validation);
/// The rest, one fact a line: launch, inputs, outputs, resources, counters, and the lines of a spec to complete.
std::vector<std::string> verdictDetails(const Validation &validation);
/// The value of a finding's "validation" member.
llvm::json::Object verdictJson(const Validation &validation);
/// Such as "3 confirmed, 1 no-gain". Empty when no finding has a verdict.
std::string verdictTotals(llvm::ArrayRef<Finding> findings);

} // namespace cudalint
