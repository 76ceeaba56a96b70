// Which values and branches can differ between the threads of a block, in any launch and for any data.
#pragma once

#include "analysis/ir/Slice.h"

namespace cudalint {

/// It errs towards "varies". Threads that load from one address are taken to get one value.
class ThreadDependence {
public:
  explicit ThreadDependence(const KernelGraph &graph);

  bool varies(const llvm::Value &value) const { return varying_.contains(&value); }
  /// Whether some threads of a block could enter the basic block and others not.
  bool isDivergent(const llvm::BasicBlock &block) const { return varying_.contains(&block); }

private:
  bool startsToVary(const llvm::Instruction &instruction) const;

  llvm::DenseSet<const llvm::Value *> varying_;
};

} // namespace cudalint
