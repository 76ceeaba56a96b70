#include "analysis/sim/Cells.h"

namespace cudalint {

std::optional<BlockValue> Cells::byteAt(BlockValues &values, int64_t offset) const {
  for (unsigned back = 0; back < kWidestCell; ++back)
    if (const Cell cell = cells_.lookup(offset - back); cell.bytes > back)
      return values.apply(Operation::Truncate, 8,
                          values.apply(Operation::AShr, 64, cell.value, {ThreadValue{back} * 8}), {});
  return std::nullopt;
}

std::optional<BlockValue> Cells::load(BlockValues &values, int64_t offset, unsigned bytes,
                                      std::optional<BlockValue> unwritten) const {
  if (const Cell cell = cells_.lookup(offset); cell.bytes == bytes)
    return cell.value;
  if (cells_.empty() || isOnlySize(offset, bytes))
    return unwritten;
  BlockValue whole;
  for (unsigned index = std::min(bytes, kWidestCell); index-- > 0;) {
    std::optional<BlockValue> byte = byteAt(values, offset + index);
    byte = byte ? byte : unwritten;
    if (!byte)
      return std::nullopt;
    const unsigned width = std::min(bytes, kWidestCell) * 8;
    whole = values.apply(Operation::Or, width, values.apply(Operation::Shl, width, whole, {8}),
                         values.apply(Operation::ZeroExtend, 8, *byte, {}));
  }
  return whole;
}

void Cells::store(BlockValues &values, int64_t offset, unsigned bytes, BlockValue value) {
  if (cells_.empty())
    size_ = bytes;
  if (!isOnlySize(offset, bytes) && sizeAt(offset) != bytes) {
    isMixed_ = true;
    for (int64_t start = offset - (kWidestCell - 1); start < offset + bytes; ++start) {
      const int64_t end = start + sizeAt(start);
      if (end == start || end <= offset)
        continue;
      llvm::SmallVector<std::pair<int64_t, Cell>, kWidestCell> survivors;
      for (int64_t at = start; at < end; ++at)
        if (at < offset || at >= offset + bytes)
          survivors.push_back({at, {byteAt(values, at).value_or(values.freshUniform()), 1}});
      cells_.erase(start);
      cells_.insert_range(survivors);
    }
  }
  cells_[offset] = {value, bytes};
}

void Cells::forgetContents() {
  *this = {};
  hasUnknownContents_ = true;
}

void Cells::forgetValues(BlockValues &values) {
  for (auto &[offset, cell] : cells_)
    if (!values.undefined().has(cell.value.base))
      cell.value = values.freshUniform();
}

} // namespace cudalint
