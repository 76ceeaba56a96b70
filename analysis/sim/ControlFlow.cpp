#include "analysis/sim/ControlFlow.h"

#include "core/Assert.h"

#include <llvm/IR/Instructions.h>

namespace cudalint {

namespace {

/// Whether the branch asks which of two values is larger, where one comes straight from memory. That favours no thread.
bool comparesLoadedValue(const ProgramBlock &block) {
  const auto *test = llvm::dyn_cast<llvm::CmpInst>(block.source->getTerminator()->getOperand(0));
  return test && !test->isEquality() && llvm::any_of(test->operand_values(), llvm::IsaPred<llvm::LoadInst>);
}

/// A value that has also taken in those of other lanes may be equal in all of them, as the result of a reduction is.
bool isOfOwnElement(BlockValue value) { return (value.taint & (kFromOwnElement | kInexact)) == kFromOwnElement; }

} // namespace

ControlFlow::ControlFlow(Trace &trace, std::vector<BlockValue> &registers)
    : trace_(trace), blocks_(trace.program.blocks), registers_(registers), waiting_(blocks_.size()),
      frequencies_(trace), reachable_(blocks_.size()), everyone_(ThreadSet::firstThreads(trace.block.count())) {
  waiting_[0] = {everyone_, everyone_, true, {everyone_}};
}

const ProgramBlock *ControlFlow::next() {
  while (true) {
    if (!loops_.empty() && index_ == loops_.back().end) {
      if (waiting_[loops_.back().header].any && startNextPass()) {
        index_ = loops_.back().header;
      } else {
        leaveLoop();
      }
    } else if (index_ == blocks_.size()) {
      return nullptr;
    } else if (!waiting_[index_].any) {
      ++index_;
    } else {
      enterBlock();
      return &blocks_[index_];
    }
  }
}

void ControlFlow::enterBlock() {
  Waiting &waiting = waiting_[index_];
  CUDALINT_ASSERT(waiting.threads.any() && !(waiting.certain - waiting.threads).any());
  active_ = waiting.threads;
  certain_ = waiting.certain;
  given_ = waiting.given;
  waiting.any = false;
  trace_.visits[index_].wasEntered = true;
  for (const Guard &guard : guards_)
    if (guard.rejoin <= index_ && guard.isUnknown) {
      certain_ |= guard.certain & active_;
      trace_.premises.merge(given_, {guard.given.threads & active_, guard.given.premises});
    }
  std::erase_if(guards_, [&](const Guard &guard) { return guard.rejoin <= index_; });
  if (blocks_[index_].loopEnd && (loops_.empty() || loops_.back().header != index_))
    enterLoop();
  frequencies_.enterBlock(index_, active_,
                          llvm::count_if(guards_, [](const Guard &guard) { return guard.isUnknown && !guard.isExit; }));
  steps_ += blocks_[index_].steps.size() + 1;
}

Context ControlFlow::context() const {
  Context context{.extent = extent_,
                  .premises = given_.premises,
                  .stretch = fences_,
                  .run = static_cast<uint32_t>(trace_.runs.size() - 1)};
  for (const Guard &guard : guards_) {
    context.guessed |= guard.guessed;
    context.guessedLarge |= guard.guessedLarge;
    context.unsure |= guard.other & ~kFromBlockIndex;
    context.openTests |= guard.openTest;
    context.isScattered |= guard.isScattered;
    context.isChosenByBlock |= guard.isChosenByBlock;
    context.isBoundedByBlock |= guard.isBoundedByBlock;
    context.mayLoseThreads |= guard.mayLoseThreads;
    context.isCountGuessed |= guard.isCountGuessed;
    context.guard = guard.id ? unknownFrom(context.guard, guard.id) : context.guard;
  }
  for (const ActiveLoop &loop : loops_) {
    context.isPastEnd |= loop.isPastEnd;
    context.outerStretch = context.stretch;
    context.outerPass = context.pass;
    const Unrolling unrolling = blocks_[loop.header].unrolling;
    if (unrolling == Unrolling::None)
      context.stretch = unknownFrom(context.stretch, loop.passId);
    if (unrolling != Unrolling::Full)
      context.pass = unknownFrom(context.pass, loop.passId);
  }
  return context;
}

BlockValue ControlFlow::choice(uint32_t first) {
  BlockValue all;
  for (const Guard &guard : guards_)
    if (guard.block >= first && !guard.choice.sameAs({}))
      all = all.sameAs({}) ? guard.choice : trace_.values.apply(Operation::Pick, 64, all, guard.choice);
  return all;
}

void ControlFlow::notePipeline() {
  for (ActiveLoop &loop : loops_)
    loop.isPipeline = true;
}

void ControlFlow::trap() {
  active_ = {};
  certain_ = {};
  given_ = {};
}

bool ControlFlow::leavesLoop(const Edge &edge) const { return !loops_.empty() && edge.target >= loops_.back().end; }

void ControlFlow::follow(const Edge &edge, const ThreadSet &threads, const ThreadSet &certain, const Given &given) {
  // The only way back is to the header of a loop that is running.
  CUDALINT_ASSERT(edge.target > index_ ||
                  llvm::any_of(loops_, [&](const ActiveLoop &loop) { return loop.header == edge.target; }));
  // A phi depends on the branches that chose among its values.
  Taint chosenBy = 0;
  for (const Guard &guard : guards_)
    if (guard.block >= blocks_[edge.target].dominator)
      chosenBy |= guard.guessed | guard.guessedLarge | guard.other;
  // A pipeline goes round its stages alike for any large count. `leaveLoop` makes sure that it did go round.
  const auto pipeline =
      llvm::find_if(llvm::reverse(loops_), [&](const ActiveLoop &loop) { return loop.countDoubts != 0; });
  if (pipeline != loops_.rend() && pipeline->isPipeline && edge.target < pipeline->end && !edge.moves.empty()) {
    Taint sure = 0, waived = 0;
    for (const Guard &guard : guards_) {
      sure |= guard.block >= blocks_[edge.target].dominator ? guard.guessed : 0;
      waived |= guard.block >= pipeline->header ? guard.guessedLarge : 0;
    }
    pipeline->waived |= chosenBy & waived & ~sure;
    chosenBy &= ~waived | sure;
  }

  Waiting &waiting = waiting_[edge.target];
  const ThreadSet either = waiting.any && !edge.moves.empty() ? threads & waiting.threads : ThreadSet();
  const BlockValue ways = either.any() ? choice(blocks_[edge.target].dominator) : BlockValue();
  incoming_.clear();
  for (const auto &[phi, from] : edge.moves) {
    BlockValue value = chosenBy & kGuessed ? trace_.values.settle(registers_[from]) : registers_[from];
    if (waiting.any)
      value = trace_.values.merge(threads, either, ways, value, registers_[phi]);
    value.taint |= chosenBy;
    incoming_.push_back(value);
  }
  for (const auto &[move, value] : llvm::zip(edge.moves, incoming_))
    registers_[move.first] = value;
  steps_ += edge.moves.size();
  if (!waiting.any) {
    waiting = {threads, certain, true, given};
    return;
  }
  waiting.threads |= threads;
  waiting.certain |= certain;
  trace_.premises.merge(waiting.given, given);
}

/// `known` surely take the edge, and `unknown` may.
Given ControlFlow::givenAlong(const Edge &edge, BlockValue condition, const ThreadSet &known,
                              const ThreadSet &unknown) {
  Given given{given_.threads & known, given_.premises};
  const ThreadSet open = given_.threads & unknown;
  const ProgramBlock &block = blocks_[index_];
  // A counter that a stopped loop left behind is no data, and cannot be chosen. A real number that it stored is.
  const bool isOfReals =
      comparesLoadedValue(block) && llvm::isa<llvm::FCmpInst>(block.source->getTerminator()->getOperand(0));
  if (!open.any() || isSummarising() || ((condition.taint & kFromStoppedLoop) && !isOfReals))
    return given;
  const bool isExit = llvm::any_of(block.edges, [&](const Edge &each) { return leavesLoop(each); });
  const bool repeats = isExit && loops_.back().passes > 0;
  const ThreadValue test = trace_.values.inThread(condition, open.first());
  Premise premise{PremiseKind::Uniform, index_, test, static_cast<uint32_t>(&edge - block.edges.data())};
  bool isUniform = true;
  if (!condition.isUniform())
    open.forEach([&](unsigned thread) { isUniform &= trace_.values.inThread(condition, thread) == test; });
  // A comparison of the thread's index with an unknown looks the same in all threads.
  const bool isBound = isUniform && block.maySplitThreads && (condition.taint & kFromOrdering);

  if (isUniform && !isBound) {
    given.threads |= open;
    if (isExit)
      premise = {leavesLoop(edge) ? PremiseKind::Uniform
                 : repeats        ? PremiseKind::LoopRepeats
                                  : PremiseKind::LoopRuns,
                 index_, index_ * 2 + (repeats && !leavesLoop(edge) ? 1U : 0U), premise.edge};
  } else if (repeats) {
    return given;
  } else if (isBound ? condition.taint & kFromBlockIndex : isOfOwnElement(condition)) {
    premise.kind = isBound ? PremiseKind::Bound : PremiseKind::OfElement;
    given.threads |= open;
  } else if (!isBound && comparesLoadedValue(block)) {
    premise.kind = PremiseKind::OfThread;
    given.threads |= open;
  } else {
    // A count from data may be small, and a leader is mostly the first lane.
    premise.kind = isBound ? PremiseKind::Bound : PremiseKind::OfThread;
    given.threads.set(open.first());
    if (const ThreadSet rest = open - given.threads; rest.any() && (condition.taint & kFromOrdering))
      given.threads.set(rest.first());
  }
  return trace_.premises.with(given, premise);
}

bool ControlFlow::hasOneExit(const ActiveLoop &loop) const {
  return llvm::count_if(
             llvm::ArrayRef(blocks_).slice(loop.header, loop.end - loop.header), [&](const ProgramBlock &each) {
               return llvm::any_of(each.edges,
                                   [&](const Edge &edge) { return edge.target >= loop.end && !edge.leadsToTrap; });
             }) == 1;
}

/// Branches that compare the same values in the same way get the same bit.
uint32_t ControlFlow::bitOfTest(const ProgramBlock &block) {
  const llvm::Value *condition = block.source->getTerminator()->getOperand(0);
  const auto *test = llvm::dyn_cast<llvm::CmpInst>(condition);
  const uint32_t next = uint32_t{1} << testBits_.size() % 32;
  return test ? testBits_.try_emplace({test->getPredicate(), test->getOperand(0), test->getOperand(1)}, next)
                    .first->second
              : testBits_.try_emplace({0, condition, nullptr}, next).first->second;
}

void ControlFlow::openGuard(const ProgramBlock &block, BlockValue condition, const ThreadSet &unknown,
                            bool isUnanimous) {
  const bool isUnknown = unknown.any();
  trace_.steeredBy |= condition.taint;
  if (block.isResolvedAtCompileTime && !isUnknown && !(condition.taint & (kGuessed | kFromBlockIndex | kFromPointer)))
    return;
  auto guard = llvm::find_if(guards_, [&](const Guard &open) { return open.block == index_; });
  if (guard == guards_.end())
    guard = guards_.insert(guard, {.block = index_, .rejoin = block.rejoin});
  if (!block.isResolvedAtCompileTime)
    guard->id = block.conditionVaries ? ++ids_ : unknownFrom(condition.base, condition.pattern) | 1;
  const bool isExit = llvm::any_of(block.edges, [&](const Edge &edge) { return leavesLoop(edge); });
  guard->isExit = isExit;
  const bool onlyBounds = isUnanimous && ((condition.taint & kFromOrdering) || isExit);
  (onlyBounds ? guard->guessedLarge : guard->guessed) |= condition.taint & kGuessed;
  guard->isCountGuessed |=
      onlyBounds && block.maySplitThreads && (condition.taint & kGuessed) && !(condition.taint & kFromBlockIndex);
  // A loop that walks a pointer compares it with its own end.
  const Taint ofPointer = isUnknown || isExit ? 0 : condition.taint & kFromPointer;
  const bool endsStoppedLoop = isExit && loops_.back().outerExtent == LoopExtent::Real;
  guard->other |=
      (condition.taint & (endsStoppedLoop ? kFromBlockIndex : kFromBlockIndex | kFromStoppedLoop)) | ofPointer;
  const bool isBlockOpen =
      (condition.taint & kFromBlockIndex) &&
      (trace_.otherBlocks == OtherBlocks::All || (trace_.hasOtherBlocks() && !(condition.taint & kFromOrdering)));
  (onlyBounds ? guard->isBoundedByBlock : guard->isChosenByBlock) |= isBlockOpen;
  const Taint doubts = (condition.taint & kGuessed) | (isBlockOpen ? kFromBlockIndex : 0);
  // Two bounds on the index may keep both the first block and the last from code that the others run.
  trace_.visits[index_].doubts |=
      doubts | ofPointer | (trace_.hasOtherBlocks() ? condition.taint & kFromBlockIndex : 0);
  if (isUnknown || (onlyBounds && doubts))
    guard->openTest = bitOfTest(block);
  guard->mayLoseThreads |= block.maySplitThreads && (isUnknown || doubts);
  if (isUnknown) {
    guard->isScattered |= !trace_.values.isCloseInEachWarp(condition, unknown, 0);
    guard->isUnknown = true;
    guard->certain |= certain_ & unknown;
    trace_.premises.merge(guard->given, given_);
    if (guard->choice.isUniform() || !condition.isUniform())
      guard->choice = condition;
  }
}

void ControlFlow::branch(const ProgramBlock &block) {
  const BlockValue condition = registers_[block.condition];
  ThreadSet unknown = trace_.values.truthOf(condition).unknown & active_;
  const bool leaves =
      llvm::any_of(block.edges, [&](const Edge &edge) { return leavesLoop(edge) && !edge.leadsToTrap; });
  if (leaves && loops_.back().forcesExit)
    unknown = active_;

  // An assertion on something unknown or guessed is taken to hold.
  if (block.edges.size() == 2 && block.edges[0].leadsToTrap != block.edges[1].leadsToTrap &&
      (unknown.any() || condition.taint & (kGuessed | kFromPointer)))
    return follow(block.edges[block.edges[0].leadsToTrap ? 1 : 0], active_, certain_, given_);

  llvm::SmallVector<ThreadSet, 2> taken;
  ThreadSet rest = active_ - unknown;
  for (const Edge &edge : llvm::drop_end(block.edges)) {
    const BlockValue matches =
        edge.when == kTrue && block.edges.size() == 2 && llvm::isa<llvm::BranchInst>(block.source->getTerminator())
            ? condition
            : trace_.values.apply(Operation::Eq, 64, condition, {edge.when});
    taken.push_back(rest & trace_.values.truthOf(matches).holds);
    rest = rest - taken.back();
  }
  taken.push_back(rest);

  openGuard(block, condition, unknown, unknown == active_ || llvm::is_contained(taken, active_));
  if (taken[0].any() && taken[0] != active_)
    trace_.splits.push_back({static_cast<uint32_t>(trace_.events.size()), index_, trace_.values.intern(active_),
                             trace_.values.intern(taken[0])});
  if (leaves) {
    ActiveLoop &loop = loops_.back();
    if (const unsigned thread = active_.first(); block.left != kNoSlot)
      frequencies_.noteDistance(index_, trace_.values.inThread(registers_[block.right], thread) -
                                            trace_.values.inThread(registers_[block.left], thread));
    trace_.loopBounds |= condition.taint & kGuessed;
    loop.countDoubts |=
        (condition.taint & kGuessed) | (trace_.otherBlocks == OtherBlocks::All ? condition.taint & kFromBlockIndex : 0);
    loop.isPastEnd |= loop.isSummary && loop.dependsOnData && hasOneExit(loop);
    loop.dependsOnData |= !isSummarising() && unknown == active_;
  }
  if (leaves && unknown.any())
    for (ActiveLoop &loop : loops_)
      loop.hasUnknownExit |= llvm::any_of(block.edges, [&](const Edge &edge) { return edge.target >= loop.end; });
  // A back edge goes last, since it overwrites the loop's phis, which the other edges may read.
  for (const bool isBackEdge : {false, true})
    for (const auto &[edge, threads] : llvm::zip(block.edges, taken))
      if ((edge.target <= index_) == isBackEdge && (threads | unknown).any())
        follow(edge, threads | unknown, threads & certain_, givenAlong(edge, condition, threads, unknown));
}

void ControlFlow::leave() {
  const ProgramBlock &block = blocks_[index_];
  if (block.edges.size() == 1 && active_.any())
    follow(block.edges[0], active_, certain_, given_);
  else if (block.edges.size() > 1 && active_.any())
    branch(block);
  ++index_;
}

const std::vector<bool> &ControlFlow::reachableFrom(uint32_t block) {
  std::vector<bool> &reached = reachable_[block];
  if (!reached.empty())
    return reached;
  reached.resize(blocks_.size());
  for (llvm::SmallVector<uint32_t> pending{block}; !pending.empty();)
    if (const uint32_t next = pending.pop_back_val(); !reached[next]) {
      reached[next] = true;
      for (const Edge &edge : blocks_[next].edges)
        pending.push_back(edge.target);
    }
  return reached;
}

/// A thread has finished if all that is left to it is a tail of its own, with no barrier. If one that waits at `place`
/// has still to use shared memory, `barrier` is irregular.
bool ControlFlow::isRunningAt(uint32_t place, const Site *barrier) {
  bool isRunning = false;
  for (uint32_t later = 0; later < blocks_.size(); ++later) {
    if (!reachableFrom(place)[later])
      continue;
    for (const Step &step : blocks_[later].steps) {
      const bool isAccess = step.kind >= StepKind::Load && trace_.program.sites[step.site].isRecorded;
      isRunning |= step.kind == StepKind::Barrier || (isAccess && reachableFrom(index_)[later]);
      if (barrier && !trace_.irregularBarrier && isAccess &&
          llvm::any_of(trace_.program.sites[step.site].targets,
                       [&](ObjectId object) { return trace_.objects[object].space == Space::Shared; }))
        trace_.irregularBarrier = barrier->instruction;
    }
  }
  steps_ += blocks_.size();
  return isRunning;
}

ThreadSet ControlFlow::absentThreads(const Site &barrier) {
  ThreadSet absent;
  for (uint32_t place = 0; active_ != everyone_ && place < blocks_.size(); ++place)
    if (waiting_[place].any && (waiting_[place].threads - active_).any() && isRunningAt(place, &barrier))
      absent |= waiting_[place].certain - active_;
  return absent;
}

std::optional<uint32_t> ControlFlow::testOfOwnElement() {
  if (!trace_.premises.has(given_.premises, PremiseKind::OfElement) || given_.threads.count() < 2)
    return std::nullopt;
  for (const Premise &premise : trace_.premises.of(given_.premises))
    if (const uint32_t rejoin = blocks_[premise.block].rejoin;
        premise.kind == PremiseKind::OfElement && rejoin < blocks_.size() && isRunningAt(rejoin, nullptr))
      return premise.block;
  return std::nullopt;
}

} // namespace cudalint
