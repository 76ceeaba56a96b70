#include "rewrite/ElementwiseHelper.h"

#include "rewrite/CountedLoop.h"
#include "rewrite/Effects.h"
#include "rewrite/Ranges.h"

namespace cudalint {
namespace {

using namespace clang;

const UnaryOperator *asUnary(const Stmt *statement, std::initializer_list<UnaryOperatorKind> kinds) {
  const auto *unary = dyn_cast_or_null<UnaryOperator>(statement);
  return unary && llvm::is_contained(kinds, unary->getOpcode()) ? unary : nullptr;
}

/// `n` in `while (n--)` and `while (n-- > 0)`.
const VarDecl *countOf(const KernelSyntax &syntax, const WhileStmt &loop) {
  const Expr *test = loop.getCond()->IgnoreParenImpCasts();
  if (const auto *above = dyn_cast<BinaryOperator>(test);
      above && above->getOpcode() == BO_GT && constantOf(syntax, *above->getRHS()) == 0)
    test = above->getLHS()->IgnoreParenImpCasts();
  return asUnary(test, {UO_PostDec}) ? variableIn(cast<UnaryOperator>(test)->getSubExpr()) : nullptr;
}

/// `n` in `for (int i = 0; i < n; ++i)` and `for (T *end = p + n; p != end; ++p, ++q)`.
const VarDecl *countOf(const KernelSyntax &syntax, const ForStmt &loop) {
  if (const std::optional<CountedLoop> counted = countedLoopOf(syntax, &loop))
    return constantOf(syntax, *counted->start) == 0 && !counted->step && counted->test->getOpcode() == BO_LT
               ? variableIn(&counted->bound())
               : nullptr;
  const auto *test = dyn_cast_or_null<BinaryOperator>(loop.getCond());
  const VarDecl *end =
      test && llvm::is_contained({BO_NE, BO_LT}, test->getOpcode()) ? variableIn(test->getRHS()) : nullptr;
  const auto *sum = end && end->hasInit() && syntax.declarationOf(*end) == loop.getInit() && !syntax.isModified(*end) &&
                            cast<DeclStmt>(loop.getInit())->isSingleDecl()
                        ? dyn_cast<BinaryOperator>(end->getInit()->IgnoreParenImpCasts())
                        : nullptr;
  bool onlySteps = true;
  forEachStatement(loop.getInc(), [&](const Stmt &part) {
    onlySteps &= isa<DeclRefExpr>(part) || asUnary(&part, {UO_PreInc, UO_PostInc}) ||
                 (isa<BinaryOperator>(part) && cast<BinaryOperator>(part).isCommaOp());
  });
  return sum && onlySteps && sum->getOpcode() == BO_Add && sum->getLHS()->getType()->isPointerType() &&
                 variableIn(sum->getLHS()) && variableIn(sum->getLHS()) == variableIn(test->getLHS())
             ? variableIn(sum->getRHS())
             : nullptr;
}

/// Whether the pointer advances once in each pass, and the body only dereferences it.
bool walks(const KernelSyntax &syntax, const ParmVarDecl &pointer, const Stmt &body) {
  const std::vector<const Expr *> changes = syntax.changesOf(pointer);
  return changes.size() == 1 && asUnary(changes[0], {UO_PreInc, UO_PostInc}) && !syntax.isExposed(pointer) &&
         llvm::all_of(syntax.usesOf(pointer), [&](const DeclRefExpr *use) {
           const Stmt *user = syntax.userOf(*use);
           return !syntax.contains(body, *use) ||
                  asUnary(asUnary(user, {UO_PostInc}) ? syntax.userOf(*user) : user, {UO_Deref});
         });
}

} // namespace

const ParmVarDecl *elementCountOf(const KernelSyntax &syntax, const FunctionDecl &helper) {
  const auto *counting = dyn_cast<ForStmt>(bare(helper.getBody()));
  const auto *waiting = dyn_cast<WhileStmt>(bare(helper.getBody()));
  if (!counting && !waiting)
    return nullptr;
  const auto *body = dyn_cast<Expr>(bare(counting ? counting->getBody() : waiting->getBody()));
  const auto *count = dyn_cast_or_null<ParmVarDecl>(counting ? countOf(syntax, *counting) : countOf(syntax, *waiting));
  if (!body || !count || syntax.usesOf(*count).size() != 1)
    return nullptr;

  bool isAlike = true;
  forEachStatement(body, [&](const Stmt &part) {
    isAlike &= !isa<AbstractConditionalOperator>(part) &&
               !(isa<BinaryOperator>(part) && cast<BinaryOperator>(part).isLogicalOp());
  });
  const Effects effects = effectsOf(syntax, body);
  for (const MemoryUse &use : effects.uses)
    if (use.isWrite && use.regions.begin()->kind() != Region::Kind::Local) {
      const UnaryOperator *target = use.object ? asUnary(use.object->IgnoreParens(), {UO_Deref}) : nullptr;
      const Expr *pointer = target ? target->getSubExpr()->IgnoreParenImpCasts() : nullptr;
      isAlike &=
          pointer && isa_and_nonnull<ParmVarDecl>(variableIn(changedBy(*pointer) ? changedBy(*pointer) : pointer));
    }
  isAlike &= llvm::all_of(effects.named,
                          [](const VarDecl *each) { return !each->isLocalVarDecl() || each->isStaticLocal(); }) &&
             llvm::all_of(helper.parameters(), [&](const ParmVarDecl *each) {
               return each == count ||
                      (each->getType()->isPointerType() ? walks(syntax, *each, *body) : !syntax.isModified(*each));
             });
  return isAlike ? count : nullptr;
}

} // namespace cudalint
