// Reads what compute-sanitizer reports.
#pragma once

#include "core/CheckInfo.h"
#include "core/SourcePlace.h"

#include <llvm/Support/Error.h>

namespace cudalint {

/// The sanitizer's tool that sees the faults of a check, or null.
const char *sanitizerToolFor(CheckId check);
std::vector<std::string> sanitizerOptions(llvm::StringRef tool);

struct SanitizerReport {
  unsigned total = 0;
  bool namesLine = false;
};

/// Fails when the sanitizer did not get to watch the kernel.
llvm::Expected<SanitizerReport> readSanitizerLog(llvm::StringRef log, const SourcePlace &line);

} // namespace cudalint
