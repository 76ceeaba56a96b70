// Tells in which functions a finding may be placed: those that the kernel's author can change, and that choose an
// address or a thread themselves.
#pragma once

#include "frontend/DeviceClosure.h"

#include <set>

namespace cudalint {

class HelperSorter {
public:
  explicit HelperSorter(const TranslationUnit &unit) : unit_(unit) {}

  /// For `KernelSource::passedHelpers`. The kernel may be of another unit than the closure.
  std::set<SourcePlace> passedHelpersOf(const Closure &closure, const clang::FunctionDecl &kernel,
                                        const std::string &kernelFile);

private:
  struct Helper {
    SourcePlace line;
    bool choosesAccess = false; ///< It has a loop, a shared variable, or a condition or index of its own.
    bool ownsSharing = false;   ///< It has a shared variable or a barrier.
  };
  const Helper &helperOf(const clang::FunctionDecl &function);
  bool isVendored(const std::string &file, const std::string &kernelFile);

  const TranslationUnit &unit_;
  std::map<const clang::FunctionDecl *, Helper> helpers_;
  std::map<std::pair<std::string, std::string>, bool> vendored_;
};

} // namespace cudalint
