#include "rewrite/Effects.h"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>

namespace cudalint {
namespace {

using namespace clang;

constexpr unsigned kAllAxes = 7;

bool isLoop(const Stmt &statement) { return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement); }

bool isWritable(QualType parameter) {
  return !parameter->getPointeeType().isNull() && !parameter->getPointeeType().isConstQualified();
}

class Collector {
public:
  Collector(const KernelSyntax &syntax, Effects &effects) : syntax_(syntax), effects_(effects) {}

  void collect(const Stmt *root) {
    root_ = root;
    visit(root, 0);
  }

private:
  bool isOutside(const VarDecl &variable) const {
    const DeclStmt *declaration = syntax_.declarationOf(variable);
    return !declaration || !syntax_.contains(*root_, *declaration);
  }

  /// Takes over only what the value of code elsewhere depends on.
  void dependOn(const Stmt *code) {
    const Stmt *root = std::exchange(root_, code);
    const Effects outer = effects_;
    visit(code, 0);
    effects_.named = outer.named;
    effects_.assigned = outer.assigned;
    effects_.storedThrough = outer.storedThrough;
    effects_.hasJump = outer.hasJump;
    root_ = root;
  }

  /// The counter of a `for` loop around the statement varies only as the loop's header does.
  const ForStmt *loopCounting(const VarDecl &variable) const {
    const DeclStmt *declaration = syntax_.declarationOf(variable);
    const auto *loop = declaration ? dyn_cast_or_null<ForStmt>(syntax_.parentOf(*declaration)) : nullptr;
    if (!loop || llvm::is_contained(counting_, loop))
      return loop;
    Effects body;
    Collector inner(syntax_, body);
    inner.counting_ = counting_;
    inner.counting_.push_back(loop);
    inner.collect(loop->getBody());
    return body.assigned.contains(&variable) ? nullptr : loop;
  }

  void name(const VarDecl &variable) {
    if (variable.getName() == "threadIdx") {
      effects_.threadAxes = kAllAxes;
      return;
    }
    const CXXRecordDecl *group = variable.getType().getNonReferenceType()->getAsCXXRecordDecl();
    if ((group && group->getName() == "thread_block") || variable.getName() == "blockDim" ||
        variable.getName() == "warpSize" || !isOutside(variable))
      return;
    effects_.named.insert(&variable);
    if (variable.isConstexpr() || !followed_.insert(&variable).second)
      return;
    if (variable.hasGlobalStorage()) {
      effects_.variesByBlock |= !variable.getType().isConstQualified() || !variable.hasInit();
    } else if (isa<ParmVarDecl>(variable) && !syntax_.isModified(variable)) {
      effects_.variesByBlock = true;
      followArguments(cast<ParmVarDecl>(variable));
    } else if (!syntax_.isModified(variable)) {
      dependOn(variable.getInit());
    } else if (const ForStmt *loop = loopCounting(variable)) {
      for (const Stmt *part : std::array<const Stmt *, 3>{loop->getInit(), loop->getCond(), loop->getInc()})
        dependOn(part);
    } else {
      effects_.hasUnknownValue = true;
    }
  }

  void followArguments(const ParmVarDecl &parameter) {
    for (const Stmt *statement : syntax_.statements())
      if (const auto *call = dyn_cast<CallExpr>(statement);
          call && call->getDirectCallee() && call->getDirectCallee()->getDefinition() == parameter.getDeclContext())
        if (const unsigned index =
                parameter.getFunctionScopeIndex() +
                (isa<CXXOperatorCallExpr>(call) && isa<CXXMethodDecl>(call->getDirectCallee()) ? 1 : 0);
            index < call->getNumArgs())
          dependOn(call->getArg(index));
  }

  void store(const Expr *target) {
    const VarDecl *base = baseOf(target);
    const Expr *whole = target->IgnoreParenImpCasts();
    while (isa<MemberExpr>(whole) && !cast<MemberExpr>(whole)->isArrow())
      whole = cast<MemberExpr>(whole)->getBase()->IgnoreParenImpCasts();
    const bool isVariable = variableIn(whole) && base && base->hasLocalStorage() && !base->getType()->isReferenceType();
    const bool isLocalArray = base && base->hasLocalStorage() && base->getType()->isArrayType();
    if (!base)
      effects_.hasOpaqueCall = true;
    else if (!isVariable && !isLocalArray)
      effects_.storedThrough.insert(base);
    else if (isOutside(*base))
      effects_.assigned.insert(base);
  }

  void call(const CallExpr &invocation) {
    const FunctionDecl *callee = invocation.getDirectCallee();
    const StringRef name = callee && callee->getIdentifier() ? callee->getName() : "";
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
    effects_.hasBarrier |= isBarrier(invocation);
    if (name == "thread_rank" || name == "thread_index" || name == "meta_group_rank")
      effects_.threadAxes = kAllAxes;
    effects_.variesByBlock |= name.starts_with("this_grid") || name == "group_index";
    effects_.hasOpaqueCall |= !callee || name.starts_with("atomic") || name == "printf" || name.contains("shfl") ||
                              name.ends_with("_sync") || name.starts_with("clock") || name.starts_with("curand") ||
                              name == "__syncwarp";
    const unsigned skipped = method && isa<CXXOperatorCallExpr>(invocation) ? 1 : 0;
    if (const auto *member = dyn_cast<CXXMemberCallExpr>(&invocation);
        method && !method->isConst() && !method->isStatic())
      store(member ? member->getImplicitObjectArgument() : invocation.getArg(0));
    for (unsigned index = skipped;
         callee && index < std::min(invocation.getNumArgs(), callee->getNumParams() + skipped); ++index)
      if (const QualType type = callee->getParamDecl(index - skipped)->getType();
          type->isPointerType() && isWritable(type) && baseOf(invocation.getArg(index)))
        effects_.storedThrough.insert(baseOf(invocation.getArg(index)));
      else if (type->isLValueReferenceType() && isWritable(type))
        store(invocation.getArg(index));
    if (const FunctionDecl *definition = callee ? callee->getDefinition() : nullptr;
        definition && syntax_.unit().isUserCode(definition->getLocation()) && followed_.insert(definition).second) {
      for (const ParmVarDecl *parameter : definition->parameters())
        followed_.insert(parameter); // The arguments are visited where they stand.
      dependOn(definition->getBody());
    }
  }

