// Finds what the user's source calls an instruction's place, and an object in memory.
#pragma once

#include "analysis/ir/MemoryObjects.h"
#include "core/KernelSource.h"

namespace llvm {
class DILocation;
class Instruction;
} // namespace llvm

namespace cudalint {

/// False for null, and for a location in a library.
bool isInUserFile(const llvm::DILocation *location, const KernelSource &source);

/// The kernel's own place, for an instruction that has no location in the user's files.
InlinedPlace placeOf(const llvm::Instruction &instruction, const KernelSource &source);

/// Whether the instruction belongs to CUB or Thrust, which lay out their own storage, wherever their headers are.
bool isInCollectives(const llvm::Instruction &instruction);

/// That of a parameter or of a variable outside the threads. Empty for any other object.
std::string nameOf(const MemoryObject &object, const KernelSource &source);

} // namespace cudalint
