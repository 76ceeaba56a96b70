// An address as a sum of products, which tells how it moves from one thread, block or pass to the next.
#pragma once

#include "analysis/ir/Slice.h"

namespace cudalint {

/// `scale` × `factors` × `variable`.
struct AddressTerm {
  int64_t scale = 1;
  llvm::SmallVector<const llvm::Value *, 2> factors; ///< Each has one value in the whole launch.
  const llvm::Value *variable = nullptr;             ///< Null in a term that never changes.
  bool isCounter = false; ///< The variable is the number of a loop's pass, and is named by the loop's phi.
};

class AddressForms {
public:
  explicit AddressForms(const KernelGraph &graph);

  /// The terms of a pointer, in bytes, that have a variable.
  std::vector<AddressTerm> movingTermsOf(const llvm::Value &pointer);
  /// Whether the value bounds an index or divides one, as a size does and a stride need not.
  bool isSize(const llvm::Value &value) const;

private:
  std::vector<AddressTerm> termsOf(const llvm::Value &value, unsigned depth);
  std::optional<std::vector<AddressTerm>> expand(const llvm::Instruction &instruction, unsigned depth);

  const KernelGraph &graph_;
  llvm::DenseSet<const llvm::Value *> moving_;
  llvm::DenseMap<const llvm::Value *, std::vector<AddressTerm>> terms_;
};

} // namespace cudalint
