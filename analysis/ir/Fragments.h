// Makes wmma's loads and stores of fragments ordinary accesses.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cudalint {

/// Handles the toolkit's intrinsics and the calls of the built-in `mma.h`. `kernel` has had its helpers inlined.
void replaceFragmentAccesses(llvm::Function &kernel);

} // namespace cudalint
