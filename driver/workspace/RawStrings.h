// Finds the programs that C++ code keeps in raw strings, to compile them at run time.
#pragma once

#include "driver/workspace/EmbeddedProgram.h"

namespace cudalint {

/// `host` must be followed by a null byte.
std::vector<EmbeddedProgram> programsInRawStrings(llvm::StringRef host);

} // namespace cudalint
