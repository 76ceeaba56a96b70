// What a statement may read and write, which decides whether a fix may move or share it.
#pragma once

#include "rewrite/Regions.h"

namespace cudalint {

struct MemoryUse {
  /// The object as the statement writes it. Null where a callee does the reading or the writing.
  const clang::Expr *object = nullptr;
  Regions regions;
  bool isWrite = false;
};

/// It errs towards more effects. The statement's own variables, and those of its callees, are left out.
struct Effects {
  std::vector<MemoryUse> uses;
  llvm::SmallSetVector<const clang::VarDecl *, 4> named;
  bool isOpaque = false; ///< It may do anything, as atomics, fences, shuffles, assembly and unknown calls may.
  bool hasBarrier = false;
  bool hasJump = false; ///< A `return`, a `goto`, or a `break` or `continue` out of it.

  Regions written() const;
  bool isPure() const { return written().empty() && !isOpaque && !hasBarrier && !hasJump; }
  /// Whether it uses any memory but local variables and constants.
  bool usesMemory() const;
  void add(const Effects &other);
};

/// Follows calls into the user's functions. `calls` are those that lead to the statement, where only they count.
Effects effectsOf(const KernelSyntax &syntax, const clang::Stmt *statement, CallPath calls = {});

/// Whether their order matters, in one thread.
bool dependOnOrder(const Effects &a, const Effects &b);
/// Whether their order matters when different threads run them.
bool mayRace(const Effects &a, const Effects &b);

} // namespace cudalint
