// The report formats.
#pragma once

#include "driver/Report.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// Compiler-style, in colour if the stream has colours enabled.
void writeText(const Report &report, Sources &sources, llvm::raw_ostream &out);
void writeJson(const Report &report, Sources &sources, llvm::raw_ostream &out);

/// For standard error: the files that failed, the kernels that were not fully analysed, and the totals.
void writeSummary(const Report &report, llvm::raw_ostream &out);

/// Text from the user's files as valid UTF-8 on one line, with control characters made visible.
std::string printable(llvm::StringRef text);
/// The length in bytes of the name, with its subscripts and members, that starts at a column.
size_t lengthOfTermAt(llvm::StringRef line, unsigned column);

} // namespace cudalint
