#include "analysis/sim/Memory.h"

#include "analysis/program/AddressSpace.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>

namespace cudalint {
namespace {

/// The entry of a constant's initialiser, or null. The host may replace that of a `__constant__` variable.
const llvm::Constant *entryOf(const MemoryObject &object, llvm::Type *type, ThreadValue offset) {
  const auto &variable = *llvm::cast<llvm::GlobalVariable>(object.value);
  if (!variable.hasInitializer() || variable.isExternallyInitialized())
    return nullptr;
  return llvm::ConstantFoldLoadFromConst(const_cast<llvm::Constant *>(variable.getInitializer()), type,
                                         llvm::APInt(64, offset), variable.getDataLayout());
}

} // namespace

Memory::State &Memory::state(ObjectId object) {
  if (states_.size() <= object)
    states_.resize(trace_.objects.size());
  return states_[object];
}

bool Memory::isTracked(ObjectId object) const {
  const Space space = trace_.objects[object].space;
  if (space == Space::Shared && (trace_.program.waitsOutOfStep || trace_.irregularBarrier))
    return false;
  return space != Space::Global && trace_.program.tracksContents[object];
}

ObjectId Memory::objectAt(const Site &site, ThreadValue origin) const {
  const auto distanceTo = [&](ObjectId object) {
    return std::abs(static_cast<int64_t>(origin - addressOf(object, trace_.objects[object].space)));
  };
  const auto isGlobal = [&](ObjectId object) { return trace_.objects[object].space == Space::Global; };
  const ObjectId nearest =
      *llvm::min_element(site.targets, [&](ObjectId a, ObjectId b) { return distanceTo(a) < distanceTo(b); });
  // A global pointer may also lead to the buffer of another parameter or of a struct's field, or to nothing.
  const ObjectId near = objectNear(origin);
  if (near < trace_.objects.size() && isGlobal(near) && distanceTo(near) < distanceTo(nearest))
    return near;
  return nearest != near && llvm::any_of(site.targets, isGlobal) ? kOtherGlobalMemory : nearest;
}

void Memory::forEachTarget(const Site &site, BlockValue address, const ThreadSet &threads,
                           llvm::function_ref<void(ObjectId, const ThreadSet &, bool)> visit) const {
  const bool isKnownAddress = values_.isKnownIn(address, threads);
  const bool hasOneTarget = site.targets.size() == 1;
  if (hasOneTarget && (!isKnownAddress || trace_.objects[site.targets[0]].space != Space::Global))
    return visit(site.targets[0], threads, isKnownAddress);
  const bool isKnownOrigin = values_.isKnownIn(registers_[site.origin], threads);
  if (!isKnownAddress && !isKnownOrigin) {
    for (const ObjectId object : site.targets)
      visit(object, threads, false);
    return;
  }
  const BlockValue origin = isKnownOrigin ? registers_[site.origin] : address;
  const ThreadValue first = values_.inThread(origin, threads.first());
  const ObjectId object = objectAt(site, first);
  // The addresses that lead to one object lie together.
  constexpr int64_t kReach = int64_t{1} << 28;
  if (origin.isUniform() || hasOneTarget ||
      (object != kOtherGlobalMemory && objectAt(site, first - kReach) == object &&
       objectAt(site, first + kReach) == object &&
       values_.staysWithin(origin, static_cast<int64_t>(first - kReach), static_cast<int64_t>(first + kReach))))
    return visit(object, threads, isKnownAddress);
  llvm::SmallMapVector<ObjectId, ThreadSet, 2> groups;
  threads.forEach([&](unsigned thread) { groups[objectAt(site, values_.inThread(origin, thread))].set(thread); });
  for (const auto &[object, group] : groups)
    visit(object, group, isKnownAddress);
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
  llvm::Type *type = leaf.type ? leaf.type : llvm::Type::getIntNTy(variable.getContext(), leaf.bytes * 8);
  if (!entryOf(trace_.objects[object], type, 0))
    return unknownAt(object, offset);
  const auto valueAt = [&](ThreadValue at) {
    const llvm::Constant *entry = entryOf(trace_.objects[object], type, at);
    const uint64_t seed = unknownFrom(object, at);
    return entry ? valueOfConstant(*entry, kernel_.graph.objects, variable.getDataLayout(), seed) : seed;
  };
  if (offset.isUniform())
    return {valueAt(offset.base), 0, offset.taint & ~kFromPointer};
  return values_.build([&](unsigned thread) { return valueAt(values_.inThread(offset, thread)); },
                       offset.taint & ~kFromPointer);
}

ThreadValue Memory::sharedValueAt(ObjectId object, SiteId site, int64_t offset, unsigned bytes) {
  const Cells &cells = state(object).cells;
  if (const std::optional<BlockValue> value = cells.load(values_, offset, bytes);
      value && !values_.undefined().has(value->base))
    return value->base;
  if (trace_.program.detail != Detail::Values || cells.hasUnknownContents())
    return unknownFrom(unknownFrom(object, state(object).version), offset);

  UndefinedValues &undefined = values_.undefined();
  ValueParts parts = undefined.partsOf(cells.load(values_, offset, bytes, BlockValue{undefined.readAt(site)})->base);
  // Padding comes after a member, in the value itself or before it in memory.
  const unsigned padded = trace_.program.sites[site].paddedBytes;
  bool followsMember = !(parts.undefined & 1);
  for (int64_t at = padded ? offset - offset % padded : offset; at < offset; ++at)
    followsMember |= cells.sizeAt(at) != 0;
  if (followsMember && parts.use == UndefinedUse::Moved)
    parts.use = UndefinedUse::Padding;
  return undefined.valueOf(parts);
}

BlockValue Memory::loadFrom(ObjectId object, SiteId site, BlockValue offset, const Leaf &leaf,
                            const ThreadSet &threads) {
  const Space space = trace_.objects[object].space;
  if (space == Space::Constant)
    return loadConstant(object, offset, leaf);
  if (!isTracked(object)) {
    BlockValue value = unknownAt(object, offset);
    if (space == Space::Global && !values_.isCloseInEachWarp(offset, threads, 0))
      value.taint |= kFromOwnElement;
    return value;
  }
  const Cells &cells = state(object).cells;
  std::optional<BlockValue> result;
  if (space == Space::Local) {
    forEachOffset(offset, threads, [&](int64_t at, const ThreadSet &group) {
      std::optional<BlockValue> value = cells.load(values_, at, leaf.bytes);
      value = value ? value : unknownAt(object, {static_cast<ThreadValue>(at)});
      result = result ? values_.merge(group, *value, *result) : value;
    });
  } else {
    const auto valueOf = [&](unsigned thread) {
      return offset.isUniform() || threads.has(thread)
                 ? sharedValueAt(object, site, static_cast<int64_t>(values_.inThread(offset, thread)), leaf.bytes)
                 : 0;
    };
    result = offset.isUniform() ? BlockValue{valueOf(0)} : values_.build(valueOf);
    result->taint = state(object).taint & ~kFromOwnElement;
  }
  BlockValue value = result.value_or(BlockValue{});
  value.taint |= offset.taint;
  return value;
}

BlockValue Memory::load(SiteId siteId, BlockValue address, const Leaf &leaf, const ThreadSet &threads) {
  const Site &site = trace_.program.sites[siteId];
  std::optional<BlockValue> result;
  ThreadSet seen;
  forEachTarget(site, address, threads, [&](ObjectId object, const ThreadSet &group, bool isCertain) {
    const Space space = trace_.objects[object].space;
    const BlockValue offset = address.plus(-addressOf(object, space));
    BlockValue value;
    if (site.isMatrix)
      value = values_.freshInEachThread();
    else if (space == Space::Global && (site.isVolatile || site.kind == AccessKind::Atomic))
      value = values_.forget(address);
    else if (!isCertain)
      value = unknownAt(object, values_.apply(Operation::Sub, 64, address, {addressOf(object, space)}));
    else
      value = loadFrom(object, siteId, offset, leaf, group);
    // Another thread's atomic may come before an atomic load, or after it.
    if (space == Space::Shared && site.kind == AccessKind::Atomic)
      value = values_.apply(Operation::Opaque, 64, value, values_.forget(address));
    // A pointer that may lead to several objects gives the value of any of them.
    result = result ? values_.merge(group, seen & group, address, value, *result) : value;
    seen |= group;
  });
  return result.value_or(BlockValue{});
}

void Memory::store(const Site &site, BlockValue address, unsigned bytes, BlockValue value, const ThreadSet &threads,
                   const ThreadSet &maybe, BlockValue choice) {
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
        const bool replacesAll = (writers - maybe).count() == values_.threadCount();
        const std::optional<BlockValue> old = replacesAll ? std::nullopt : target.cells.load(values_, at, bytes);
        target.cells.store(values_, at, bytes,
                           old ? values_.merge(writers, writers & maybe, choice, value, *old) : value);
      });
    target.taint |= value.taint;
    group.forEach([&](unsigned thread) {
      const auto at = static_cast<int64_t>(values_.inThread(offset, thread));
      ThreadValue own = values_.inThread(value, thread);
      if (maybe.has(thread))
        if (const std::optional<BlockValue> old = target.cells.load(values_, at, bytes); old && old->base != own)
          own = unknownFrom(unknownFrom(own, old->base), values_.inThread(choice, thread));
      target.cells.store(values_, at, bytes, {own});
    });
  });
}

