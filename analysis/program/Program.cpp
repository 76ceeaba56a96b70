#include "analysis/program/Program.h"

#include "analysis/program/BlockOrder.h"
#include "analysis/program/StepBuilder.h"
#include "core/Assert.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace cudalint {
namespace {

using namespace llvm;

bool isCall(const Instruction &instruction, std::initializer_list<CallKind> kinds) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && is_contained(kinds, classifyCall(*call).kind);
}

Slice sliceFor(const KernelGraph &graph, const Liveness &liveness, const UnmodelledCode &unmodelled, Detail detail) {
  const bool hasShared =
      any_of(graph.objects.all(), [](const MemoryObject &object) { return object.space == Space::Shared; });
  Slice slice(graph);
  for (const Instruction &instruction : instructions(graph.function))
    if (isRecordedAccess(instruction, graph, liveness, detail)) {
      if (detail == Detail::Values && memoryOperandsOf(instruction).writes)
        slice.addWhole(instruction);
      else
        slice.addAddress(instruction);
    } else if (isCall(instruction, {CallKind::Sync}) && detail != Detail::Grid) {
      slice.addWhole(instruction);
    } else if (isCall(instruction, {CallKind::Barrier, CallKind::Trap, CallKind::Sync}) ||
               (hasShared && unmodelled.waits.contains(&instruction) && isa<CallBase>(instruction)) ||
               ((hasShared || detail == Detail::Grid) &&
                isCall(instruction, {CallKind::WarpSync, CallKind::Shuffle, CallKind::Vote}))) {
      slice.addAddress(instruction);
      if (const auto *members = dyn_cast_or_null<Instruction>(classifyCall(cast<CallBase>(instruction)).members))
        slice.addWhole(*members);
    }
  return slice;
}

bool leadsToTrap(const BasicBlock *block) {
  constexpr unsigned kLongestChain = 4;
  for (unsigned hops = 0; block && hops < kLongestChain; ++hops, block = block->getUniqueSuccessor()) {
    if (hops > 0 && !block->getUniquePredecessor())
      return false;
    if (isa<UnreachableInst>(block->getTerminator()) ||
        any_of(*block, [](const Instruction &instruction) { return isCall(instruction, {CallKind::Trap}); }))
      return true;
  }
  return false;
}

class ProgramBuilder {
public:
  ProgramBuilder(const KernelGraph &graph, const Liveness &liveness, const CompilerModel &compiler,
                 const ThreadDependence &threads, const UnmodelledCode &unmodelled, Program &program)
      : graph_(graph), compiler_(compiler), threads_(threads),
        slice_(sliceFor(graph, liveness, unmodelled, program.detail)), program_(program),
        steps_(graph, liveness, compiler, threads, unmodelled, slice_, program) {}

  void build() {
    for (const Argument &argument : graph_.function.args())
      program_.parameters.push_back(steps_.slotOf(argument));
    for (const auto &[id, object] : enumerate(graph_.objects.all()))
      program_.tracksContents.push_back(slice_.hasContents(id) && !object.escape);
    for (const BasicBlock *block : reconvergingOrder(graph_)) {
      indices_[block] = program_.blocks.size();
      program_.blocks.push_back({.source = block});
    }
    for (ProgramBlock &block : program_.blocks)
      for (const Instruction &instruction : *block.source)
        steps_.translate(instruction, block.steps);
    for (ProgramBlock &block : program_.blocks) {
      addEdges(block);
      describeLoop(block);
    }
    for (ProgramBlock &block : program_.blocks)
      if (block.loopEnd && program_.detail == Detail::Grid)
        block.leap = leapOf(block);
  }

private:
  Edge edge(const BasicBlock &from, const BasicBlock &to, ThreadValue when = 0) {
    Edge edge{.target = indices_[&to], .when = when, .leadsToTrap = leadsToTrap(&to)};
    for (const PHINode &phi : to.phis())
      if (slice_.hasWhole(phi) && phi.getBasicBlockIndex(&from) >= 0) {
        const Value &incoming = *phi.getIncomingValueForBlock(&from);
        for (unsigned index = 0, count = steps_.slotCount(phi.getType()); index < count; ++index)
          edge.moves.emplace_back(steps_.slotOf(phi) + index, steps_.slotOf(incoming) + index);
        if (steps_.followsOrigin(phi))
          edge.moves.emplace_back(steps_.originOf(phi), steps_.originOf(incoming));
        if (program_.wide.contains(&phi))
          edge.moves.emplace_back(steps_.wideOf(phi), steps_.wideOf(incoming));
      }
    return edge;
  }

  void addEdges(ProgramBlock &block) {
    const BasicBlock &source = *block.source;
    const Instruction &terminator = *source.getTerminator();
    if (const DomTreeNode *dominator = graph_.dominators[&source]->getIDom())
      block.dominator = indices_[dominator->getBlock()];
    if (terminator.getNumSuccessors() == 1)
      block.edges.push_back(edge(source, *terminator.getSuccessor(0)));
    if (terminator.getNumSuccessors() < 2)
      return;

    const BasicBlock *rejoin = graph_.postDominators[&source]->getIDom()->getBlock();
    const bool rejoinsLater = rejoin && indices_[rejoin] > indices_[&source];
    block.rejoin = rejoinsLater ? indices_[rejoin] : program_.blocks.size();
    if (!slice_.hasWhole(terminator) && (rejoinsLater || !rejoin)) {
      // Nothing that is recorded depends on this branch, so all that lies between it and the join is left out.
      if (rejoin)
        block.edges.push_back(edge(source, *rejoin));
      return;
    }

    const Value &condition = *terminator.getOperand(0);
    block.condition = steps_.slotOf(condition);
    if (const auto *test = dyn_cast<ICmpInst>(&condition); test && slice_.hasWhole(*test)) {
      block.left = steps_.slotOf(*test->getOperand(0));
      block.right = steps_.slotOf(*test->getOperand(1));
    }
    if (const auto *choice = dyn_cast<SwitchInst>(&terminator)) {
      for (const auto &each : choice->cases())
        block.edges.push_back(edge(source, *each.getCaseSuccessor(), each.getCaseValue()->getSExtValue()));
      block.edges.push_back(edge(source, *choice->getDefaultDest()));
    } else {
      block.edges.push_back(edge(source, *terminator.getSuccessor(0), kTrue));
      block.edges.push_back(edge(source, *terminator.getSuccessor(1)));
    }
    const Loop *loop = graph_.loops.getLoopFor(&source);
    block.isResolvedAtCompileTime =
        compiler_.isConstant(condition) ||
        (loop && loop->isLoopExiting(&source) && compiler_.unrollingOf(*loop) == Unrolling::Partial);
    block.maySplitThreads = threads_.varies(condition);
    block.conditionVaries = compiler_.variesWithUnrolling(condition);
  }

