// Makes the descriptors of wgmma's operands computable. The simulator knows 48 bits of a value, and they need all 64.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cudalint {

/// Computes each half of a descriptor from the halves of its parts. `kernel` has had its helpers inlined.
void splitDescriptors(llvm::Function &kernel);

} // namespace cudalint
