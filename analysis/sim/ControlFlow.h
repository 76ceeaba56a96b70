// Decides which threads run which block next: divergence, reconvergence, unknown branches and the ends of loops.
#pragma once

#include "analysis/sim/Frequencies.h"
#include "analysis/sim/Leaps.h"

namespace cudalint {

/// Budgets are in steps. An operation computed once for all threads costs one step. Otherwise, every 16 threads do.
constexpr uint64_t kKernelSteps = 1'000'000;
constexpr uint64_t kLoopSteps = 300'000;
/// A loop whose shared accesses have begun to repeat is stopped once it has taken this many.
constexpr uint64_t kRepeatingLoopSteps = 4'000;
/// One that repeats its requests at new addresses gets longer, unless its count was guessed anyway.
constexpr uint64_t kShiftingLoopSteps = 60'000;
/// A pipeline's first and last passes differ from the others, so its loop gets this many in either case.
constexpr uint64_t kPipelineSteps = 200'000;
/// The passes that are run of a loop whose count depends on data.
constexpr unsigned kUnknownLoopPasses = 3;

class ControlFlow {
public:
  ControlFlow(Trace &trace, std::vector<BlockValue> &registers);

  /// Moves to the earliest block that has threads waiting, or returns null when all have finished.
  const ProgramBlock *next();
  /// Sends the active threads along the current block's edges.
  void leave();

  const ThreadSet &active() const { return active_; }
  const ThreadSet &certain() const { return certain_; }
  const ThreadSet &given() const { return given_.threads; }
  Context context() const;
  /// Equal in the threads that agree on the unknown conditions of the open branches, from the block `first` on.
  BlockValue choice(uint32_t first = 0);
  bool isSummarising() const { return extent_ != LoopExtent::Real; }

  void fence() { ++fences_; }
  /// The running loops wait for asynchronous work, or at barriers of their own.
  void notePipeline();
  void trap();
  void spend(uint64_t steps) { steps_ += steps; }
  bool isOutOfSteps() const { return cost() > kKernelSteps; }
  /// Feeds the search for a repeating loop.
  void noteSharedAccess(uint64_t request, uint64_t address);
  /// At a barrier: the threads that are elsewhere and have not finished.
  ThreadSet absentThreads(const Site &barrier);
  /// At a barrier: the block whose test of each thread's own element may send running threads round it.
  std::optional<uint32_t> testOfOwnElement();

private:
  struct Waiting {
    ThreadSet threads, certain;
    bool any = false;
    Given given;
  };
  /// A branch whose edges have not met again.
  struct Guard {
    uint32_t block = 0, rejoin = 0;
    uint32_t id = 0; ///< 0 when the compiler resolves the branch.
    Taint guessed = 0, guessedLarge = 0, other = 0;
    uint32_t openTest = 0;
    bool isScattered = false, isChosenByBlock = false, isBoundedByBlock = false, mayLoseThreads = false;
    bool isCountGuessed = false, isUnknown = false, isExit = false;
    ThreadSet certain; ///< The threads that were certain before an unknown condition split them.
    Given given;       ///< Likewise.
    BlockValue choice; ///< That condition. Of several, the last that differed between threads.
  };
  /// Counts the passes in a row that did what an earlier one did.
  struct Repetition {
    uint64_t signature = 0;
    uint32_t repeats = 0;
    llvm::DenseSet<uint64_t> seen;

    void endPass() { repeats = seen.insert(std::exchange(signature, 0) >> 1).second ? 0 : repeats + 1; }
  };
  struct ActiveLoop {
    uint32_t header = 0, end = 0;
    uint32_t passes = 0, passId = 0;
    uint64_t startCost = 0;
    Repetition accesses, requests; ///< With their addresses, and without.
    Taint countDoubts = 0;
    uint32_t startFences = 0, sharingPasses = 0;
    bool hasUnknownExit = false, isPipeline = false, hasGoneRound = false;
    Taint waived = 0;       ///< The guessed bounds that were left off a pipeline's values.
    bool isSummary = false; ///< This pass stands for all the remaining ones.
    bool forcesExit = false;
    bool dependsOnData = false, isPastEnd = false;
    LoopExtent outerExtent = LoopExtent::Real;
    std::vector<PatternId> patterns; ///< Of the carried values, at the start of the pass.
    PassState afterFirstPass;
    bool hasLeapt = false;
  };

  uint64_t cost() const { return steps_ + trace_.values.work() / 16; }
  void enterBlock();
  void enterLoop();
  bool startNextPass();
  void leaveLoop();
  uint32_t bitOfTest(const ProgramBlock &block);
  void summarise(ActiveLoop &loop, LoopExtent extent);
  void branch(const ProgramBlock &block);
  void openGuard(const ProgramBlock &block, BlockValue condition, const ThreadSet &unknown, bool isUnanimous);
  void follow(const Edge &edge, const ThreadSet &threads, const ThreadSet &certain, const Given &given);
  Given givenAlong(const Edge &edge, BlockValue condition, const ThreadSet &known, const ThreadSet &unknown);
  bool hasOneExit(const ActiveLoop &loop) const;
  bool isRunningAt(uint32_t place, const Site *barrier);
  bool leavesLoop(const Edge &edge) const;
  const std::vector<bool> &reachableFrom(uint32_t block);

  Trace &trace_;
  const std::vector<ProgramBlock> &blocks_;
  std::vector<BlockValue> &registers_;
  std::vector<Waiting> waiting_;
  std::vector<Guard> guards_;
  std::vector<ActiveLoop> loops_;
  Frequencies frequencies_;
  std::vector<BlockValue> incoming_;
  std::vector<std::vector<bool>> reachable_;
  llvm::DenseMap<std::tuple<unsigned, const llvm::Value *, const llvm::Value *>, uint32_t> testBits_;
  ThreadSet everyone_, active_, certain_;
  Given given_;
  uint32_t index_ = 0;
  uint32_t ids_ = 0, fences_ = 0;
  uint64_t steps_ = 0;
  LoopExtent extent_ = LoopExtent::Real;
};

} // namespace cudalint