  void visit(const Stmt *statement, unsigned breakable) {
    if (!statement)
      return;
    if (const auto *expression = dyn_cast<Expr>(statement))
      if (const std::optional<unsigned> axis = threadAxisIn(*expression)) {
        effects_.threadAxes |= 1U << *axis;
        return;
      }
    effects_.hasJump |=
        isa<ReturnStmt, GotoStmt>(statement) || (isa<BreakStmt, ContinueStmt>(statement) && breakable == 0);
    effects_.hasOpaqueCall |= isa<AsmStmt>(statement);
    if (const auto *reference = dyn_cast<DeclRefExpr>(statement); reference && isa<VarDecl>(reference->getDecl()))
      name(*cast<VarDecl>(reference->getDecl()));
    else if (const auto *binary = dyn_cast<BinaryOperator>(statement); binary && binary->isAssignmentOp())
      store(binary->getLHS());
    else if (const auto *unary = dyn_cast<UnaryOperator>(statement); unary && unary->isIncrementDecrementOp())
      store(unary->getSubExpr());
    else if (const auto *invocation = dyn_cast<CallExpr>(statement))
      call(*invocation);
    else if (const auto *value = dyn_cast<OpaqueValueExpr>(statement))
      visit(value->getSourceExpr(), breakable);
    for (const Stmt *child : statement->children())
      visit(child, breakable + (isLoop(*statement) || isa<SwitchStmt>(statement) ? 1 : 0));
  }

  const KernelSyntax &syntax_;
  Effects &effects_;
  const Stmt *root_ = nullptr;
  llvm::DenseSet<const Decl *> followed_;
  std::vector<const ForStmt *> counting_;
};

bool hasUniformHeader(const KernelSyntax &syntax, const Stmt &construct, const Stmt &inside) {
  const auto *branch = dyn_cast<IfStmt>(&construct);
  if (isa<CompoundStmt, AttributedStmt>(construct) || (!branch && !isLoop(construct)))
    return isa<CompoundStmt, AttributedStmt>(construct);
  if (branch)
    return effectsOf(syntax, branch->getCond()).isUniform();
  return llvm::all_of(construct.children(),
                      [&](const Stmt *part) { return part == &inside || effectsOf(syntax, part).isUniform(); });
}

/// Whether the conditions around the statement are the same for all threads.
bool isUnderUniformConditions(const KernelSyntax &syntax, const Stmt &statement) {
  const Stmt *parent = syntax.parentOf(statement);
  return !parent || (hasUniformHeader(syntax, *parent, statement) && isUnderUniformConditions(syntax, *parent));
}

} // namespace

std::optional<unsigned> threadAxisIn(const Expr &expression) {
  const auto *property = dyn_cast<PseudoObjectExpr>(expression.IgnoreParenImpCasts());
  const auto *component = property ? dyn_cast<MSPropertyRefExpr>(property->getSyntacticForm()) : nullptr;
  const auto *base = component ? dyn_cast<OpaqueValueExpr>(component->getBaseExpr()) : nullptr;
  const VarDecl *variable = variableIn(base ? base->getSourceExpr() : nullptr);
  if (!variable || variable->getName() != "threadIdx")
    return std::nullopt;
  return component->getPropertyDecl()->getName()[0] - 'x';
}

const VarDecl *baseOf(const Expr *expression) {
  expression = expression->IgnoreParenCasts();
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(expression))
    return baseOf(element->getBase());
  if (const auto *member = dyn_cast<MemberExpr>(expression))
    return baseOf(member->getBase());
  if (const auto *unary = dyn_cast<UnaryOperator>(expression))
    return baseOf(unary->getSubExpr());
  if (const auto *sum = dyn_cast<BinaryOperator>(expression); sum && sum->isAdditiveOp())
    return baseOf(sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS());
  return variableIn(expression);
}

Effects effectsOf(const KernelSyntax &syntax, const Stmt *statement) {
  Effects effects;
  Collector(syntax, effects).collect(statement);
  return effects;
}

bool isReachedTogether(const KernelSyntax &syntax, const Stmt &statement) {
  const FunctionDecl &function = syntax.functionOf(statement);
  bool isEarlier = true;
  for (const Stmt *other : syntax.statements()) {
    isEarlier &= other != &statement;
    if (!isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(other) || &syntax.functionOf(*other) != &function)
      continue;
    const Stmt *loop = syntax.parentOf(*other);
    while (loop && (!isLoop(*loop) || (isa<ReturnStmt>(other) && !syntax.contains(*loop, statement))))
      loop = syntax.parentOf(*loop);
    const bool maySkipIt =
        (loop && syntax.contains(*loop, statement)) || (isEarlier && isa<ReturnStmt, GotoStmt>(other));
    if (maySkipIt && !isUnderUniformConditions(syntax, *other))
      return false;
  }
  return isUnderUniformConditions(syntax, statement);
}

} // namespace cudalint
