// Reads the JSON files that cudalint wrote earlier.
#pragma once

#include <llvm/Support/JSON.h>

namespace cudalint {

/// The error names the file. Any other JSON value gives an empty object.
llvm::Expected<llvm::json::Object> readJsonObject(const std::string &path);

} // namespace cudalint
