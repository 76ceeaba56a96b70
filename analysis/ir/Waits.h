// Turns a flattened kernel's named barriers, and its loops that poll an mbarrier, into single operations.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class Function;
} // namespace llvm

namespace cudalint {

/// Rewrites the intrinsics for named and cluster barriers, and for groups of copies, as `SyncOp`s.
void replaceSyncIntrinsics(llvm::Function &kernel);

/// A test of an mbarrier that is repeated until it holds becomes a wait. One that is made once fails, as it may, and so
/// orders nothing. `fold` removes the branches that this settles.
void resolvePolling(llvm::Function &kernel, llvm::function_ref<void()> fold);

} // namespace cudalint
