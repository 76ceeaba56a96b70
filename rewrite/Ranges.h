// The values that an integer expression may have, going by the source.
#pragma once

#include "core/Launch.h"
#include "rewrite/KernelSyntax.h"

namespace cudalint {

struct Range {
  int64_t least = 0, most = 0;

  bool isWithin(int64_t low, int64_t high) const { return low <= least && most <= high; }
};

/// Its value, if that is the same in every build that the source shows.
std::optional<int64_t> constantOf(const KernelSyntax &syntax, const clang::Expr &expression);

/// For the threads whose index is below `threads` on each axis.
Range rangeOf(const KernelSyntax &syntax, const clang::Expr &expression,
              Dim3 threads = {kMaxBlockThreads, kMaxBlockThreads, kMaxBlockThreads});

/// A number that divides it whatever the values of its macros, template arguments and run-time inputs.
uint64_t divisorOf(const KernelSyntax &syntax, const clang::Expr &expression);

} // namespace cudalint
