// Tells an index that data alone picks from one that keeps each thread to its own part of a buffer.
#pragma once

namespace llvm {
class Instruction;
} // namespace llvm

namespace cudalint {

/// Whether the thread's index bears on the access's address only through what is loaded.
bool isIndexedByDataAlone(const llvm::Instruction &access);

} // namespace cudalint
