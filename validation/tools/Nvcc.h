// Builds one version of a file into a cubin, from a private copy of the user's sources.
#pragma once

#include "core/Edit.h"
#include "frontend/ParseInput.h"
#include "validation/PtxChange.h"

#include <llvm/Support/Error.h>

#include <map>
#include <set>

namespace cudalint {

/// Every cubin has these kernels. One does nothing. The other takes a word and a count, and stores the word to that
/// many words of its dynamic shared memory.
constexpr const char *kEmptyKernel = "cudalint_empty", *kPoisonKernel = "cudalint_poison";

struct BuildRequest {
  std::string unit;
  CompileFlags flags;
  std::map<std::string, std::string> files; ///< The text of the unit and of the user's headers, by real path.
  std::set<std::string> edited;             ///< The build fails unless it reads these from `files`.
  std::string prelude;                      ///< Code to put before the unit.
  std::string referencedKernel;             ///< The symbol of a kernel to emit though nothing launches it.
  std::string postlude;                     ///< Code to put after it.
  std::vector<LinkedFile> linked;           ///< The files that define device functions which it calls.
  std::set<std::string> kernels;            ///< The names of those that must link, if others cannot.
  std::optional<PtxChange> change;          ///< It changes the PTX of the same request without this.
  std::map<SourcePlace, SourcePlace> lines; ///< For the line of each finding, where it is after the edits.
  bool isUnoptimised = false;               ///< So that each access of the source stays an instruction of its own.
  bool needsCallees = false;                ///< For the calls through pointers.

  BuildRequest withEdits(const std::vector<Edit> &edits) const;
  /// Equal for requests that give the same cubin.
  std::string key() const;
};

struct Nvcc {
  std::string program;
  std::string architecture; ///< The GPU's. When empty, each file's own.
  unsigned seconds = 0;

  /// Writes `cubinIn(parent + "/" + request.key())`. One with a change needs the same request without it to have been
  /// built. The error is the compiler's first, with the user's own path and with advice.
  llvm::Error build(const BuildRequest &request, const std::string &parent) const;
};

inline std::string cubinIn(const std::string &folder) { return folder + "/kernels.cubin"; }

} // namespace cudalint
