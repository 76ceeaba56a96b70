// Which values are the same in all threads of a block, and which statements they all reach, in any launch.
#pragma once

#include "rewrite/KernelSyntax.h"

namespace cudalint {

/// What a value may depend on. Threads that read one address are taken to get one value, since anything else is a race.
struct Variation {
  /// A bit for each component of `threadIdx`, and a fourth for all else that may tell threads apart.
  static constexpr unsigned kAllAxes = 7, kAnything = 15;

  unsigned byThread = 0;
  bool byLaunch = false; ///< It depends on an argument, on memory or on the block's index.

  bool isUniform() const { return byThread == 0; }
};

/// Of all the values in the statement, and of all that they are computed from.
Variation variationOf(const KernelSyntax &syntax, const clang::Stmt *statement);
/// Of the conditions that decide how often a thread runs the statement in one call of its function, if the thread has
/// not returned.
Variation variationOfGuards(const KernelSyntax &syntax, const clang::Stmt &statement);
/// Whether all threads of the block run the statement equally often, through every call that leads to it.
bool isReachedTogether(const KernelSyntax &syntax, const clang::Stmt &statement);

} // namespace cudalint
