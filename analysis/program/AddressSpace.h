// Gives each memory object a made-up address, so that pointers are ordinary numbers to the simulator.
#pragma once

#include "analysis/ir/MemoryObjects.h"
#include "analysis/values/ThreadValue.h"

namespace llvm {
class Constant;
class DataLayout;
} // namespace llvm

namespace cudalint {

/// Shared objects get addresses that fit in 32 bits, as PTX expects, and must be among the first ids.
constexpr ObjectId kMaxSharedObjectId = 1000;
constexpr ObjectId kMaxObjectId = 8000;
constexpr unsigned kSharedSpacingLog2 = 21;
constexpr unsigned kOtherSpacingLog2 = 34;

constexpr ThreadValue addressOf(ObjectId id, Space space) {
  return ThreadValue{id} << (space == Space::Shared ? kSharedSpacingLog2 : kOtherSpacingLog2);
}

/// The object whose address is nearest, so that an index a little below zero still belongs to its array.
constexpr ObjectId objectNear(ThreadValue address) {
  const unsigned spacing = address >> 31 == 0 ? kSharedSpacingLog2 : kOtherSpacingLog2;
  return (address + (ThreadValue{1} << (spacing - 1))) >> spacing;
}

/// The value of a scalar constant, which may be an address. One that has none becomes an unknown made from `seed`.
ThreadValue valueOfConstant(const llvm::Constant &value, const MemoryObjects &objects, const llvm::DataLayout &layout,
                            uint64_t seed);

} // namespace cudalint
