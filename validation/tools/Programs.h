// Finds and runs the toolkit's programs, with no shell.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace cudalint {

/// Looks in the toolkit, then on the PATH. Empty when there is none.
std::string findTool(llvm::StringRef name, const std::string &toolkit);

struct ProgramOutput {
  int status = 0;
  std::string text; ///< Standard output and standard error.
};

/// Saves the output in `log`. Fails when the program cannot start, crashes, or is still running after `seconds`.
llvm::Expected<ProgramOutput> runProgram(llvm::ArrayRef<std::string> command, const std::string &log, unsigned seconds);

/// The first line that holds `word`, whatever its case, or else the first line.
std::string firstLineWith(llvm::StringRef text, llvm::StringRef word);

} // namespace cudalint
