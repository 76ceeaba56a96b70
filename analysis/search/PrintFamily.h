// Prints a launch's formulas and conditions, for `--dump=launches`.
#pragma once

#include "core/LaunchFamily.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

void printFamily(const LaunchFamily &family, llvm::raw_ostream &out);

} // namespace cudalint
