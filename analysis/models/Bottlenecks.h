// Finds work that a block does one piece after another: sums on one thread, atomics on one address, and arrays in
// local memory.
#pragma once

#include "analysis/models/Costs.h"

namespace cudalint {

class Bottlenecks {
public:
  Bottlenecks(const PreparedKernel &kernel, const Trace &trace);

  bool empty() const { return sums_.empty() && atomics_.empty() && kernel_.indexedArrays.empty(); }
  void describe(const Costs &costs, KernelFacts &facts) const;

private:
  struct Sum {
    const llvm::Loop *loop = nullptr;
    const llvm::Instruction *step = nullptr;
    const Event *load = nullptr;
  };

  void findSums();
  void findAtomics();

  const PreparedKernel &kernel_;
  const Trace &trace_;
  std::vector<Sum> sums_;
  ByAccess<const Event *> atomics_;
};

} // namespace cudalint
