// Finds two threads of a launch that touch one global byte with nothing to order them.
#pragma once

#include "analysis/models/TraceGaps.h"

namespace cudalint {

struct GlobalRaceFacts {
  std::vector<GlobalRace> races;
  bool hasOverwrites = false; ///< Two threads store to one byte, and the trace lacks the values to compare.
  TraceGaps gaps;             ///< Only for memory whose allocation is in view.
};

GlobalRaceFacts findGlobalRaces(const PreparedKernel &kernel, const Trace &trace);

} // namespace cudalint
