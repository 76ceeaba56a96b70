// Builds one version of a file into a cubin, from a private copy of the user's sources.
#pragma once

#include "core/Edit.h"
#include "frontend/CompileFlags.h"

#include <llvm/Support/Error.h>

#include <map>
#include <set>

namespace cudalint {

/// Every cubin has this kernel, which does nothing.
constexpr const char *kEmptyKernel = "cudalint_empty";

struct BuildRequest {
  std::string unit;
  CompileFlags flags;
  std::map<std::string, std::string> files; ///< The text of the unit and of the user's headers, by real path.
  std::set<std::string> edited;             ///< The build fails unless it reads these from `files`.
  std::string prelude;                      ///< Code to put before the unit.
  std::string referencedKernel;             ///< The symbol of a kernel to emit though nothing launches it.

  BuildRequest withEdits(const std::vector<Edit> &edits) const;
  /// Equal for requests that give the same cubin.
  std::string key() const;
};

struct Nvcc {
  std::string program;
  std::string architecture; ///< The GPU's. When empty, each file's own.
  unsigned seconds = 0;

  /// Writes `cubinIn(folder)`. The error is the compiler's first, with the user's own path.
  llvm::Error build(const BuildRequest &request, const std::string &folder) const;
};

inline std::string cubinIn(const std::string &folder) { return folder + "/kernels.cubin"; }

} // namespace cudalint
