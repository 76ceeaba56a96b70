// A GPU's verdict as text and as JSON, for every report format.
#pragma once

#include "core/Finding.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/JSON.h>

namespace cudalint {

/// Three digits and a unit, such as "41.2 ms".
std::string durationText(double microseconds);
/// What the finding's fix saves in a run of the user's program; 0 where that was not measured.
double savedMicrosecondsOf(const Finding &finding);

/// Such as "saves 41.2 ms of the program's 310 ms of GPU time". Empty where the time does not change.
std::string savingOf(const Validation &validation);
/// One line, such as "confirmed: 1.74x (1.73 to 1.75), 334.7 to 192.7 us". It may quote the user's text.
std::string verdictLine(const Validation &validation);
/// The rest, one fact a line: launch, inputs, outputs, resources, counters, and the lines of a spec to complete.
std::vector<std::string> verdictDetails(const Validation &validation);
/// The value of a finding's "validation" member.
llvm::json::Object verdictJson(const Validation &validation);
/// Such as "3 confirmed, 1 no-gain". Empty when no finding has a verdict.
std::string verdictTotals(llvm::ArrayRef<Finding> findings);

} // namespace cudalint
