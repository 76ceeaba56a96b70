// Which of a kernel's work reaches the outside, and where the rest ends.
#pragma once

#include "analysis/ir/Slice.h"

#include <vector>

namespace cudalint {

struct DeadWork {
  bool kernelHasNoEffect = false;      ///< It does some work, and none of it leaves the kernel.
  std::vector<unsigned> variables;     ///< Indices into `KernelSource::variables`, where dead loops end.
  std::vector<ObjectId> sharedBuffers; ///< Written, and never read for a result.
};

class Liveness {
public:
  explicit Liveness(const KernelGraph &graph);

  /// Whether the compiler keeps the instruction.
  bool isLive(const llvm::Instruction &instruction) const { return live_.hasWhole(instruction); }
  DeadWork deadWork() const;

private:
  bool isEffect(const llvm::Instruction &instruction) const;
  bool isWork(const llvm::Instruction &instruction) const;
  std::vector<unsigned> variablesEnding(const llvm::Loop &loop) const;
  void findDeadLoops(const llvm::Loop &loop, DeadWork &dead) const;

  const KernelGraph &graph_;
  Slice live_;
  bool hasEffect_ = false;
};

} // namespace cudalint
