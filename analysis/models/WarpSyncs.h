// Which threads meet at a synchronisation of lanes, or of a tile of several warps.
#pragma once

#include "analysis/sim/Trace.h"

namespace cudalint {

/// Calls `visit` for each set of threads that wait for each other there.
void forEachMeeting(const Trace &trace, const Event &sync, llvm::function_ref<void(const ThreadSet &)> visit);

/// The first synchronisation at which lanes, or the warps of a tile, wait for others that come to it along another
/// branch. The simulator runs one branch after the other, so the order of its events is then wrong. Null if none does.
const llvm::Instruction *findSplitSync(const Trace &trace);

} // namespace cudalint
