// Adds up the work of a simulated launch, and tells which access or basic block does how much of it.
#pragma once

#include "analysis/models/Accesses.h"
#include "analysis/models/Merging.h"
#include "analysis/sim/Scenario.h"

namespace cudalint {

/// All figures are for one block of the grid, on average.
class Costs {
public:
  Costs(const PreparedKernel &kernel, const Scenario &scenario, const Trace &trace,
        llvm::ArrayRef<IssuedAccess> issued);

  const Cost &total() const { return total_; }
  Work of(const AccessId &access) const { return accesses_.lookup(access); }
  Work of(const llvm::Loop &loop) const;
  Work of(const IndexedArray &array) const;
  /// For each time that it is entered.
  double passesOf(const llvm::Loop &loop) const;
  /// The part of a shared access's work that its bank conflicts add.
  Work ofConflicts(const AccessId &access) const { return conflicts_.lookup(access); }
  /// The part of a global access's work that it would not do with its lanes side by side.
  Work ofScattering(const AccessId &access, const GlobalAccess &facts) const;
  /// That of the loop which only makes the store and what goes with it, or else of the store's basic block.
  Work ofFill(const llvm::Instruction &store) const;
  /// That of arithmetic in `double`, by the line. Columns are 0.
  std::map<SourcePlace, Work> ofDoubles() const;

private:
  /// How often a basic block runs: for any warp at all, and summed over the warps.
  struct Frequency {
    double runs = 0, warpRuns = 0;
    bool isSolo = true; ///< Only ever for one thread.
  };

  void countRuns(const Launch &launch);
  Work workOfLocal(const llvm::Instruction &access) const;
  Work workOf(const IssuedInstruction &instruction) const;
  void addShared(llvm::ArrayRef<IssuedAccess> issued);
  void addGlobal();
  /// `work` is that of one execution, but for the latency of a load, which is added here.
  void add(const Event &event, Work work, double wait);

  const PreparedKernel &kernel_;
  const Trace &trace_;
  Cost total_;
  llvm::DenseMap<const llvm::BasicBlock *, Frequency> frequencies_;
  llvm::DenseMap<const llvm::BasicBlock *, Work> blocks_;
  llvm::DenseMap<AccessId, Work> accesses_, conflicts_;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, double> waits_; ///< The longest so far, in each stretch and guard.
};

} // namespace cudalint
