// Finds the programs in Python files and notebooks. The reader in python/ does the work, since only Python's own `ast`
// knows all of its syntax.
#pragma once

#include "driver/workspace/EmbeddedProgram.h"
#include "driver/workspace/SourceFile.h"

namespace cudalint {

struct PythonContents {
  std::vector<EmbeddedProgram> programs;
  std::vector<CellLine> lines;
};

/// One result for each path and text. Kernels that cannot be read, as without a Python, are in programs with a problem.
std::vector<PythonContents> readPython(llvm::ArrayRef<std::pair<std::string, llvm::StringRef>> files);

} // namespace cudalint
