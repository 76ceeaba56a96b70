// The loops of host code: the passes that are sure to run, and what stands for the rest.
#include "frontend/host/Interpreter.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

using namespace clang;
using Kind = HostValue::Kind;

constexpr unsigned kMostPasses = 12;
/// Enough to double a number up to any size that is tried.
constexpr unsigned kMostRehearsedPasses = 18;
constexpr unsigned kMostSummaryPasses = 6;
constexpr uint64_t kStepsOfPlainLoop = 1'000;
constexpr uint64_t kStepsOfLaunchingLoop = 250'000;

/// `values[k]` for the first `k` at which `stops` holds, and `otherwise` if there is none.
TermPtr firstOf(ArrayRef<TermPtr> stops, ArrayRef<TermPtr> values, TermPtr otherwise) {
  for (const auto &[stop, value] : llvm::zip_equal(llvm::reverse(stops), llvm::reverse(values)))
    otherwise = makeTerm(TermKind::Select, value->head.type, {stop, value, otherwise});
  return otherwise;
}

/// Gives each of the variables the value that it has in the first of `states` for which `stops` holds.
void define(HostState &state, ArrayRef<const void *> variables, ArrayRef<HostState> states, ArrayRef<TermPtr> stops) {
  for (const void *variable : variables) {
    HostValue &value = state.variables[variable];
    std::vector<TermPtr> values;
    for (const HostState &each : states)
      values.push_back(each.variables.lookup(variable).formula());
    if (value.is(Kind::Unknown))
      value.term = firstOf(stops, values, lostTerm(value.symbol));
  }
}

} // namespace

HostValue Interpreter::test(const Loop &loop) {
  return loop.condition ? evaluate(loop.condition) : HostValue::ofInteger(1);
}

void Interpreter::executePass(const Loop &loop) {
  execute(loop.body);
  leaveTo(exits_.back().continued);
  state_ = std::exchange(exits_.back().continued, std::nullopt);
  execute(loop.step);
}

void Interpreter::beginExits(bool isLoop) {
  exits_.push_back({.isLoop = isLoop, .outerVariables = frames_.back().toDestroy.size()});
}

void Interpreter::endExits() {
  leaveTo(exits_.back().broken);
  state_ = std::move(exits_.back().broken);
  exits_.pop_back();
}

/// Returns the variables that it forgot.
std::vector<const void *> Interpreter::forgetChangesSince(const HostState &before) {
  std::vector<const void *> forgotten;
  for (const auto &[variable, old] : before.variables)
    if (state_ && state_->variables[variable] != old) {
      // The kernels that a loop picks stay worth knowing, whichever pass picks them.
      bool holdsFunction = false;
      state_->variables[variable].forEachLeaf([&](const HostValue &leaf) { holdsFunction |= leaf.is(Kind::Function); });
      log_.expose(state_->variables[variable]);
      if (holdsFunction)
        continue;
      state_->variables[variable] = unknown();
      forgotten.push_back(variable);
    }
  return forgotten;
}

Interpreter::Rehearsal Interpreter::rehearse(const Loop &loop, HostValue holds) {
  Rehearsal rehearsal;
  if (isRehearsing_ || !holds.formula()->hasInput)
    return rehearsal;
  const llvm::SaveAndRestore rehearsing(isRehearsing_, true);
  const llvm::SaveAndRestore state(state_);
  const Frame frame = frames_.back();
  beginExits(true);
  for (const uint64_t start = steps_; state_;) {
    rehearsal.starts.push_back(*state_);
    rehearsal.tests.push_back(holds.formula());
    if (rehearsal.tests.size() > kMostRehearsedPasses || steps_ - start > kStepsOfPlainLoop || holds.isSurely(false))
      break;
    executePass(loop);
    holds = test(loop);
  }
  rehearsal.hasOtherExit = exits_.back().broken.has_value();
  exits_.pop_back();
  frames_.back() = frame;
  return rehearsal;
}

