#include "analysis/sim/Memory.h"

#include "analysis/program/AddressSpace.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>

namespace cudalint {
namespace {

constexpr unsigned kWidestCell = 8;

} // namespace

std::optional<BlockValue> Cells::byteAt(BlockValues &values, int64_t offset) const {
  for (unsigned back = 0; back < kWidestCell; ++back)
    if (const Cell cell = cells_.lookup(offset - back); cell.bytes > back)
      return values.apply(Operation::Truncate, 8,
                          values.apply(Operation::AShr, 64, cell.value, {ThreadValue{back} * 8}), {});
  return std::nullopt;
}

std::optional<BlockValue> Cells::load(BlockValues &values, int64_t offset, unsigned bytes) const {
  if (const Cell cell = cells_.lookup(offset); cell.bytes == bytes)
    return cell.value;
  if (cells_.empty() || isOnlySize(offset, bytes))
    return std::nullopt;
  BlockValue whole;
  for (unsigned index = std::min(bytes, kWidestCell); index-- > 0;) {
    const std::optional<BlockValue> byte = byteAt(values, offset + index);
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
    if (!isUndefined(cell.value.base))
      cell.value = values.freshUniform();
}

Memory::State &Memory::state(ObjectId object) {
  if (states_.size() <= object)
    states_.resize(trace_.objects.size());
  return states_[object];
}

bool Memory::isTracked(ObjectId object) const {
  return trace_.objects[object].space != Space::Global && trace_.program.tracksContents[object];
}

void Memory::forEachTarget(const Site &site, BlockValue address, const ThreadSet &threads,
                           llvm::function_ref<void(ObjectId, const ThreadSet &, bool)> visit) const {
  const bool isKnownAddress = values_.isKnownIn(address, threads);
  if (!isKnownAddress || (site.targets.size() == 1 && trace_.objects[site.targets[0]].space != Space::Global)) {
    for (const ObjectId object : site.targets)
      visit(object, threads, isKnownAddress);
    return;
  }
  // An address that is near none of the expected objects points to global memory, or to nothing.
  const auto objectOf = [&](unsigned thread) {
    const ObjectId object = objectNear(values_.inThread(address, thread));
    const bool isPlausible = object < trace_.objects.size() && (trace_.objects[object].space == Space::Global ||
                                                                llvm::is_contained(site.targets, object));
    return isPlausible ? object : kOtherGlobalMemory;
  };
  if (address.isUniform() || site.targets.size() == 1)
    return visit(objectOf(threads.first()), threads, true);
  llvm::SmallMapVector<ObjectId, ThreadSet, 2> groups;
  threads.forEach([&](unsigned thread) { groups[objectOf(thread)].set(thread); });
  for (const auto &[object, group] : groups)
    visit(object, group, true);
}

void Memory::forEachOffset(BlockValue offset, const ThreadSet &threads,
                           llvm::function_ref<void(int64_t, const ThreadSet &)> visit) const {
  if (offset.isUniform())
    return visit(static_cast<int64_t>(offset.base), threads);
  llvm::SmallMapVector<int64_t, ThreadSet, 4> groups;
  threads.forEach([&](unsigned thread) { groups[static_cast<int64_t>(values_.inThread(offset, thread))].set(thread); });
  for (const auto &[at, group] : groups)
    visit(at, group);
}

BlockValue Memory::unknownAt(ObjectId object, BlockValue offset) {
  if (trace_.objects[object].space == Space::Local && !llvm::isa<llvm::Argument>(trace_.objects[object].value))
    return values_.freshInEachThread();
  BlockValue value = values_.apply(Operation::Opaque, 64, offset, {unknownFrom(object, state(object).version)});
  value.taint = (value.taint & kGuessed) | (trace_.objects[object].space == Space::Shared ? kInexact : 0);
  return value;
}

BlockValue Memory::loadConstant(ObjectId object, BlockValue offset, const Leaf &leaf) {
  const auto &variable = *llvm::cast<llvm::GlobalVariable>(trace_.objects[object].value);
  // A `__constant__` array without an initialiser is one that the host fills.
  if (!variable.hasInitializer() || (variable.isExternallyInitialized() && variable.getInitializer()->isNullValue()))
    return unknownAt(object, offset);
  llvm::Type *type = leaf.type ? leaf.type : llvm::Type::getIntNTy(variable.getContext(), leaf.bytes * 8);
  auto *table = const_cast<llvm::Constant *>(variable.getInitializer());
  const auto valueAt = [&](ThreadValue at) -> ThreadValue {
    const llvm::Constant *entry =
        llvm::ConstantFoldLoadFromConst(table, type, llvm::APInt(64, at), variable.getDataLayout());
    if (const auto *number = llvm::dyn_cast_or_null<llvm::ConstantInt>(entry); number && number->getBitWidth() <= 64)
      return number->getSExtValue();
    if (const auto *real = llvm::dyn_cast_or_null<llvm::ConstantFP>(entry); real && leaf.bytes >= 4)
      return valueOfReal(real->getValueAPF().convertToDouble(), leaf.bytes * 8);
    return unknownFrom(object, at);
  };
  if (offset.isUniform())
    return {valueAt(offset.base), 0, offset.taint & ~kFromPointer};
  return values_.build([&](unsigned thread) { return valueAt(values_.inThread(offset, thread)); },
                       offset.taint & ~kFromPointer);
}

BlockValue Memory::loadFrom(ObjectId object, SiteId site, BlockValue offset, const Leaf &leaf,
                            const ThreadSet &threads) {
  const Space space = trace_.objects[object].space;
  if (space == Space::Constant)
    return loadConstant(object, offset, leaf);
  if (!isTracked(object))
    return unknownAt(object, offset);
  const Cells &cells = state(object).cells;
  std::optional<BlockValue> result;
  if (space == Space::Local) {
    forEachOffset(offset, threads, [&](int64_t at, const ThreadSet &group) {
      std::optional<BlockValue> value = cells.load(values_, at, leaf.bytes);
      value = value ? value : unknownAt(object, {static_cast<ThreadValue>(at)});
      result = result ? values_.merge(group, {}, *value, *result) : value;
    });
  } else {
    const bool followsUndefined = trace_.program.detail == Detail::Values && !cells.hasUnknownContents();
    const auto valueOf = [&](unsigned thread) {
      const ThreadValue at = values_.inThread(offset, thread);
      if (!offset.isUniform() && !threads.has(thread))
        return ThreadValue{0};
      if (const std::optional<BlockValue> value = cells.load(values_, static_cast<int64_t>(at), leaf.bytes))
        return value->base;
      return followsUndefined ? undefinedAt(site) : unknownFrom(unknownFrom(object, state(object).version), at);
    };
    result = offset.isUniform() ? BlockValue{valueOf(0)} : values_.build(valueOf);
    result->taint = state(object).taint;
  }
  BlockValue value = result.value_or(BlockValue{});
  value.taint |= offset.taint;
  return value;
}

BlockValue Memory::load(SiteId siteId, BlockValue address, const Leaf &leaf, const ThreadSet &threads) {
  const Site &site = trace_.program.sites[siteId];
  std::optional<BlockValue> result;
  forEachTarget(site, address, threads, [&](ObjectId object, const ThreadSet &group, bool isCertain) {
    const Space space = trace_.objects[object].space;
    const BlockValue offset = address.plus(-addressOf(object, space));
    BlockValue value;
    if (site.isMatrix)
      value = values_.freshInEachThread();
    else if (space == Space::Global && (site.isVolatile || site.kind == AccessKind::Atomic))
      value = values_.forget(address);
    else
      value = isCertain ? loadFrom(object, siteId, offset, leaf, group) : unknownAt(object, offset);
    result = result ? values_.merge(group, {}, value, *result) : value;
  });
  return result.value_or(BlockValue{});
}

void Memory::store(const Site &site, BlockValue address, unsigned bytes, BlockValue value, const ThreadSet &threads,
                   const ThreadSet &maybe) {
  if (site.isMatrix || bytes > kWidestCell)
    return forgetContents(site, address, threads);
  forEachTarget(site, address, threads, [&](ObjectId object, const ThreadSet &group, bool isCertain) {
    State &target = state(object);
    ++target.version;
    if (!isTracked(object))
      return;
    if (!isCertain)
      return target.cells.forgetContents();
    const Space space = trace_.objects[object].space;
    const BlockValue offset = address.plus(-addressOf(object, space));
    value.taint |= offset.taint;
    if (space == Space::Local)
      return forEachOffset(offset, group, [&](int64_t at, const ThreadSet &writers) {
        const std::optional<BlockValue> old = target.cells.load(values_, at, bytes);
        const bool replacesAll = !old || (writers - maybe).count() == values_.threadCount();
        target.cells.store(values_, at, bytes,
                           replacesAll ? value : values_.merge(writers, writers & maybe, value, *old));
      });
    target.taint |= value.taint;
    group.forEach([&](unsigned thread) {
      const auto at = static_cast<int64_t>(values_.inThread(offset, thread));
      ThreadValue own = values_.inThread(value, thread);
      if (maybe.has(thread))
        if (const std::optional<BlockValue> old = target.cells.load(values_, at, bytes); old && old->base != own)
          own = unknownFrom(own, old->base);
      target.cells.store(values_, at, bytes, {own});
    });
  });
}

void Memory::forgetContents(const Site &site, BlockValue address, const ThreadSet &threads) {
  forEachTarget(site, address, threads, [&](ObjectId object, const ThreadSet &, bool) {
    ++state(object).version;
    state(object).cells.forgetContents();
  });
}

void Memory::forgetValues(const Site &site) {
  for (const ObjectId object : site.targets) {
    ++state(object).version;
    state(object).cells.forgetValues(values_);
  }
}

unsigned Memory::unitAt(const Site &site, BlockValue address, const ThreadSet &threads) {
  const ObjectId object = site.targets[0];
  const ThreadValue offset =
      values_.inThread(address, threads.first()) - addressOf(object, trace_.objects[object].space);
  const unsigned stored = isKnown(offset) ? state(object).cells.sizeAt(static_cast<int64_t>(offset)) : 0;
  return stored ? stored : 4;
}

} // namespace cudalint
