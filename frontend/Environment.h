// Where cudalint's own headers, the CUDA toolkit and the cache are on this machine.
#pragma once

#include "core/Paths.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace cudalint {

struct Environment {
  std::string resources; ///< Holds Clang's headers in `include`, and cudalint's in `headers`.
  std::string toolkit;   ///< Empty when the built-in headers are used.
  std::string toolkitHeaders;
  std::string cache; ///< Empty when the user has no cache folder.
  bool usesPreambles = true;
  std::string buildId; ///< Differs between any two builds of cudalint, toolkits or values of `CPATH` and its like.
};

/// `cudaPath` is a toolkit's folder, "none", or empty to search the usual places.
llvm::Expected<Environment> findEnvironment(llvm::StringRef cudaPath);

/// Changes when the file is rewritten.
std::string stampOf(const llvm::Twine &path);

} // namespace cudalint
