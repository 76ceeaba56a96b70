// The elements that each shared access touches, by which a kernel is compared with its fixed version.
#pragma once

#include "analysis/models/Accesses.h"

namespace cudalint {

/// The byte offset of each element, in the order in which they are first touched. Unknown addresses are left out.
ByAccess<std::vector<int64_t>> footprintsOf(const Trace &trace, const DistinctAccesses &blocks,
                                            const SharedBuffers &buffers);

} // namespace cudalint
