// Applies edits to text.
#pragma once

#include "core/Finding.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace cudalint {

/// `text` is that of `file`; edits to other files are passed over. Equal edits count once, and none may overlap.
std::string applyEdits(llvm::StringRef file, llvm::StringRef text, std::vector<Edit> edits);

/// Whether two different edits touch the same bytes, or meet so that their order would matter.
bool overlap(llvm::ArrayRef<Edit> some, llvm::ArrayRef<Edit> others);

} // namespace cudalint
