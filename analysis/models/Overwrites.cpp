#include "analysis/models/Overwrites.h"

namespace cudalint {

Overwrite Overwrites::compare(const Touch &a, const Touch &b) const {
  const std::optional<BlockValue> &left = a.event->stored;
  const std::optional<BlockValue> &right = b.event->stored;
  if (!left || !right)
    return {};
  if (trace_.values.inThread(*left, a.thread) == trace_.values.inThread(*right, b.thread))
    return {.isSurelyEqual = true};
  const auto isScalar = [&](const Touch &touch) { return trace_.siteOf(*touch.event).leaves.size() == 1; };
  const bool areComparable =
      a.event->site == b.event->site || (isScalar(a) && isScalar(b) && a.event->width == b.event->width);
  return {.isSurelyDifferent = areComparable && !((left->taint | right->taint) & kInexact)};
}

Overwrite Overwrites::store(LastWrite &last, const Touch &touch, int64_t offset) {
  const Touch earlier = std::exchange(last.touch, touch);
  Overwrite result = earlier.event ? compare(earlier, touch) : Overwrite();
  result.isConcurrent = order_.isConcurrent(earlier, touch);
  if (result.isSurelyDifferent || !(result.isConcurrent || last.equalWriters > 1)) {
    last.equalWriters = 1;
    return result;
  }
  ThreadSet &writers = writers_[{touch.event->object, offset}];
  if (last.equalWriters == 1) {
    writers = {};
    writers.set(earlier.thread);
  }
  last.equalWriters += writers.has(touch.thread) ? 0 : 1;
  writers.set(touch.thread);
  result.writers = &writers;
  return result;
}

} // namespace cudalint
