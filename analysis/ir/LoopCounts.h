// What the IR alone says about how often each loop runs.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

namespace cudalint {

struct LoopCount {
  unsigned passes = 0;                   ///< Where that is a constant. Otherwise 0.
  const llvm::Argument *bound = nullptr; ///< The parameter that it counts up to, if it is the only input of the count.
  const llvm::Loop *counter = nullptr;   ///< The outer loop whose counter sets the count, as in a triangular nest.
  bool runsToLoadedLength = false;       ///< It ends at a number that was loaded before it.
};

using LoopCounts = llvm::DenseMap<const llvm::Loop *, LoopCount>;
LoopCounts countLoops(llvm::Function &kernel, llvm::DominatorTree &dominators, llvm::LoopInfo &loops);

} // namespace cudalint
