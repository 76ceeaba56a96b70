// Finds reads of shared elements that no thread has written, whether or not the value reaches a result.
#pragma once

#include "analysis/models/Bounds.h"

namespace cudalint {

struct UnwrittenFacts {
  ByAccess<Fault> reads;            ///< Those that rest on no guess.
  bool readsUnwritten = false;      ///< Some access does, if only because a guessed bound let it run.
  bool leavesMostUnwritten = false; ///< Some block uses a static buffer, and writes at most half of it.
};

UnwrittenFacts findUnwrittenReads(const Trace &trace, const DistinctAccesses &blocks);

/// The first event of each read that is not sure to find its elements written, whatever the data and the guessed
/// inputs.
ByAccess<const Event *> findDoubtfulReads(const Trace &trace, const DistinctAccesses &blocks);

} // namespace cudalint
