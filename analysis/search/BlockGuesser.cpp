#include "analysis/search/BlockGuesser.h"

#include "analysis/ir/Places.h"
#include "analysis/models/Races.h"
#include "analysis/models/UnwrittenReads.h"
#include "analysis/ptx/Calls.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace cudalint {
namespace {

using namespace llvm;

/// The signs of a wrong shape. Each outweighs all the later ones together.
enum Misfit : uint8_t {
  kUsesNoBuffer = 16,
  kLeavesBuffer = 8,
  kReadsUnwritten = 4,
  kOverwrites = 2,
  kLeavesMostUnwritten = 1,
};

/// Whether the user's code reads a built-in variable itself, and not by way of a library that reads all three axes.
bool isWrittenByUser(const Instruction &read, const KernelSource &source) {
  const DILocation *accessor = read.getDebugLoc();
  return isInUserFile(accessor && accessor->getInlinedAt() ? accessor->getInlinedAt() : accessor, source);
}

/// Of the block, going by the components of `threadIdx` and `blockDim` that the kernel reads.
unsigned dimensionsOf(const PreparedKernel &kernel) {
  unsigned dimensions = 1;
  for (const Instruction &instruction : instructions(kernel.graph.function))
    if (const auto *call = dyn_cast<CallBase>(&instruction))
      if (const CallInfo info = classifyCall(*call); info.kind == CallKind::SpecialRegister &&
                                                     info.mode <= static_cast<uint8_t>(SpecialRegister::BlockSize) &&
                                                     isWrittenByUser(instruction, kernel.source))
        dimensions = std::max(dimensions, info.axis + 1U);
  return dimensions;
}

/// `bound` is that of `__launch_bounds__`, or 0.
std::vector<Dim3> usualShapes(unsigned dimensions, uint32_t bound) {
  if (dimensions == 1)
    return {{bound}, {256}, {128}, {512}, {64}, {1024}, {32}};
  if (dimensions == 2)
    return {{32, bound / 32}, {32, 8}, {16, 16}, {32, 32}, {32, 4}, {32, 16}, {8, 8},
            {16, 8},          {32, 2}, {64, 4},  {8, 32},  {4, 4},  {32, 1}};
  return {{32, bound / 32, 1}, {8, 8, 4}, {32, 4, 2}, {8, 8, 8}, {16, 16, 1}, {32, 8, 1}, {4, 4, 4}, {32, 1, 1}};
}

} // namespace

unsigned BlockGuesser::misfitOf(Dim3 shape) {
  const auto [entry, isNew] = misfits_.try_emplace(shape);
  const SharedBuffers buffers = isNew ? sharedBuffersOf(simulations_.kernel, launch_) : SharedBuffers();
  if (buffers.empty())
    return entry->second;
  const Scenario scenario{launch_, shape};
  std::unique_ptr<Trace> trace = simulations_.runInPlaceOfKept(scenario);
  const DistinctAccesses blocks = distinctAccessesOf(*trace);
  const UnwrittenFacts unwritten = findUnwrittenReads(*trace, blocks);
  entry->second = (all_of(blocks, [](const auto &events) { return events.empty(); }) ? kUsesNoBuffer : 0) +
                  (findOutOfBounds(*trace, blocks, buffers, launch_).leavesBuffer ? kLeavesBuffer : 0) +
                  (unwritten.readsUnwritten ? kReadsUnwritten : 0) +
                  (findRaces(*trace, Ordering(*trace), buffers).hasOverwrites ? kOverwrites : 0) +
                  (unwritten.leavesMostUnwritten ? kLeavesMostUnwritten : 0);
  // The shape that is tried last is often the one that is chosen.
  simulations_.keep(scenario, std::move(trace));
  return entry->second;
}

bool BlockGuesser::readsThreadIndex() const {
  return any_of(instructions(simulations_.kernel.graph.function), [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    const CallInfo info = call ? classifyCall(*call) : CallInfo();
    return info.kind == CallKind::SpecialRegister && info.mode == static_cast<uint8_t>(SpecialRegister::ThreadIndex);
  });
}

GuessedBlocks BlockGuesser::guess(size_t most) {
  const uint32_t bound = simulations_.kernel.source.maxThreads;
  std::vector<Dim3> best;
  unsigned least = ~0U;
  const auto outgrowsMisfit = [&](Dim3 shape) {
    return !misfits_.contains(shape) && any_of(misfits_, [&](const auto &tried) {
      return (tried.second & kLeavesBuffer) && tried.first.x <= shape.x && tried.first.y <= shape.y &&
             tried.first.z <= shape.z;
    });
  };
  // Where a block leaves a buffer, a larger one mostly does too, and takes longer to run. So it is a last resort.
  for (const bool triesAll : {false, true}) {
    best.clear();
    for (const Dim3 shape : usualShapes(dimensionsOf(simulations_.kernel), bound)) {
      if (!shape.isValidBlock() || (bound && shape.count() > bound) || is_contained(best, shape) ||
          (!triesAll && outgrowsMisfit(shape)))
        continue;
      const unsigned misfit = misfitOf(shape);
      if (misfit < least)
        best.clear();
      least = std::min(least, misfit);
      if (misfit == least && best.size() < most)
        best.push_back(shape);
      if (least == 0 && best.size() == most)
        break;
    }
    if (least < kLeavesBuffer)
      break;
  }
  return best.empty() ? GuessedBlocks{{{bound}}} : GuessedBlocks{best, !(least & kLeavesBuffer)};
}

} // namespace cudalint