BlockValue Memory::update(SiteId siteId, BlockValue address, Operation operation, BlockValue operand,
                          const ThreadSet &threads, const ThreadSet &maybe) {
  const Site &site = trace_.program.sites[siteId];
  UndefinedValues &undefined = values_.undefined();
  const BlockValue unknown = values_.forget(address);
  BlockValue result = values_.freshInEachThread();
  forEachTarget(site, address, threads, [&](ObjectId object, const ThreadSet &group, bool isCertain) {
    State &target = state(object);
    ++target.version;
    if (!isTracked(object))
      return;
    if (trace_.objects[object].space != Space::Shared || site.bytes > kWidestCell)
      return target.cells.forgetContents();
    const bool mayDefine = llvm::is_contained({Operation::Pick, Operation::And, Operation::UMin}, operation);
    if (!isCertain)
      return mayDefine ? target.cells.forgetContents() : target.cells.forgetValues(values_);
    target.taint |= unknown.taint;
    llvm::SmallDenseMap<unsigned, ThreadValue> undefinedOlds;
    group.forEach([&](unsigned thread) {
      const auto at = static_cast<int64_t>(values_.inThread(address, thread) - addressOf(object, Space::Shared));
      const ThreadValue old = sharedValueAt(object, siteId, at, site.bytes);
      const ThreadValue own = values_.inThread(operand, thread);
      const ThreadValue next =
          undefined.evaluate(operation, site.bytes * 8, old, maybe.has(thread) ? undefined.settle(own) : own);
      target.cells.store(values_, at, site.bytes, {undefined.has(next) ? next : values_.inThread(unknown, thread)});
      if (undefined.has(old))
        undefinedOlds[thread] = old;
    });
    if (!undefinedOlds.empty())
      result = values_.build(
          [&](unsigned thread) { return undefinedOlds.lookup_or(thread, values_.inThread(result, thread)); },
          result.taint);
  });
  return result;
}

void Memory::forgetContents(const Site &site, BlockValue address, const ThreadSet &threads) {
  forEachTarget(site, address, threads, [&](ObjectId object, const ThreadSet &, bool) {
    ++state(object).version;
    state(object).cells.forgetContents();
  });
}

unsigned Memory::unitAt(const Site &site, BlockValue address, const ThreadSet &threads) {
  unsigned unit = 4;
  forEachTarget(site, address, threads, [&](ObjectId id, const ThreadSet &group, bool isCertain) {
    const MemoryObject &object = trace_.objects[id];
    if (!isCertain)
      return;
    const ThreadValue offset = values_.inThread(address, group.first()) - addressOf(id, object.space);
    const llvm::Constant *pointer =
        object.space == Space::Constant
            ? entryOf(object, llvm::PointerType::getUnqual(site.instruction->getContext()), offset)
            : nullptr;
    if (pointer && kernel_.graph.objects.idOf(*llvm::getUnderlyingObject(pointer)))
      unit = sizeof(uint64_t);
    else if (const unsigned stored = state(id).cells.sizeAt(static_cast<int64_t>(offset)))
      unit = stored;
    else
      unit = llvm::MinAlign(4, offset);
  });
  return unit;
}

} // namespace cudalint
