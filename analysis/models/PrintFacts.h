// Prints what the models made of one simulation.
#pragma once

#include "core/KernelFacts.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// One line for each buffer, access, race, divergent barrier and gap.
void printFacts(const KernelFacts &facts, llvm::raw_ostream &out);

} // namespace cudalint
