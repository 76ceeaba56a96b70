#include "analysis/sim/Simulator.h"

#include "analysis/sim/BlockSimulation.h"
#include "analysis/sim/Scheduler.h"
#include "analysis/sim/TensorSizes.h"
#include "core/Assert.h"

namespace cudalint {
namespace {

/// Whether a block in the middle of the grid may use shared memory or barriers as neither the first nor the last does.
/// `ofFirst` is the number of the first block's events.
bool mayDifferInside(const Trace &trace, size_t ofFirst) {
  const auto isShared = [&](const Step &step) {
    return step.kind == StepKind::Barrier ||
           (step.kind >= StepKind::Load && llvm::any_of(trace.program.sites[step.site].targets, [&](ObjectId object) {
              return trace.objects[object].space == Space::Shared;
            }));
  };
  const auto sharedIn = [&](llvm::ArrayRef<Event> events) {
    return llvm::make_filter_range(events, [&](const Event &event) { return trace.isAccess(event, Space::Shared); });
  };
  const llvm::ArrayRef<Event> events = trace.events;
  return llvm::any_of(llvm::zip(trace.program.blocks, trace.visits),
                      [&](const auto &each) {
                        return !std::get<1>(each).wasEntered && llvm::any_of(std::get<0>(each).steps, isShared);
                      }) ||
         !llvm::equal(sharedIn(events.take_front(ofFirst)), sharedIn(events.drop_front(ofFirst)),
                      [](const Event &a, const Event &b) {
                        return a.site == b.site && a.threads == b.threads && a.offset.sameAs(b.offset);
                      });
}

/// Runs the blocks at which a mistake in global memory is likeliest to show.
void runGrid(const PreparedKernel &kernel, const Scenario &scenario, Trace &trace) {
  const Dim3 grid = scenario.launch.grid.value_or(Dim3());
  // Returns whether the block may do anything.
  const auto run = [&](Dim3 index) {
    const size_t earlier = trace.events.size();
    if (llvm::is_contained(trace.blockIndices, index) || trace.ranOutOfSteps)
      return true;
    simulateBlock(kernel, scenario, trace, index);
    return llvm::any_of(llvm::drop_begin(trace.events, earlier),
                        [](const Event &event) { return event.kind == EventKind::Access; });
  };
  for (const Dim3 index : {Dim3{0, 0, 0}, Dim3{1, 0, 0}, Dim3{0, 1, 0}, Dim3{0, 0, 1}})
    if (index.x < grid.x && index.y < grid.y && index.z < grid.z)
      run(index);
  // In a grid that is too wide, the last block with work to do is the one that meets the end.
  Dim3 last{grid.x - 1, grid.y - 1, grid.z - 1};
  for (uint32_t busy = 0, idle = grid.x; busy + 1 < idle;
       last.x = idle + 1 == grid.x ? idle - 1 : busy + (idle - busy) / 2)
    (run(last) ? busy : idle) = last.x;
  if (grid.x == 1)
    run(last);
}

void runBlocks(const PreparedKernel &kernel, const Scenario &scenario, Trace &trace) {
  // `share` is the part of the grid that the block stands for.
  const auto run = [&](Dim3 index, float share) {
    const size_t earlier = trace.runs.size();
    simulateBlock(kernel, scenario, trace, index);
    for (const auto &[position, each] : llvm::enumerate(trace.runs))
      each.weight *= position < earlier ? 1 - share : share;
  };
  if (!scenario.blockIndices.empty()) {
    for (const auto &[position, index] : llvm::enumerate(scenario.blockIndices))
      run(index, 1 / static_cast<float>(position + 1));
    return;
  }
  if (trace.program.detail == Detail::Grid)
    return runGrid(kernel, scenario, trace);
  const std::optional<Dim3> &grid = scenario.launch.grid;
  trace.otherBlocks = !grid ? OtherBlocks::All : grid->count() > 2 ? OtherBlocks::Inner : OtherBlocks::None;
  run({0, 0, 0}, 1);
  if (!grid || grid->count() == 1 || !(trace.steeredBy & kFromBlockIndex) || trace.ranOutOfSteps)
    return;
  const size_t ofFirst = trace.events.size();
  run({grid->x - 1, grid->y - 1, grid->z - 1}, 0.5F);
  if (grid->count() > 2 && !trace.ranOutOfSteps && mayDifferInside(trace, ofFirst))
    run({grid->x / 2, grid->y / 2, (grid->z - 1) / 2}, 1 - 2 / static_cast<float>(grid->count()));
}

} // namespace

std::unique_ptr<Trace> simulate(const PreparedKernel &kernel, const Scenario &scenario, Detail detail) {
  CUDALINT_ASSERT(scenario.block.count() >= 1 && scenario.block.count() <= kMaxBlockThreads);
  auto trace = std::make_unique<Trace>(kernel.program(detail), scenario.block);
  runBlocks(kernel, scenario, *trace);
  if (detail == Detail::Grid)
    return trace;
  sizeTensorCopies(*trace, scenario.launch.dynamicSharedBytes);
  schedule(*trace);
  return trace;
}

} // namespace cudalint