  void describeLoop(ProgramBlock &block) {
    if (!graph_.loops.isLoopHeader(block.source))
      return;
    const Loop &loop = *graph_.loops.getLoopFor(block.source);
    block.loopEnd = indices_[block.source] + loop.getNumBlocks();
    block.unrolling = compiler_.unrollingOf(loop);
    block.count = graph_.counts.lookup(&loop);
    for (const PHINode &phi : block.source->phis())
      append_range(block.carried, registersOf(phi));
  }

  /// Its own come first.
  SmallVector<Slot> registersOf(const PHINode &phi) {
    SmallVector<Slot> slots;
    for (unsigned index = 0; slice_.hasWhole(phi) && index < steps_.slotCount(phi.getType()); ++index)
      slots.push_back(steps_.slotOf(phi) + index);
    if (steps_.followsOrigin(phi))
      slots.push_back(steps_.originOf(phi));
    if (program_.wide.contains(&phi))
      slots.push_back(steps_.wideOf(phi));
    return slots;
  }

  std::optional<Leap> leapOf(const ProgramBlock &header) {
    const Loop &loop = *graph_.loops.getLoopFor(header.source);
    const auto changesContents = [&](const Step &step) {
      return step.kind > StepKind::Load && any_of(program_.sites[step.site].targets, [&](ObjectId object) {
               return program_.tracksContents[object] && graph_.objects[object].space != Space::Global;
             });
    };
    SmallVector<uint32_t> exits;
    for (const uint32_t index : seq(indices_[header.source], header.loopEnd)) {
      if (any_of(program_.blocks[index].steps, changesContents))
        return std::nullopt;
      if (any_of(program_.blocks[index].edges,
                 [&](const Edge &edge) { return edge.target >= header.loopEnd && !edge.leadsToTrap; }))
        exits.push_back(index);
    }
    if (exits.size() != 1 || program_.blocks[exits[0]].left == kNoSlot || !loop.getLoopLatch())
      return std::nullopt;
    const BasicBlock &exit = *program_.blocks[exits[0]].source;
    const auto isEven = [&](const Value *value) { return advancesEvenly(*value, loop); };
    if (!graph_.dominators.dominates(&exit, loop.getLoopLatch()) ||
        !all_of(cast<ICmpInst>(exit.getTerminator()->getOperand(0))->operand_values(), isEven))
      return std::nullopt;
    Leap leap{exits[0]};
    for (const PHINode &phi : header.source->phis())
      for (const size_t index : seq(registersOf(phi).size())) {
        if (!isEven(&phi))
          return std::nullopt;
        leap.widths.push_back(
            index == 0 && phi.getType()->isIntegerTy() ? std::min(phi.getType()->getIntegerBitWidth(), 64U) : 64);
      }
    return leap;
  }

  const KernelGraph &graph_;
  const CompilerModel &compiler_;
  const ThreadDependence &threads_;
  const Slice slice_;
  Program &program_;
  StepBuilder steps_;
  DenseMap<const BasicBlock *, uint32_t> indices_;
};

/// The simulator indexes with these numbers unchecked.
void assertWellFormed(const Program &program) {
  const auto isSlot = [&](Slot slot) { return slot == kNoSlot || slot < program.registers.size(); };
  for (const ProgramBlock &block : program.blocks) {
    CUDALINT_ASSERT(block.loopEnd <= program.blocks.size() && block.rejoin <= program.blocks.size());
    CUDALINT_ASSERT(isSlot(block.condition) && (block.edges.size() < 2 || block.condition != kNoSlot));
    for (const Step &step : block.steps) {
      CUDALINT_ASSERT(isSlot(step.out) && isSlot(step.a) && isSlot(step.b) && isSlot(step.c) && isSlot(step.members));
      CUDALINT_ASSERT(step.kind < StepKind::Load || !program.sites.at(step.site).targets.empty());
    }
    for (const Edge &edge : block.edges) {
      CUDALINT_ASSERT(edge.target < program.blocks.size());
      for (const auto &[to, from] : edge.moves)
        CUDALINT_ASSERT(to < program.registers.size() && from < program.registers.size());
    }
  }
}

} // namespace

Program buildProgram(const KernelGraph &graph, const Liveness &liveness, const CompilerModel &compiler,
                     const ThreadDependence &threads, const UnmodelledCode &unmodelled, Detail detail) {
  Program program;
  program.detail = detail;
  program.waitsOutOfStep = unmodelled.mayHideBarrier() || unmodelled.hasSharedFlag;
  ProgramBuilder(graph, liveness, compiler, threads, unmodelled, program).build();
  assertWellFormed(program);
  return program;
}

} // namespace cudalint
