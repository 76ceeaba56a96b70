// What a run of several blocks showed of global memory and of warps' masks, and whether the launch is valid at all.
#pragma once

#include "core/Launch.h"

namespace cudalint {

enum class AccessKind : uint8_t { Read, Write, Atomic };

constexpr const char *nameOf(AccessKind kind) {
  return kind == AccessKind::Read ? "read" : kind == AccessKind::Write ? "write" : "update";
}

/// The test or the `return` that sends a thread another way than others.
struct Detour {
  SourcePlace place;
  bool isReturn = false;
};

struct GridThread {
  Dim3 block{0, 0, 0}; ///< Its block's index.
  unsigned thread = 0;
};

/// One thread's part in one execution of an access.
struct ThreadAccess {
  InlinedPlace where;
  std::string buffer; ///< Empty where nothing names it.
  AccessKind kind = AccessKind::Read;
  GridThread by;
  int64_t offset = 0; ///< From the beginning of the allocation, or from the pointer if that is not in view.
  unsigned bytes = 0;
  bool needsData = false;
};

struct Overrun {
  ThreadAccess access;
  uint64_t allocatedBytes = 0;
};

struct Misalignment {
  ThreadAccess access; ///< Its size is that of the access as the GPU makes it.
  /// Where the buffer's own alignment is not known: an access that cannot be aligned if this one is.
  std::optional<ThreadAccess> other;
};

struct GlobalRace {
  ThreadAccess first, second;
  bool isWithinWarp = false;
  bool isAcrossBlocks = false;
};

struct IndexOverflow {
  InlinedPlace where; ///< Of the arithmetic.
  int64_t value = 0;  ///< That it should give.
  ThreadAccess access;
};

struct MaskFault {
  enum class Kind : uint8_t {
    OmitsCaller,
    NamesWaiting, ///< The other thread goes on to wait for this one.
    NamesRunning, ///< It goes on to other work.
    NamesByData,  ///< Each thread's own element decides whether it comes.
  };

  Kind kind = Kind::OmitsCaller;
  InlinedPlace where;
  bool isShuffle = false;
  uint32_t mask = 0;
  GridThread by;
  unsigned other = 0;
  std::optional<Detour> detour;
};

struct LaunchFault {
  enum class Kind : uint8_t { Threads, BlockDepth, Bounds, GridHeight, GridDepth, SharedBytes };

  Kind kind = Kind::Threads;
  int64_t value = 0, limit = 0;
  uint64_t staticBytes = 0; ///< The part of the shared memory that the kernel declares.
  bool isAlways = false;    ///< It shows at every value tried.
};

/// How many take part in the operations of one line.
struct Attendance {
  unsigned blocks = 0;
  unsigned threads = 0; ///< The most at once.
};

struct GridFacts {
  std::vector<Overrun> overruns;
  std::vector<GlobalRace> races;
  std::vector<IndexOverflow> overflows;
  std::vector<MaskFault> maskFaults;
  std::map<SourcePlace, Attendance> attendance; ///< By the line. Columns are 0.
};

} // namespace cudalint
