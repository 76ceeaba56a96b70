#include "core/Assert.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

namespace cudalint {

void failAssertion(const char *condition, const char *file, unsigned line) {
  llvm::errs() << llvm::sys::path::filename(file) << ":" << line << ": assertion failed: " << condition << "\n";
  std::abort();
}

} // namespace cudalint
