// What the analysis of a kernel passed over. A check has examined a kernel only if no gap touches a model that it
// reads.
#pragma once

#include "core/SourcePlace.h"

#include <cstdint>

namespace cudalint {

/// The kinds of fact that checks read, as bits.
using Models = uint32_t;
constexpr Models kSyntax = 1, kLiveness = 2, kArguments = 4, kSectors = 8, kBarriers = 16;
constexpr Models kConflicts = 32, kFills = 64, kReuse = 128, kRaces = 256, kBounds = 512, kUnwritten = 1024;
constexpr Models kSharedModels = kConflicts | kFills | kReuse | kRaces | kBounds | kUnwritten;
constexpr Models kAllocations = 1 << 11, kGlobalRaces = 1 << 12, kAlignment = 1 << 13, kOverflow = 1 << 14;
constexpr Models kMasks = 1 << 15, kLimits = 1 << 16, kWork = 1 << 17;
/// Those that come from a run of several blocks of the grid.
constexpr Models kGridModels = kAllocations | kGlobalRaces | kAlignment | kOverflow | kMasks;
constexpr Models kAllModels =
    kSharedModels | kGridModels | kSyntax | kLiveness | kArguments | kSectors | kBarriers | kLimits | kWork;

/// In the order in which a kernel's gaps are listed. `reasonOf` says what each means.
enum class Cause : uint8_t {
  NotAnalysed,
  InstantiationsNotRun,
  ArbitraryTemplate,
  NoShapeFits,
  GuessedTemplate,
  GuessedBlock,
  UnseenCall,
  Escape,
  UnknownBarrier,
  LockOrFlag,
  UnknownWait,
  ReusedBarrier,
  UnknownCopySize,
  IrregularBarrier,
  Trap,
  DataIndex,
  StepBudget,
  LoopCut,
  UnknownIndex,
  GuessedValue,
  GuessedPointer,
  SomeGuessesOnly,
  UnknownDynamicSize,
  OtherBlocks,
  ShapelessLaunch,
  LaunchNotRun,
  DataChoosesLanes,
  DataChoosesThreads,
  MayRace,
  MayBeOrdered,
  WeakWarpOrder,
  UnknownStoredValues,
  MayLeaveBuffer,
  MayReadUnwritten,
  UnmeasuredAccess,
  DisabledCode,
};

struct Gap {
  Cause cause = Cause::NotAnalysed;
  Models models = kAllModels;
  SourcePlace place;
  std::string subject; ///< Mostly a buffer's name. For a guess, the inputs; for `NotAnalysed`, the whole reason.
  SourcePlace other;   ///< Of the second of two accesses.
};

/// One phrase, and after a semicolon what the user can do, if anything. Lines outside `fromFile` name their file.
std::string reasonOf(const Gap &gap, const std::string &fromFile);

/// Sorts the gaps, and joins those that say the same. A guess or a stopped loop is listed only at one of its lines.
void tidy(std::vector<Gap> &gaps);

/// All that any of the gaps touches.
Models modelsOf(const std::vector<Gap> &gaps);

} // namespace cudalint
