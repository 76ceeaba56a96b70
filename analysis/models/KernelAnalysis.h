// The analysis of one kernel instantiation: what holds for any launch is worked out once, and the rest for each run.
#pragma once

#include "analysis/models/TraceModels.h"
#include "analysis/sim/Simulator.h"
#include "core/KernelFacts.h"

#include <llvm/Support/Error.h>

namespace cudalint {

struct PlausibleBlocks {
  std::vector<Dim3> shapes;
  bool fit = true; ///< False when even these make the kernel leave its buffers.
};

class KernelAnalysis {
public:
  /// `kernel` must be flattened. It and `source` must outlive the analysis.
  static llvm::Expected<std::unique_ptr<KernelAnalysis>> create(llvm::Function &kernel, const KernelSource &source);
  KernelAnalysis(llvm::Function &kernel, const KernelSource &source);

  KernelFacts run(const Scenario &scenario);
  /// For a launch of unknown shape: up to `most` shapes that suit the kernel's indexing, the likeliest first.
  PlausibleBlocks plausibleBlocks(const Launch &launch, size_t most);
  /// The raw record of a run.
  std::unique_ptr<Trace> trace(const Scenario &scenario) const { return simulate(graph_, addresses_, scenario); }
  /// Roughly the steps that all runs so far have taken.
  uint64_t effort() const { return effort_; }

private:
  std::unique_ptr<Trace> record(const Program &program, const Scenario &scenario);
  /// How badly the shape suits the kernel's buffers; 0 at best.
  unsigned faultsOf(const Launch &launch, Dim3 shape);
  InlinedPlace placeOf(const llvm::Instruction &instruction) const;
  std::string lineOf(const llvm::Instruction &instruction) const;
  FactIndex listBuffers(KernelFacts &facts) const;
  void listAccesses(const Trace &trace, FactIndex &index) const;
  void judgeBuffers(const Trace &trace, const FactIndex &index) const;
  void judgeOrdering(const Scenario &scenario, const Trace &trace, llvm::ArrayRef<Interval> intervals,
                     FactIndex &index);
  void listBarriers(const Trace &trace, KernelFacts &facts) const;
  void listGlobalAccesses(const Trace &trace, KernelFacts &facts) const;

  const KernelSource &source_;
  KernelGraph graph_;
  Liveness liveness_;
  DeadWork dead_;
  CompilerModel compiler_;
  Program addresses_;
  std::optional<Program> values_; ///< Built only when a finding hangs on what is stored.
  /// What is known of the shapes that were tried for one launch. The last one's trace is often that of the next run.
  struct {
    Launch launch;
    std::map<Dim3, unsigned> faults;
    Dim3 lastShape;
    std::unique_ptr<Trace> lastTrace;
  } tried_;
  uint64_t effort_ = 0;
  bool hasUnmodelledSync_ = false;
  const llvm::Instruction *unseenCall_ = nullptr;
  unsigned dimensions_ = 1; ///< Of the block, going by the indices that the kernel reads.
};

} // namespace cudalint
