// Finds the accesses of a source line in the PTX that nvcc has made, and changes them and nothing else.
#pragma once

#include "validation/PtxChange.h"

#include <llvm/Support/Error.h>

namespace cudalint {

/// Such a version may use this many bytes past the shared memory of the original.
constexpr unsigned kSpareSharedBytes = 128;
/// The 64-bit variable to which a paused access adds what global memory holds at its address.
constexpr const char *kSumOfValuesMet = "cudalint_met";

/// `ptx` has line information. It fails if no instruction on those lines can be changed.
llvm::Expected<std::string> changedPtx(llvm::StringRef ptx, const PtxChange &change);
/// Tools name the innermost line of an inlined access, which may be a library's or a helper's. With this, they name
/// the innermost that is one of `lines`.
std::string attributedTo(llvm::StringRef ptx, llvm::ArrayRef<SourcePlace> lines);

} // namespace cudalint