/// A few passes stand for the rest. Each sees what those before it changed as unknown, and the last stands for any
/// later one.
void Interpreter::summarise(const Loop &loop, const HostValue &holds) {
  const Rehearsal rehearsal = rehearse(loop, holds);
  PathConditions skipped = state_->conditions;
  skipped.push_back(negation(holds.formula()));
  state_->conditions.push_back(holds.formula());
  std::vector<const void *> changed;
  const llvm::DenseSet<const void *> outer(llvm::from_range, llvm::make_first_range(state_->variables));
  // Returns whether a number changed that had not before.
  const auto runPass = [&] {
    const HostState before = *state_;
    executePass(loop);
    test(loop);
    const std::vector<const void *> forgotten = forgetChangesSince(before);
    llvm::append_range(changed, forgotten);
    state_ = state_ ? std::move(state_) : before;
    return llvm::any_of(forgotten, [&](const void *variable) {
      return outer.contains(variable) && before.variables.at(variable).holdsNumber();
    });
  };
  runPass();
  PathConditions after = eitherOf(state_->conditions, skipped);

  if (rehearsal.starts.size() > 1) {
    Input pass;
    llvm::append_range(pass.choices, llvm::seq_inclusive<int64_t>(2, std::ssize(rehearsal.starts)));
    const TermPtr number = input(pass).term;
    std::vector<TermPtr> isThisPass;
    for (const auto &[test, choice] : llvm::zip(llvm::drop_begin(rehearsal.tests), pass.choices)) {
      isThisPass.push_back(makeTerm(TermKind::Equal, kTruthType, {number, numberTerm(choice)}));
      state_->conditions.push_back(makeTerm(
          TermKind::Either, kTruthType, {makeTerm(TermKind::Less, kTruthType, {number, numberTerm(choice)}), test}));
    }
    define(*state_, changed, ArrayRef(rehearsal.starts).drop_front(), isThisPass);
  }
  for (unsigned pass = 2; runPass() && pass < kMostSummaryPasses;)
    ++pass;

  state_->conditions = std::move(after);
  for (const void *variable : changed)
    state_->variables[variable] = unknown();
  if (!rehearsal.hasOtherExit && !rehearsal.starts.empty())
    define(*state_, changed, rehearsal.starts, llvm::map_to_vector(rehearsal.tests, negation));
}

void Interpreter::executeLoop(const Loop &loop, bool testsFirst) {
  const uint64_t start = steps_;
  const unsigned departures = frames_.back().departures;
  beginExits(true);
  HostValue holds = testsFirst ? test(loop) : HostValue::ofInteger(1);
  uint64_t budget = kStepsOfPlainLoop, launches = 0;
  for (unsigned pass = 0; state_ && holds.isSurely(true) && pass < kMostPasses && steps_ - start < budget; ++pass) {
    const uint64_t before = log_.signature();
    executePass(loop);
    holds = test(loop);
    // A benchmark repeats its launches, and would use up the steps of the loops around it.
    if (const uint64_t own = log_.signature() - before)
      budget = std::exchange(launches, own) == own ? kStepsOfPlainLoop : kStepsOfLaunchingLoop;
  }
  // A way out that was open from the start, such as the test of an error code, does not wait for a late pass.
  const bool wasLeft = frames_.back().departures != departures;
  if (state_ && !holds.isSurely(false))
    summarise(loop, holds);
  // The passes that were cut may decide which way the loop is left, so neither way is sure to be possible.
  if (state_ && holds.isSurely(true) && (exits_.back().broken || (!wasLeft && frames_.back().departures != departures)))
    state_->conditions.push_back(doubtfulTerm(++symbols_));
  endExits();
}

void Interpreter::executeRangeLoop(const CXXForRangeStmt &loop) {
  const HostValue place = bind(loop.getRangeInit());
  const bool isStored = loop.getRangeInit() && loop.getRangeInit()->isGLValue();
  const HostValue range = isStored ? load(place) : place;
  const VarDecl *variable = loop.getLoopVariable();
  const bool isList = range.is(Kind::Record) && !range.parts->empty() && range.parts->rbegin()->first < kMostPasses &&
                      steps_ <= kStepsOfRoot;
  const bool isReference = variable->getType()->isReferenceType();
  const bool isInPlace = isReference && isStored && place.is(Kind::Address) &&
                         !loop.getRangeInit()->getType().isDestructedType() &&
                         !variable->getType().getNonReferenceType().isConstQualified();
  const auto give = [&](const HostValue &element, const HostValue &address) {
    if (!state_)
      return;
    state_->variables[&loop] = element;
    state_->variables[variable] = isInPlace ? address : isReference ? HostValue::ofAddress({&loop}) : element;
  };
  if (!isList) {
    give(unknown(), partOf(place, unknown()));
    return executeLoop({.body = loop.getBody()}, true);
  }
  beginExits(true);
  for (const auto &[index, element] : *range.parts) {
    give(element, partOf(place, HostValue::ofInteger(index)));
    executePass({.body = loop.getBody()});
  }
  endExits();
}

} // namespace cudalint
