// What other threads may be doing while one runs a statement, which decides where a barrier is needed.
#pragma once

#include "rewrite/Effects.h"

namespace cudalint {

enum class Direction : uint8_t { Before, After };

/// Whether code that may run in that direction from the statement, with no barrier between, may race with `effects`.
bool mayMeet(const KernelSyntax &syntax, const clang::Stmt &statement, Direction direction, const Effects &effects);

/// A loop in which a thread may wait for another, so that a new barrier could stop both for ever. Null if there is
/// none.
const clang::Stmt *findWait(const KernelSyntax &syntax);

/// The kernel's own barriers that order no memory once the `removed` variable is gone, given that nothing writes the
/// regions that are `readOnly`.
std::vector<const clang::Stmt *> idleBarriersOf(const KernelSyntax &syntax, const clang::VarDecl &removed,
                                                const Regions &readOnly);

} // namespace cudalint
