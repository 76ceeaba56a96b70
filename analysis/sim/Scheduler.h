// Puts a trace's events into an order that the GPU could take, where threads wait for each other or for copies.
//
// The simulator runs one branch after the other and lets every wait pass, so a consumer may come before its producer.
// Each thread's own events are right all the same, as long as no address comes from shared memory. The scheduler
// replays them, and holds each thread at a wait until the barrier's phase is complete.
#pragma once

#include "analysis/sim/Trace.h"

namespace cudalint {

/// Fills `trace.schedule`, unless block and warp barriers are all that orders the trace.
void schedule(Trace &trace);

} // namespace cudalint
