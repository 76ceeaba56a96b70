#include "validation/planning/KernelProbe.h"

#include "analysis/models/Costs.h"
#include "analysis/ptx/Calls.h"

#include <llvm/IR/Function.h>

#include <cmath>

namespace cudalint {
namespace {

using namespace llvm;

void record(const Trace &trace, const Event &event, BufferUse &use) {
  const Site &site = trace.siteOf(event);
  use.sites.insert(&site);
  use.isOpen |= !event.isExact();
  use.isIndexedByData |= event.precision == Precision::Unknown && event.context.extent == LoopExtent::Real;
  if (event.precision != Precision::Exact)
    return;
  trace.threadsOf(event).forEach([&](unsigned thread) {
    const int64_t offset = trace.offsetOf(event, thread);
    use.begin = std::min(use.begin, offset);
    use.end = std::max(use.end, offset + event.width);
    use.isMisaligned |= event.width == event.alignment && offset % event.alignment != 0;
    if (site.kind == AccessKind::Write && trace.values.threadSet(event.certain).has(thread))
      use.stores.push_back(offset);
  });
}

} // namespace

Scenario scenarioOf(const LaunchPlan &plan) {
  Launch launch{.block = plan.block, .grid = plan.grid};
  for (const ArgumentPlan &argument : plan.arguments) {
    LaunchArgument &given = launch.arguments.emplace_back(LaunchArgument{argument.parameter, argument.offset});
    if (argument.start)
      given.start = argument.start;
    if (argument.buffer)
      given.buffer = *argument.buffer + 1;
    else if (isReal(argument.type))
      given.real = decode(argument.type, argument.bits);
    else
      given.integer = static_cast<int64_t>(argument.bits);
  }
  return {.launch = launch, .block = plan.block};
}

bool BlockUse::collidesWith(const BlockUse &other) const {
  for (const auto &[mine, theirs] : zip(buffers, other.buffers))
    for (const int64_t offset : mine.stores)
      if (std::ranges::binary_search(theirs.stores, offset))
        return true;
  return false;
}

KernelProbe::KernelProbe(const PreparedKernel &kernel, bool expectsFault)
    : kernel_(kernel), expectsFault_(expectsFault), steering_(kernel.graph) {
  for (const Site &site : program().sites)
    if (site.isRecorded)
      steering_.addAddress(*site.instruction);
  for (const ProgramBlock &block : program().blocks)
    for (const Step &step : block.steps)
      if (step.kind == StepKind::SpecialRegister && step.mode == static_cast<uint8_t>(SpecialRegister::BlockIndex))
        readsIndex_[step.axis] = true;
}

/// The simulator numbers the pointers in structs after the kernel's own objects, in the order of the arguments.
DenseMap<ObjectId, unsigned> KernelProbe::buffersByObject(const LaunchPlan &plan) const {
  DenseMap<ObjectId, unsigned> buffers;
  ObjectId nextField = graph().objects.all().size();
  for (const ArgumentPlan &argument : plan.arguments)
    if (const Argument &parameter = *graph().function.getArg(argument.parameter); argument.buffer)
      buffers[parameter.hasByValAttr() ? nextField++ : graph().objects.idOf(parameter)] = *argument.buffer;
  for (const auto &[id, object] : enumerate(graph().objects.all()))
    for (const auto &[index, buffer] : enumerate(plan.buffers))
      if (object.value && !buffer.symbol.empty() && object.value->getName() == buffer.symbol)
        buffers[id] = index;
  return buffers;
}

double KernelProbe::microsecondsOf(const LaunchPlan &plan) const {
  Scenario scenario = scenarioOf(plan);
  scenario.blockIndices = {{0, 0, 0}};
  const std::unique_ptr<Trace> trace = simulate(kernel_, scenario);
  constexpr double kCyclesPerMicrosecond = 1700, kMultiprocessors = 132;
  return Costs(kernel_, scenario, *trace, issuedAccessesOf(*trace)).total().cycles() / kCyclesPerMicrosecond *
         std::ceil(static_cast<double>(plan.grid.count()) / kMultiprocessors);
}

BlockUse KernelProbe::run(const LaunchPlan &plan, Dim3 blockIndex) const {
  Scenario scenario = scenarioOf(plan);
  scenario.blockIndices = {blockIndex};
  const std::unique_ptr<Trace> trace = simulate(kernel_, scenario);
  const DenseMap<ObjectId, unsigned> buffers = buffersByObject(plan);
  BlockUse use{.buffers = std::vector<BufferUse>(plan.buffers.size())};
  std::map<ObjectId, BufferUse> statics;
  for (const Event &event : trace->events) {
    if (event.kind != EventKind::Access)
      continue;
    use.hasLongLoop |= event.context.extent != LoopExtent::Real;
    const MemoryObject &object = trace->objects[event.object];
    if (object.space == Space::Shared) {
      record(*trace, event, object.bytes ? statics[event.object] : use.dynamicShared);
      continue;
    }
    use.accesses += trace->threadsOf(event).count();
    if (const auto found = buffers.find(event.object); found != buffers.end()) {
      record(*trace, event, use.buffers[found->second]);
    } else if (event.object == kOtherGlobalMemory && event.precision == Precision::Exact) {
      use.faults |= event.certain != 0;
    } else if (event.object == kOtherGlobalMemory) {
      // An unknown address behind a struct's field names no buffer, so any of the struct's may be meant.
      use.followsLoadedPointer = true;
      for (const ArgumentPlan &argument : plan.arguments)
        if (argument.buffer && graph().function.getArg(argument.parameter)->hasByValAttr())
          use.buffers[*argument.buffer].isOpen = true;
    }
  }
  if (expectsFault_ && plan.sharedBytes)
    use.dynamicShared.end = std::min<int64_t>(use.dynamicShared.end, static_cast<int64_t>(plan.sharedBytes));
  for (BufferUse &buffer : use.buffers) {
    sort(buffer.stores);
    use.faults |= !expectsFault_ && buffer.isMisaligned;
  }
  for (const auto &[id, shared] : statics) {
    const uint64_t bytes = trace->objects[id].bytes;
    use.faults |= !expectsFault_ && (shared.begin < 0 || static_cast<uint64_t>(shared.end) > bytes);
    if (shared.isIndexedByData)
      use.smallestIndexedShared =
          std::min(use.smallestIndexedShared, bytes / std::max((*shared.sites.begin())->bytes, 1U));
  }
  return use;
}

} // namespace cudalint
