// Runs any one block of a planned launch in the simulator, to see which memory it uses.
#pragma once

#include "analysis/sim/Simulator.h"
#include "validation/LaunchPlan.h"

#include <array>
#include <map>
#include <set>

namespace cudalint {

struct BufferUse {
  int64_t begin = 0, end = 0; ///< Of the bytes that were seen in use.
  bool isOpen = false;        ///< More may be used: an index comes from data, or a loop was cut short.
  bool isIndexedByData = false;
  bool isMisaligned = false;
  std::vector<int64_t> stores; ///< The offsets of plain stores, sorted.
  std::set<const Site *> sites;
};

struct BlockUse {
  std::vector<BufferUse> buffers; ///< One for each of the plan's.
  BufferUse dynamicShared;
  uint64_t accesses = 0; ///< To global memory, by all threads.
  bool faults = false;   ///< An access is misaligned, or leaves a static shared array or all buffers.
  bool hasLongLoop = false;
  bool followsLoadedPointer = false;
  uint64_t smallestIndexedShared = UINT64_MAX; ///< The elements of the smallest static array that data indexes.

  /// Whether both blocks store to one place.
  bool collidesWith(const BlockUse &other) const;
};

Scenario scenarioOf(const LaunchPlan &plan);

class KernelProbe {
public:
  /// `kernel` must outlive it.
  /// With `expectsFault`, no overrun of shared memory counts against a plan.
  KernelProbe(const PreparedKernel &kernel, bool expectsFault);

  BlockUse run(const LaunchPlan &plan, Dim3 blockIndex) const;
  /// An estimate of the whole launch's time.
  double microsecondsOf(const LaunchPlan &plan) const;

  bool expectsFault() const { return expectsFault_; }
  bool readsBlockIndex(unsigned axis) const { return readsIndex_[axis]; }
  /// Whether what the instruction loads decides an address or a branch.
  bool steers(const llvm::Instruction &load) const { return steering_.hasWhole(load); }
  const KernelGraph &graph() const { return kernel_.graph; }
  const Program &program() const { return kernel_.program(Detail::Addresses); }

private:
  llvm::DenseMap<ObjectId, unsigned> buffersByObject(const LaunchPlan &plan) const;

  const PreparedKernel &kernel_;
  bool expectsFault_;
  Slice steering_;
  std::array<bool, 3> readsIndex_{};
};

} // namespace cudalint
