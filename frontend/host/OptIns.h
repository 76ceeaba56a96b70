// Which kernels the host code may allow more dynamic shared memory than the usual limit.
#pragma once

#include "frontend/host/HostCalls.h"

namespace cudalint {

/// It looks at the whole file and not at one path, since the opt-in is often made once, far from the launch.
class OptIns {
public:
  OptIns(const TranslationUnit &unit, const HostCalls &calls);

  bool mayCover(const clang::FunctionDecl &kernel) const;

private:
  llvm::DenseSet<const clang::FunctionDecl *> named_;      ///< Other than to launch them.
  llvm::DenseSet<const clang::FunctionDecl *> handedOver_; ///< To functions that are not in view.
  size_t written_ = 0;                                     ///< Mentions of the attribute in the user's files.
  llvm::DenseSet<clang::SourceLocation> parsed_;           ///< Those of them in functions that were parsed.
};

} // namespace cudalint
