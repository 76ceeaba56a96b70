#include "analysis/models/Bottlenecks.h"

#include "analysis/ir/Accumulations.h"
#include "analysis/ir/Flatten.h"
#include "analysis/ir/Places.h"

#include <cmath>

namespace cudalint {
namespace {

using namespace llvm;

/// For 32-bit integers, and for equal ones of 64 bits, nvcc 13 makes one atomic for each warp.
bool isUnaggregatedSum(const Instruction &access, const ThreadDependence &threads) {
  const auto *atomic = dyn_cast<AtomicRMWInst>(&access);
  if (!atomic || !atomic->use_empty())
    return false;
  return atomic->getOperation() == AtomicRMWInst::FAdd ||
         (atomic->getOperation() == AtomicRMWInst::Add && atomic->getType()->isIntegerTy(64) &&
          threads.varies(*atomic->getValOperand()));
}

} // namespace

Bottlenecks::Bottlenecks(const PreparedKernel &kernel, const Trace &trace) : kernel_(kernel), trace_(trace) {
  if (trace.block.count() < kWarpSize)
    return;
  findSums();
  findAtomics();
}

void Bottlenecks::findSums() {
  MapVector<uint32_t, bool> isSolo;
  for (const BlockRun &run : trace_.runs)
    if (trace_.program.blocks[run.block].loopEnd)
      isSolo.try_emplace(run.block, true).first->second &= run.isSolo;
  for (const auto &[header, solo] : isSolo) {
    const Loop &loop = *kernel_.graph.loops.getLoopFor(trace_.program.blocks[header].source);
    const std::optional<Accumulation> sum = solo ? accumulationOf(loop, kernel_.graph) : std::nullopt;
    if (!sum || !kernel_.liveness.isLive(*sum->step))
      continue;
    const auto load = find_if(trace_.events, [&](const Event &event) {
      return event.kind == EventKind::Access && event.certain && trace_.siteOf(event).instruction == sum->load;
    });
    if (load != trace_.events.end())
      sums_.push_back({&loop, sum->step, &*load});
  }
}

void Bottlenecks::findAtomics() {
  for (const Event &event : trace_.events)
    if (trace_.isAccess(event, Space::Global) && trace_.siteOf(event).kind == AccessKind::Atomic &&
        event.offset.isUniform() && !kernel_.threads.varies(*trace_.siteOf(event).instruction->getOperand(0)) &&
        trace_.values.threadSet(event.certain).count() >= std::max<uint64_t>(kWarpSize, trace_.block.count() / 2) &&
        isUnaggregatedSum(*trace_.siteOf(event).instruction, kernel_.threads))
      atomics_.try_emplace(accessOf(trace_, event), &event);
}

void Bottlenecks::describe(const Costs &costs, KernelFacts &facts) const {
  const KernelSource &source = kernel_.source;
  for (const auto &[loop, step, load] : sums_)
    facts.serialSums.push_back({placeOf(*step, source), static_cast<uint64_t>(std::lround(costs.passesOf(*loop))),
                                trace_.threadsOf(*load).first(), load->context.guessed | load->context.guessedLarge,
                                costs.of(*loop)});
  for (const auto &[access, event] : atomics_) {
    const Instruction &atomic = *trace_.siteOf(*event).instruction;
    const unsigned threads = trace_.threadsOf(*event).count();
    const bool followsOpenLoop = any_of(trace_.events, [&](const Event &each) {
      const Loop *loop = each.kind == EventKind::Access
                             ? kernel_.graph.loops.getLoopFor(trace_.siteOf(each).instruction->getParent())
                             : nullptr;
      return loop && !loop->contains(&atomic) && ((each.context.guessedLarge & trace_.loopBounds) || !each.certain);
    });
    facts.contendedAtomics.push_back({placeOf(atomic, source), nameOf(trace_.objects[event->object], source), threads,
                                      !(event->offset.taint & kFromBlockIndex), followsOpenLoop, event->guesses(),
                                      costs.of(access) * (1 - 1.0 / threads)});
  }
  for (const IndexedArray &array : kernel_.indexedArrays)
    if (const auto variable = source.variables.find(variableOf(*cast<Instruction>(array.object->value)).value_or(~0U));
        variable != source.variables.end())
      facts.localArrays.push_back(
          {variable->second, array.object->bytes, placeOf(*array.indexedAt, source), costs.of(array)});
}

} // namespace cudalint
