// Finds the names that a kernel gives to the parts of its dynamic shared memory, as in `float *keys = shared + rows`.
#pragma once

#include "frontend/DeviceClosure.h"

namespace cudalint {

/// For `KernelSource::carvedNames`.
std::map<SourcePlace, std::string> carvedNamesOf(const TranslationUnit &unit, const Closure &closure);

} // namespace cudalint
