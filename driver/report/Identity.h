// Names files and findings in ways that hold on another machine, and after lines have moved.
#pragma once

#include "core/Finding.h"
#include "driver/workspace/Sources.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

/// Relative to the repository's root or, outside a repository, to the working folder. Failing both, absolute.
std::string repositoryPath(llvm::StringRef path);

/// Stray bytes become U+FFFD, since JSON can hold nothing else.
std::string validUtf8(llvm::StringRef text);
std::string withoutSpaces(llvm::StringRef text);

/// The kernel whose definition holds the line, or null.
const WrittenKernel *kernelAround(const SourcePlace &place, Sources &sources);

/// Baselines and code hosts store these, so the way that they are made must not change.
struct Identity {
  std::string file;
  std::string check;
  std::string kernel;
  std::string code; ///< The line, less its spaces and comments.

  auto operator<=>(const Identity &) const = default;
};

/// Its kernel is the one whose definition holds the line, and is empty elsewhere.
Identity identityAt(const SourcePlace &place, CheckId check, Sources &sources);

/// Gives each identity a hash of its own. Equal ones are told apart by their order.
class Fingerprints {
public:
  std::string next(const Identity &identity);

private:
  std::map<Identity, unsigned> seen_;
};

std::vector<std::string> fingerprintsOf(llvm::ArrayRef<Finding> findings, Sources &sources);

} // namespace cudalint
