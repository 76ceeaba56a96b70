// Gives the calls through pointers in a kernel's PTX a function to call, since random data holds none.
#pragma once

#include <llvm/Support/Error.h>

namespace cudalint {

/// Host code can get a device function's address only from a variable that starts with it. Each call loads its
/// address from the first such variable that fits, and so stays indirect. It fails if no call has one.
llvm::Expected<std::string> withCallees(llvm::StringRef ptx);

} // namespace cudalint
