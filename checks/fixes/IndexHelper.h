// The small function that a fix adds to the source, to give each index of a buffer its new place.
#pragma once

#include "checks/fixes/LayoutSafety.h"

namespace cudalint {

class IndexHelper {
public:
  /// Adds the function to the edits. `verb` starts its name, and `formula` is in terms of `parameters`.
  IndexHelper(const LayoutSafety &buffer, llvm::StringRef verb, llvm::StringRef parameters, llvm::StringRef formula,
              EditList &edits);

  /// Passes the index through the function, after the text of any earlier arguments.
  void wrap(const clang::Expr &index, const std::string &earlier = "");

private:
  EditList &edits_;
  std::string name_;
};

/// "i + i / 32" and the like.
std::string paddingFormula(uint64_t period, int64_t padding);

} // namespace cudalint
