// Whether the passes of a loop store to different elements, so that they may run in any order.
#pragma once

#include "rewrite/CountedLoop.h"
#include "rewrite/Effects.h"

namespace cudalint {

/// `shared` are the loops whose passes are to be shared out, the outermost first. `effects` are those of the outermost.
/// It is true only where the form of the indices shows it.
bool storeToOwnElements(const KernelSyntax &syntax, llvm::ArrayRef<CountedLoop> shared, const Effects &effects);

} // namespace cudalint
