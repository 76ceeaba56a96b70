// Finds the place in the user's source that an instruction comes from.
#pragma once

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

} // namespace cudalint
