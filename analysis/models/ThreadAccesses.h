// What the models of the grid share: which threads an event surely has, and how to name one thread's access.
#pragma once

#include "analysis/models/TraceGaps.h"

namespace cudalint {

/// The threads that take part whatever the data is, or if only tests that all of them make alike go one way. None if
/// a guess or a stopped loop bears on the event. Data that was chosen counts as such a test.
const ThreadSet &sureThreadsOf(const Trace &trace, const Event &event);

GridThread gridThreadOf(const Trace &trace, const Event &event, unsigned thread);
ThreadAccess threadAccessOf(const Trace &trace, const Event &event, unsigned thread, const KernelSource &source);

/// Adds the gap, if any, that keeps a model from knowing which bytes the access touches. Returns whether it did.
bool addGapOfAddress(const Trace &trace, const Event &event, Models models, TraceGaps &gaps);

} // namespace cudalint
