// Reads what compute-sanitizer reports.
#pragma once

#include "core/CheckInfo.h"
#include "core/SourcePlace.h"

#include <llvm/Support/Error.h>

#include <set>

namespace cudalint {

/// The sanitizer's tool that sees the faults of a check, or null.
const char *sanitizerToolFor(CheckId check);
std::vector<std::string> sanitizerOptions(llvm::StringRef tool);

/// Files have only their names.
struct SanitizerReport {
  unsigned total = 0;
  std::set<SourcePlace> faults;  ///< The lines of the instructions.
  std::set<SourcePlace> callers; ///< Those of the calls that lead to them.

  bool names(const SourcePlace &line) const;
};

/// Fails when the sanitizer did not get to watch the kernel.
llvm::Expected<SanitizerReport> readSanitizerLog(llvm::StringRef log);

} // namespace cudalint
