// Replaces the calls whose meaning plainer IR can say, while a kernel is flattened.
#pragma once

namespace llvm {
class Function;
class Instruction;
class Module;
class Value;
} // namespace llvm

namespace cudalint {

/// The toolkit builds the barrier of a tile of several warps from atomics on reserved memory. This makes it one call.
void replaceTileBarriers(llvm::Module &module);

/// Makes the intrinsics behind `atomicAdd_block` and its kin plain atomics. Within one block all scopes are alike.
void replaceScopedAtomics(llvm::Module &module);

/// The result of a call that only passes on a hint's operand, or tests the address space of a known object. Otherwise
/// null.
llvm::Value *foldCall(const llvm::Instruction &instruction);

/// Makes PTX's `exit` a return. `kernel` has had its helpers inlined.
void turnExitsIntoReturns(llvm::Function &kernel);

} // namespace cudalint
