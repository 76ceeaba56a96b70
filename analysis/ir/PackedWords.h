// Finds the 32-bit words that a union with a pointer holds, as a tile of cooperative groups holds its rank.
#pragma once

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace cudalint {

/// If the instruction takes one half out of a pointer that was made of two words, that word. Otherwise null.
/// The simulator would lose it, since it takes a number with high bits set for an unknown one.
llvm::Value *unpackedWord(llvm::Instruction &instruction);

} // namespace cudalint
