// The one pointer through which a kernel uses a shared buffer that it casts, or gets from `SharedMemory<T>`.
#pragma once

#include "rewrite/KernelSyntax.h"

namespace cudalint {

/// The local pointer that the buffer's only use initialises, if nothing changes it. Otherwise the buffer itself.
const clang::VarDecl &viewOf(const KernelSyntax &syntax, const clang::VarDecl &buffer);

} // namespace cudalint
