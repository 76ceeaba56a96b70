// Finds stores with which one thread fills a shared buffer between two barriers.
#pragma once

#include "analysis/models/Ordering.h"

namespace cudalint {

struct SoloFillFacts {
  ByAccess<SoloFill> fills;
  llvm::DenseSet<AccessId> byManyThreads; ///< Stores that several threads run together at some time.
};

SoloFillFacts findSoloFills(const KernelGraph &graph, const Trace &trace, const Ordering &ordering,
                            const SharedBuffers &buffers);

} // namespace cudalint
