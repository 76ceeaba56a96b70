// The flags that PyTorch adds when it builds an extension, for the PyTorch and the Python that a program ran with.
#pragma once

#include "frontend/CompileFlags.h"

#include <set>

namespace cudalint {

bool isPyTorchHeader(llvm::StringRef includedName);
/// Empty unless PyTorch is among `mappedFiles`.
CompileFlags extensionFlagsOf(const std::set<std::string> &mappedFiles);

/// The same for the PyTorch that the `python3` on the PATH would import. Empty if there is none. `log` is a file to
/// write.
CompileFlags installedExtensionFlags(const std::string &log);

} // namespace cudalint
