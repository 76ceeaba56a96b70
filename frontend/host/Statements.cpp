#include "frontend/host/Interpreter.h"

#include "frontend/host/Contradictions.h"

#include <clang/AST/ASTContext.h>

namespace cudalint {

using namespace clang;
using Kind = HostValue::Kind;

void Interpreter::run(const FunctionDecl &function, bool isCalled) {
  state_.emplace();
  steps_ = 0;
  escaped_.clear();
  std::vector<HostValue> arguments;
  for (const ParmVarDecl *parameter : function.parameters())
    arguments.push_back(isCalled ? unknown() : argumentFor(function, *parameter));
  invoke(&function, HostValue::ofAddress({&function}), arguments);
}

Interpreter::State Interpreter::assuming(State state, const HostValue &condition, bool holds) const {
  if (!state || condition.isSurely(!holds))
    return std::nullopt;
  if (!condition.isSurely(holds))
    state->conditions.push_back(holds ? condition.formula() : negation(condition.formula()));
  const HostValue *rest = &condition;
  while (rest->is(Kind::Choice) &&
         (rest->alternative(true).isSurely(!holds) || rest->alternative(false).isSurely(!holds))) {
    const bool taken = rest->alternative(false).isSurely(!holds);
    state->facts[rest->symbol] = taken ? 1 : 0;
    rest = &rest->alternative(taken);
  }
  if (rest->is(Kind::Unknown))
    state->facts[rest->symbol] = holds ? 1 : 0;
  if (const auto equality = equalities_.find(rest->symbol); holds && equality != equalities_.end())
    state->facts.insert(equality->second);
  return state;
}

HostValue Interpreter::branch(const HostValue &condition, llvm::function_ref<HostValue()> ifTrue,
                              llvm::function_ref<HostValue()> ifFalse) {
  if (condition.isSurely(true) || condition.isSurely(false))
    return condition.isSurely(true) ? ifTrue() : ifFalse();
  // Tests of one unknown share its symbol, which keeps the values that they choose in step.
  Symbol symbol = condition.is(Kind::Unknown) ? condition.symbol : ++symbols_;
  bool isNegated = false;
  if (condition.is(Kind::Choice))
    for (const bool holds : {true, false})
      if (condition.alternative(true).isSurely(holds) && condition.alternative(false).isSurely(!holds))
        std::tie(symbol, isNegated) = std::pair(condition.symbol, !holds);

  steps_ += state_ ? state_->variables.size() / 4 : 0;
  State other = assuming(state_, condition, false);
  state_ = assuming(std::move(state_), condition, true);
  HostValue first = ifTrue();
  std::swap(state_, other);
  HostValue second = ifFalse();
  if (!other || !state_)
    (other ? second : first) = other ? first : second;
  if (isNegated) {
    std::swap(first, second);
    std::swap(state_, other);
  }
  Condition chosen{symbol, isNegated ? negation(condition.formula()) : condition.formula()};
  state_ = join(chosen, std::move(other), std::move(state_));
  return HostValue::choose(chosen, first, second);
}

Condition Interpreter::leaveTo(State &target) {
  Condition isTaken{++symbols_};
  target = join(isTaken, std::exchange(state_, std::nullopt), std::move(target));
  return isTaken;
}

void Interpreter::declare(const VarDecl &variable) {
  if (variable.hasGlobalStorage())
    return;
  std::erase_if(escaped_, [&](const Location &place) { return place.root == &variable; });
  const HostValue value = evaluateAt(variable.getInit(), variable.getType(), HostValue::ofAddress({&variable}));
  log_.name(value, variable);
  if (state_)
    state_->variables[&variable] = variable.isInvalidDecl() ? unknown() : value;
  // One that is returned in place lives on in the caller.
  if (!variable.isInvalidDecl() && variable.getType().isDestructedType() && !variable.isNRVOVariable())
    frames_.back().toDestroy.push_back(&variable);
}

void Interpreter::destroyVariables(size_t kept) {
  for (size_t index = frames_.back().toDestroy.size(); index > kept && state_; --index) {
    const VarDecl *variable = frames_.back().toDestroy[index - 1];
    destroy(HostValue::ofAddress({variable}), variable->getType());
  }
}

void Interpreter::executeReturn(const ReturnStmt &exit) {
  const HostValue result = frames_.back().function->getReturnType()->isReferenceType() ? bind(exit.getRetValue())
                                                                                       : evaluate(exit.getRetValue());
  log_.expose(frames_.size() == 1 ? result : HostValue());
  destroyVariables(0);
  if (!state_)
    return;
  Frame &frame = frames_.back();
  ++frame.departures;
  const Condition isTaken = leaveTo(frame.returned);
  frame.result = isTaken.term ? HostValue::choose(isTaken, result, frame.result) : result;
}

void Interpreter::executeBreak(bool continues) {
  size_t depth = exits_.size();
  while (depth > 0 && continues && !exits_[depth - 1].isLoop)
    --depth;
  if (depth == 0)
    return;
  destroyVariables(exits_[depth - 1].outerVariables);
  leaveTo(continues ? exits_[depth - 1].continued : exits_[depth - 1].broken);
}

HostValue Interpreter::matches(const HostValue &selector, const CaseStmt &label) {
  const auto compare = [&](BinaryOperatorKind operation, const Expr *bound) {
    return compute(operation, selector, evaluate(bound), context_.BoolTy, bound->getType());
  };
  if (!label.caseStmtIsGNURange())
    return compare(BO_EQ, label.getLHS());
  return branch(
      compare(BO_GE, label.getLHS()), [&] { return compare(BO_LE, label.getRHS()); },
      [] { return HostValue::ofInteger(0); });
}

void Interpreter::executeSwitch(const SwitchStmt &choice) {
  execute(choice.getInit());
  execute(choice.getConditionVariableDeclStmt());
  const HostValue selector = evaluate(choice.getCond());
  const Stmt *fallback = nullptr;
  for (const SwitchCase *label = choice.getSwitchCaseList(); label; label = label->getNextSwitchCase())
    if (const auto *each = dyn_cast<CaseStmt>(label); each && state_) {
      const HostValue isTaken = matches(resolve(selector, state_->facts), *each);
      if (State entry = assuming(state_, isTaken, true))
        frames_.back().jumps[label] = std::move(entry);
      state_ = assuming(std::move(state_), isTaken, false);
    } else if (!each) {
      fallback = label;
    }
  // An integer that is cast to an enumeration may well be none of its names.
  const bool namesAll =
      !fallback && choice.isAllEnumCasesCovered() && !isa<ExplicitCastExpr>(choice.getCond()->IgnoreParenImpCasts());
  if (state_ && !selector.is(Kind::Integer) &&
      (namesAll || (!state_->conditions.empty() && contradict(state_->conditions))))
    state_.reset();
  beginExits(false);
  leaveTo(fallback ? frames_.back().jumps[fallback] : exits_.back().broken);
  execute(choice.getBody());
  endExits();
}

void Interpreter::arriveAt(const Stmt &label) {
  Condition hasJumped{++symbols_};
  if (auto jump = frames_.back().jumps.extract(&label))
    state_ = join(hasJumped, std::move(jump.mapped()), std::move(state_));
  if (!state_ || !calls_.isJumpedBackTo(&label))
    return;
  // This pass stands for every later one too.
  HostState later = *state_;
  for (const Decl *each : frames_.back().function->decls())
    if (const auto *local = dyn_cast<VarDecl>(each);
        local && !local->getType().getNonReferenceType().isConstQualified() && later.variables.contains(local)) {
      if (const HostValue &value = later.variables[local]; value.is(Kind::Address))
        store(value, unknown());
      else
        later.variables[local] = unknown();
    }
  store(frames_.back().self, unknown());
  forgetChangesSince(later);
}

void Interpreter::executeIf(const IfStmt &choice) {
  execute(choice.getInit());
  execute(choice.getConditionVariableDeclStmt());
  const auto running = [this](const Stmt *side) { return [this, side] { return execute(side), HostValue(); }; };
  const HostValue condition = evaluate(choice.getCond());
  branch(condition, running(choice.getThen()), running(choice.getElse()));
  if (frames_.back().jumps.empty() || condition.isSurely(true) == condition.isSurely(false))
    return;
  // Another path may jump into the side that was not taken.
  State taken = std::exchange(state_, std::nullopt);
  execute(condition.isSurely(true) ? choice.getElse() : choice.getThen());
  leaveTo(taken);
  state_ = std::move(taken);
}

void Interpreter::mayThrow() {
  if (!state_ || thrown_.empty())
    return;
  const HostState present = *state_;
  for (State &thrown : thrown_) {
    if (thrown) {
      forgetChangesSince(*thrown);
      state_->conditions = eitherOf(state_->conditions, thrown->conditions);
      state_->facts.clear();
    }
    thrown = std::exchange(state_, present);
  }
}

void Interpreter::executeTry(const CXXTryStmt &attempt) {
  thrown_.emplace_back();
  execute(attempt.getTryBlock());
  State ended = std::move(state_), caught = std::move(thrown_.back());
  thrown_.pop_back();
  if (caught)
    caught->conditions.push_back(unknown().formula());
  for (const Stmt *handler : llvm::drop_begin(attempt.children())) {
    state_ = caught;
    execute(cast<CXXCatchStmt>(handler)->getHandlerBlock());
    leaveTo(ended);
  }
  state_ = std::move(ended);
}

void Interpreter::execute(const Stmt *statement) {
  for (; isa_and_present<SwitchCase, LabelStmt>(statement); statement = isa<LabelStmt>(statement)
                                                                            ? cast<LabelStmt>(statement)->getSubStmt()
                                                                            : cast<SwitchCase>(statement)->getSubStmt())
    arriveAt(*statement);
  if (!statement)
    return;
  if (!state_) {
    // Another path may wait at a label inside it.
    if (!isa<Expr>(statement) && !frames_.back().jumps.empty())
      for (const Stmt *child : statement->children())
        execute(child);
    return;
  }
  const size_t outerVariables = frames_.back().toDestroy.size();
  executeForm(*statement);
  if (isa<DeclStmt>(statement))
    return;
  destroyVariables(outerVariables);
  frames_.back().toDestroy.resize(outerVariables);
}

void Interpreter::executeForm(const Stmt &statement) {
  if (const auto *expression = dyn_cast<Expr>(&statement)) {
    bind(expression);
  } else if (const auto *group = dyn_cast<DeclStmt>(&statement)) {
    for (const Decl *each : group->decls())
      if (const auto *variable = dyn_cast<VarDecl>(each))
        declare(*variable);
  } else if (const auto *choice = dyn_cast<IfStmt>(&statement)) {
    executeIf(*choice);
  } else if (const auto *choice = dyn_cast<SwitchStmt>(&statement)) {
    executeSwitch(*choice);
  } else if (const auto *loop = dyn_cast<ForStmt>(&statement)) {
    execute(loop->getInit());
    executeLoop({loop->getCond(), loop->getBody(), loop->getInc()}, true);
  } else if (const auto *loop = dyn_cast<WhileStmt>(&statement)) {
    executeLoop({loop->getCond(), loop->getBody()}, true);
  } else if (const auto *loop = dyn_cast<DoStmt>(&statement)) {
    executeLoop({loop->getCond(), loop->getBody()}, false);
  } else if (const auto *loop = dyn_cast<CXXForRangeStmt>(&statement)) {
    executeRangeLoop(*loop);
  } else if (const auto *exit = dyn_cast<ReturnStmt>(&statement)) {
    executeReturn(*exit);
  } else if (isa<BreakStmt, ContinueStmt>(statement)) {
    executeBreak(isa<ContinueStmt>(statement));
  } else if (const auto *attempt = dyn_cast<CXXTryStmt>(&statement)) {
    executeTry(*attempt);
  } else if (const auto *jump = dyn_cast<GotoStmt>(&statement)) {
    ++frames_.back().departures;
    leaveTo(frames_.back().jumps[jump->getLabel()->getStmt()]);
  } else {
    for (const Stmt *child : statement.children())
      execute(child);
  }
}

} // namespace cudalint
