#include "frontend/host/Interpreter.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/StmtCXX.h>

namespace cudalint {

using namespace clang;
using Kind = HostValue::Kind;

void Interpreter::run(const FunctionDecl &function, bool isCalled) {
  state_.emplace();
  steps_ = 0;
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
  const bool isReference = variable.getType()->isReferenceType();
  const HostValue value = !variable.getInit() ? unknown()
                          : isReference       ? bind(variable.getInit())
                                              : evaluate(variable.getInit());
  log_.name(value, variable);
  if (state_)
    state_->variables[&variable] = variable.isInvalidDecl() ? unknown() : value;
}

void Interpreter::executeSwitch(const SwitchStmt &choice) {
  const HostValue selector = evaluate(choice.getCond());
  llvm::DenseMap<const Stmt *, State> entries;
  const Stmt *fallback = nullptr;
  for (const SwitchCase *label = choice.getSwitchCaseList(); label; label = label->getNextSwitchCase())
    if (const auto *each = dyn_cast<CaseStmt>(label); each && state_) {
      const HostValue matches =
          compute(BO_EQ, resolve(selector, state_->facts), evaluate(each->getLHS()), context_.BoolTy);
      entries[label] = assuming(state_, matches, true);
      state_ = assuming(std::move(state_), matches, false);
    } else if (!each) {
      fallback = label;
    }
  exits_.push_back({.isLoop = false});
  leaveTo(fallback ? entries[fallback] : exits_.back().broken);

  const auto *body = dyn_cast<CompoundStmt>(choice.getBody());
  for (const Stmt *statement :
       body ? ArrayRef<const Stmt *>(body->body_begin(), body->size()) : ArrayRef<const Stmt *>()) {
    for (; isa<SwitchCase>(statement); statement = cast<SwitchCase>(statement)->getSubStmt()) {
      Condition isEntered{++symbols_};
      state_ = join(isEntered, std::move(entries[statement]), std::move(state_));
    }
    execute(statement);
  }
  leaveTo(exits_.back().broken);
  state_ = std::move(exits_.back().broken);
  exits_.pop_back();
}

void Interpreter::execute(const Stmt *statement) {
  if (!statement || !state_)
    return;
  const auto running = [this](const Stmt *side) { return [this, side] { return execute(side), HostValue(); }; };
  if (const auto *expression = dyn_cast<Expr>(statement)) {
    bind(expression);
  } else if (const auto *group = dyn_cast<DeclStmt>(statement)) {
    for (const Decl *each : group->decls())
      if (const auto *variable = dyn_cast<VarDecl>(each))
        declare(*variable);
  } else if (const auto *choice = dyn_cast<IfStmt>(statement)) {
    execute(choice->getInit());
    execute(choice->getConditionVariableDeclStmt());
    branch(evaluate(choice->getCond()), running(choice->getThen()), running(choice->getElse()));
  } else if (const auto *choice = dyn_cast<SwitchStmt>(statement)) {
    executeSwitch(*choice);
  } else if (const auto *loop = dyn_cast<ForStmt>(statement)) {
    execute(loop->getInit());
    executeLoop({loop->getCond(), loop->getBody(), loop->getInc()}, true);
  } else if (const auto *loop = dyn_cast<WhileStmt>(statement)) {
    executeLoop({loop->getCond(), loop->getBody()}, true);
  } else if (const auto *loop = dyn_cast<DoStmt>(statement)) {
    executeLoop({loop->getCond(), loop->getBody()}, false);
  } else if (const auto *loop = dyn_cast<CXXForRangeStmt>(statement)) {
    executeRangeLoop(*loop);
  } else if (const auto *exit = dyn_cast<ReturnStmt>(statement)) {
    const HostValue result = frames_.back().function->getReturnType()->isReferenceType()
                                 ? bind(exit->getRetValue())
                                 : evaluate(exit->getRetValue());
    log_.expose(frames_.size() == 1 ? result : HostValue());
    const bool isReached = state_.has_value();
    Frame &frame = frames_.back();
    if (const Condition isTaken = leaveTo(frame.returned); isReached)
      frame.result = isTaken.term ? HostValue::choose(isTaken, result, frame.result) : result;
  } else if (isa<BreakStmt>(statement) && !exits_.empty()) {
    leaveTo(exits_.back().broken);
  } else if (isa<ContinueStmt>(statement)) {
    if (const auto loop = llvm::find_if(llvm::reverse(exits_), [](const Exits &each) { return each.isLoop; });
        loop != exits_.rend())
      leaveTo(loop->continued);
  } else if (const auto *attempt = dyn_cast<CXXTryStmt>(statement)) {
    execute(attempt->getTryBlock());
  } else {
    for (const Stmt *child : statement->children())
      execute(child);
  }
}

} // namespace cudalint
