// Parses a string as a CUDA file, in this process, and fails the test on a parse error.
#pragma once

#include "frontend/LoweredUnit.h"

namespace cudalint::test {

LoweredUnit lower(const std::string &source);

} // namespace cudalint::test
