// What a file's tokens say before any preprocessing: its includes, and every kernel that its author wrote.
#pragma once

#include "core/Launch.h"

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace cudalint {

struct WrittenKernel {
  std::string name;
  unsigned line = 0;      ///< Of the name.
  unsigned firstLine = 0; ///< Of `__global__`.
  unsigned lastLine = 0;
  StatedLaunches stated; ///< By `// cudalint: block(32, 8)` and `values(n = 64)` comments before or inside it.
};

struct WrittenInclude {
  std::string name;
  bool isQuoted = false;
};

struct SourceScan {
  std::vector<WrittenInclude> includes; ///< In all preprocessor branches.
  std::vector<WrittenKernel> kernels;   ///< Definitions, likewise, but not those in macros.
  bool mentionsKernels = false;         ///< `__global__` appears at all, if only in a macro.
  bool mentionsLaunches = false;
  std::vector<std::pair<unsigned, std::string>> badComments; ///< Their lines, and what to write instead.
};

/// `text` must be followed by a null byte, as a `MemoryBuffer` and a `std::string` are.
SourceScan scanSource(llvm::StringRef text);

/// Whether the name comes with parameters and a body. For any operator, the name is "operator". `text` is as above.
bool mayDefineFunction(llvm::StringRef text, llvm::StringRef name);

/// Reads a whole number, "true" or "false".
bool parseStatedValue(llvm::StringRef text, int64_t &value);

/// Reads "256", "32,8" or "8, 8, 4" as the shape of a block.
std::optional<Dim3> parseBlockShape(llvm::StringRef text);

} // namespace cudalint
