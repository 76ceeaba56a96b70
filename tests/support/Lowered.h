// Parses a string as a CUDA file, in this process, and fails the test on a parse error.
#pragma once

#include "frontend/Environment.h"
#include "frontend/LoweredUnit.h"

namespace cudalint::test {

/// The built-in headers, and the cache of the tests.
Environment testEnvironment();

LoweredUnit lower(const std::string &source);

} // namespace cudalint::test
