// Runs git or Python, and collects what it prints.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

namespace cudalint {

/// The command's first word is looked for on the PATH. The error is the first line of its standard error.
llvm::Expected<std::string> runTool(llvm::ArrayRef<llvm::StringRef> command, llvm::StringRef input = "",
                                    std::optional<llvm::ArrayRef<llvm::StringRef>> environment = std::nullopt);

} // namespace cudalint
