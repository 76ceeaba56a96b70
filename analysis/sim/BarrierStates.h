// The counts and phases of one block's named barriers and mbarriers, as a schedule is made.
#pragma once

#include "analysis/sim/AsyncAccesses.h"

#include <map>

namespace cudalint {

/// A barrier is *lost* once something that is not known may have changed it. Waits for it then pass at once, and leave
/// the order around them in doubt.
class BarrierStates {
public:
  /// It adds `Arrive` and `Wait` events to the trace's schedule.
  BarrierStates(Trace &trace, AsyncAccesses &async) : trace_(trace), async_(async) {}

  void initialise(const Event &event, const ThreadSet &threads);
  /// Lets the threads arrive in turn, and stops after one that completes a phase. Returns those that are left.
  ThreadSet arrive(const Event &event, ThreadSet threads);
  /// Returns the threads that must go on waiting.
  ThreadSet wait(const Event &event, const ThreadSet &threads);
  /// A barrier for all threads does not wait for those that have exited.
  void noteExited(const ThreadSet &threads);

  void lose(const Event &event, const ThreadSet &threads);
  void loseAll();
  /// Why the thread cannot pass the wait. Empty where threads that have exited may count as arrivals.
  std::optional<Stall> stallOf(const Event &event, unsigned thread);

private:
  struct Barrier {
    Phase phase; ///< The one that is not complete yet.
    int64_t expected = 0, pending = 0, bytes = 0;
    bool isLost = false, isForAll = false, isGuessed = false;
    bool hasUnknownBytes = false; ///< Then it is lost once its arrivals have come.
    ThreadSet arrived;
    std::vector<uint32_t> ownPhases; ///< For each thread, one more than the phase of its last arrival.
  };

  /// Null where the operand is not known.
  Barrier *barrierOf(const Event &event, unsigned thread);
  Barrier fresh(bool isLost);
  bool isSure(const Event &event) const;
  void count(Barrier &barrier, const Event &event, unsigned thread);
  bool completePhase(Barrier &barrier);
  void passInDoubt(const Event &event, const ThreadSet &threads);

  Trace &trace_;
  AsyncAccesses &async_;
  std::map<std::pair<bool, ThreadValue>, Barrier> barriers_; ///< By whether it is named, and its number or address.
  ThreadSet exited_;
  bool hasLostAll_ = false;
};

} // namespace cudalint
