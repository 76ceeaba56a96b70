// What the data must be for a path to be taken. A fault on such a path is one that some data can cause.
#pragma once

#include "analysis/values/ThreadSet.h"

#include <llvm/ADT/DenseMap.h>

#include <vector>

namespace cudalint {

/// Names one premise together with all those before it on the path. 0 is the path that needs none.
using PremiseId = uint32_t;

enum class PremiseKind : uint8_t {
  Uniform = 1,     ///< A test that all its threads make alike goes one way.
  LoopRuns = 2,    ///< A loop whose count they share makes a pass.
  LoopRepeats = 4, ///< It makes another.
  Bound = 8,       ///< A bound from data lets the first threads pass, or stops them.
  OfThread = 16,   ///< A test that may differ between threads goes one way in one thread.
  OfElement = 32,  ///< The same, where each thread tests its own element of global memory.
};

struct Premise {
  PremiseKind kind = PremiseKind::Uniform;
  uint32_t block = 0; ///< Whose branch it is.
  uint64_t test = 0;  ///< Equal for branches on the same value.
  uint32_t edge = 0;
};

/// Threads that surely come to a place if the premises hold. Of several ways to come, it is the one that needs fewest.
struct Given {
  ThreadSet threads;
  PremiseId premises = 0;
};

class Premises {
public:
  /// No thread is left where the new premise contradicts an earlier one.
  Given with(Given given, const Premise &premise);
  /// Takes another way to the same place into account.
  void merge(Given &given, const Given &other) const;

  bool has(PremiseId id, PremiseKind kind) const { return nodes_[id].kinds & static_cast<uint8_t>(kind); }
  bool isOfOneThread(PremiseId id) const { return has(id, PremiseKind::OfThread) || has(id, PremiseKind::OfElement); }
  /// Whether some data surely takes both paths. Two unrelated tests may well exclude each other by design.
  bool canBothHold(PremiseId a, PremiseId b) const;
  /// The last first.
  std::vector<Premise> of(PremiseId id) const;

private:
  struct Node {
    Premise premise;
    PremiseId parent = 0;
    uint32_t length = 0;
    uint8_t kinds = 0;
  };

  bool needsNoOtherTest(PremiseId id, PremiseId than) const;

  std::vector<Node> nodes_{Node()};
  llvm::DenseMap<std::tuple<PremiseId, uint64_t, uint32_t>, PremiseId> ids_;
};

} // namespace cudalint
