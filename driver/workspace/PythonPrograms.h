// Finds the programs in Python files and notebooks. The reader in python/ does the work, since only Python's own `ast`
// knows all of its syntax.
#pragma once

#include "driver/workspace/EmbeddedProgram.h"
#include "driver/workspace/SourceFile.h"

namespace cudalint {

struct PythonContents {
  std::vector<EmbeddedProgram> programs;
  std::vector<CellLine> lines;
  std::vector<std::string> imports; ///< The files whose constants it uses.
};

/// A path and a text.
using PythonFile = std::pair<std::string, llvm::StringRef>;

/// One result for each file. Kernels that cannot be read, as without a Python, are in programs with a problem. Imports
/// find the texts of `unsaved` in the place of those on the disk.
std::vector<PythonContents> readPython(llvm::ArrayRef<PythonFile> files, llvm::ArrayRef<PythonFile> unsaved);

} // namespace cudalint
