// All that is worked out once for a kernel instantiation, and holds for every launch of it.
#pragma once

#include "analysis/ir/Flatten.h"
#include "analysis/ir/Instructions.h"
#include "analysis/ir/LocalArrays.h"
#include "analysis/ir/UnmodelledCode.h"
#include "analysis/program/Program.h"

namespace cudalint {

class PreparedKernel {
public:
  /// Flattens `function` in place. It and `source` must outlive the result. The error says which limit it is past.
  static llvm::Expected<std::unique_ptr<const PreparedKernel>> create(Flattener &flattener, llvm::Function &function,
                                                                      const KernelSource &source);

  /// All but the program for addresses are built on first use.
  const Program &program(Detail detail) const;
  /// Likewise, since only a kernel with a performance finding needs them.
  llvm::ArrayRef<IssuedInstruction> instructions() const;

  const KernelSource &source;
  const KernelGraph graph;
  const Liveness liveness;
  const DeadWork deadWork;
  const CompilerModel compiler;
  const ThreadDependence threads;
  const UnmodelledCode unmodelled;
  const std::vector<IndexedArray> indexedArrays;

private:
  PreparedKernel(llvm::Function &function, const KernelSource &source);

  Program addresses_;
  mutable std::optional<Program> values_, grid_;
  mutable std::optional<std::vector<IssuedInstruction>> instructions_;
};

} // namespace cudalint
