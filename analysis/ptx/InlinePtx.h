// Rewrites the inline PTX and intrinsics that touch memory as ordinary IR, so that later stages see plain accesses.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace cudalint {

/// Replaces each assembly statement that is wholly understood with a call to an equivalent function. Others are left
/// as they are, and count as opaque.
void expandInlinePtx(llvm::Module &module);

} // namespace cudalint
