// Finds the accesses of a source line in the PTX that nvcc has made, and changes them and nothing else.
#pragma once

#include "validation/PtxChange.h"

#include <llvm/Support/Error.h>

namespace cudalint {

/// Such a version may use this many bytes past the shared memory of the original.
constexpr unsigned kSpareSharedBytes = 128;

/// `ptx` has line information. It fails if no instruction on those lines can be changed.
llvm::Expected<std::string> changedPtx(llvm::StringRef ptx, const PtxChange &change);
/// The lines that a tool gives for those accesses, which lie in a library if it was inlined. Files have only their
/// names.
std::set<SourcePlace> innermostLinesAt(llvm::StringRef ptx, const SourcePlace &line);

} // namespace cudalint
