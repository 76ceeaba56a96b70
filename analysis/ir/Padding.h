// Tells which reads may copy the padding of a struct along with its members.
#pragma once

#include "analysis/ir/MemoryObjects.h"

namespace cudalint {

/// Padding follows a member and ends at a multiple of the struct's alignment, and the unused bytes of a union end with
/// its element. This gives the size of the aligned pieces that may so end in bytes which nobody is meant to write, or 0
/// if the instruction reads only a member or an element.
unsigned paddedBytesOf(const llvm::Instruction &read, const MemoryObjects &objects);

} // namespace cudalint
