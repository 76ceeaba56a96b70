// What the models share: names for a trace's accesses and buffers, and a way to visit the bytes that they touch.
#pragma once

#include "analysis/program/PreparedKernel.h"
#include "analysis/sim/Trace.h"

#include <llvm/ADT/MapVector.h>

namespace cudalint {

/// Shared offsets past this are out of bounds on every GPU, and are not followed.
constexpr int64_t kMaxSharedBytes = 256 * 1024;
constexpr unsigned kSectorBytes = 32, kLineBytes = 128;

/// One instruction's use of one object. Unlike a `SiteId`, it is the same in both programs of a kernel.
using AccessId = std::tuple<const llvm::Instruction *, ObjectId, AccessKind>;
template <typename Fact> using ByAccess = llvm::MapVector<AccessId, Fact>;

inline AccessId accessOf(const Trace &trace, const Event &event) {
  return {trace.siteOf(event).instruction, event.object, trace.siteOf(event).kind};
}

/// The kernel's shared buffers, with the sizes that they have in one launch.
using SharedBuffers = llvm::MapVector<ObjectId, SharedBuffer>;
SharedBuffers sharedBuffersOf(const PreparedKernel &kernel, const Launch &launch);
const SharedBuffer &bufferOf(const SharedBuffers &buffers, ObjectId object);

/// For each block that ran, its shared accesses in order, less those that repeat an earlier one's threads and
/// addresses.
using DistinctAccesses = std::vector<std::vector<const Event *>>;
DistinctAccesses distinctAccessesOf(const Trace &trace);

/// An object's granule is the size of the smallest access to it. The models keep track of it in pieces of that size.
unsigned granuleOf(const Trace &trace, ObjectId object);

/// Calls `visit(thread, index)` for each granule that one of `threads` touches.
template <typename Visit>
void forEachGranule(const Trace &trace, const Event &event, ThreadSetId threads, unsigned granule, Visit visit) {
  trace.values.threadSet(threads).forEach([&](unsigned thread) {
    const int64_t offset = trace.offsetOf(event, thread);
    if (offset < 0 || offset > kMaxSharedBytes - event.width)
      return;
    size_t index = static_cast<unsigned>(offset) / granule;
    for (unsigned done = 0; done < event.width; done += granule)
      visit(thread, index++);
  });
}

/// A model's own record of each granule of an object. It grows to fit the index.
template <typename Cell> class Shadow {
public:
  Cell &operator[](size_t index) {
    if (index >= cells_.size())
      cells_.resize(std::bit_ceil(index + 1));
    return cells_[index];
  }
  const std::vector<Cell> &cells() const { return cells_; }

private:
  std::vector<Cell> cells_;
};

} // namespace cudalint
