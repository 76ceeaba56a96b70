#include "rewrite/CountedLoop.h"

namespace cudalint {

using namespace clang;

std::optional<CountedLoop> countedLoopOf(const KernelSyntax &syntax, const Stmt *statement) {
  const auto *loop = dyn_cast_or_null<ForStmt>(bare(statement));
  const auto *test =
      loop && loop->getCond() ? dyn_cast<BinaryOperator>(loop->getCond()->IgnoreParenImpCasts()) : nullptr;
  const VarDecl *counter = test ? variableIn(test->getLHS()) : nullptr;
  if (!counter || !counter->getType()->isIntegerType() || !counter->hasLocalStorage() || syntax.isExposed(*counter) ||
      !llvm::is_contained({BO_LT, BO_LE, BO_NE}, test->getOpcode()))
    return std::nullopt;
  const auto *declaration = dyn_cast_or_null<DeclStmt>(loop->getInit());
  const auto *assignment = dyn_cast_or_null<BinaryOperator>(loop->getInit());
  const auto *increment = dyn_cast_or_null<UnaryOperator>(loop->getInc());
  const auto *advance = dyn_cast_or_null<CompoundAssignOperator>(loop->getInc());
  const Expr *start = nullptr;
  if (declaration && declaration->isSingleDecl() && declaration->getSingleDecl() == counter)
    start = counter->getInit();
  else if (assignment && assignment->getOpcode() == BO_Assign && variableIn(assignment->getLHS()) == counter)
    start = assignment->getRHS();
  if (const auto *braces = dyn_cast_or_null<InitListExpr>(start))
    start = braces->getNumInits() == 1 ? braces->getInit(0) : nullptr;
  const bool advances =
      increment ? increment->isIncrementOp() && variableIn(increment->getSubExpr()) == counter
                : advance && advance->getOpcode() == BO_AddAssign && variableIn(advance->getLHS()) == counter;
  if (!start || !advances)
    return std::nullopt;

  const CountedLoop counted{loop, counter, start, test, advance ? advance->getRHS() : nullptr};
  const auto changesInLoop = [&](const VarDecl &variable) {
    return llvm::any_of(syntax.changesOf(variable), [&](const Expr *change) {
      const bool isOfHeader = &variable == counter && (change == assignment || change == loop->getInc());
      return !isOfHeader &&
             (syntax.contains(*loop, *change) || &syntax.functionOf(*change) != &syntax.functionOf(*loop));
    });
  };
  bool isSteady = !changesInLoop(*counter);
  for (const Expr *part : {&counted.bound(), counted.step, start})
    forEachStatement(part, [&](const Stmt &each) {
      if (const VarDecl *variable = isa<DeclRefExpr>(each) ? variableIn(cast<Expr>(&each)) : nullptr)
        isSteady &= variable != counter && !changesInLoop(*variable);
    });
  return isSteady ? std::optional(counted) : std::nullopt;
}

std::optional<CountedLoop> loopCounting(const KernelSyntax &syntax, const DeclRefExpr &use) {
  for (const Stmt *around = &use; around; around = syntax.parentOf(*around))
    if (const auto loop = isa<ForStmt>(around) ? countedLoopOf(syntax, around) : std::nullopt;
        loop && loop->counter == use.getDecl())
      return loop;
  return std::nullopt;
}

bool isOnlyACounter(const KernelSyntax &syntax, const VarDecl &variable) {
  return llvm::all_of(syntax.usesOf(variable),
                      [&](const DeclRefExpr *use) { return loopCounting(syntax, *use).has_value(); });
}

} // namespace cudalint
