// Puts a parse error into words, with the missing header or macro that is its likely cause.
#pragma once

#include "frontend/ParseInput.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

struct MissingInclude {
  std::string name;
  std::string includer; ///< Empty for a library.
};

/// Those of the headers that were missed before the error which might have declared its `missingName`, going by their
/// names or else by the file that includes them.
std::vector<std::string> headersToBlame(const ParseError &error, llvm::ArrayRef<MissingInclude> missed);

/// One phrase, and after a semicolon what the user can do, if anything. Lines outside `fromFile` name their file.
std::string describeError(const ParseError &error, const std::string &fromFile);

} // namespace cudalint
