// Rewrites inline PTX, and the intrinsics that stand for it, as ordinary IR, so that later stages see plain accesses.
#pragma once

#include "analysis/ptx/Operations.h"

namespace llvm {
class CallBase;
class Module;
} // namespace llvm

namespace cudalint {

/// Replaces each `asm` statement with a call to an equivalent function, in which an instruction that has no lowering
/// is an `asm` statement of its own. A text is left whole if that would gain nothing, or would lose some of its
/// meaning.
void expandInlinePtx(llvm::Module &module);

/// What an `asm` statement that is left may do.
ptx::Role roleOfAssembly(const llvm::CallBase &call);

} // namespace cudalint
