// The sums and products that make a kernel's global addresses, and the data in them that the kernel itself bounds.
#pragma once

#include "analysis/ir/Slice.h"

namespace cudalint {

/// A comparison or a `min` of a loaded index with a value that the launch fixes.
struct DataBound {
  const llvm::Value *data = nullptr, *bound = nullptr;
  bool isExclusive = false;
};

class IndexArithmetic {
public:
  /// Adds what leads to the pointer through sums, products, conversions and phis. A mask or a remainder ends that,
  /// since a hash may wrap.
  void add(const llvm::Value &pointer);

  bool contains(const llvm::Value &value) const { return parts_.contains(&value); }
  /// Whether a `min`, a `max` or another choice between values goes into it.
  bool hasChoice(const llvm::LoopInfo &loops) const;
  std::optional<DataBound> boundBy(const llvm::Instruction &test, const MemoryObjects &objects) const;

private:
  llvm::DenseSet<const llvm::Value *> parts_;
  llvm::DenseSet<const llvm::Value *> inputs_; ///< The operands at which it ends.
};

/// Whether a hash or a generator of random numbers goes into the value: a product with a large constant, or several
/// steps of the form `x ^ (x >> n)`.
bool isScrambled(const llvm::Value &value);

/// Whether each pass of the loop adds the same to the value.
bool advancesEvenly(const llvm::Value &value, const llvm::Loop &loop);

} // namespace cudalint
