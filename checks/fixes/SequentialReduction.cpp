// Rewrites `s[2 * step * t] += s[2 * step * t + step]`, with a step that doubles, as `s[t] += s[t + step]`.
#include "checks/fixes/LayoutFix.h"
#include "rewrite/Effects.h"
#include "rewrite/Polynomial.h"
#include "rewrite/Ranges.h"
#include "rewrite/Uniformity.h"

namespace cudalint {
namespace {

using namespace clang;

/// `for (T step = 1; step < count; step *= 2)`, or with `<<= 1`.
struct DoublingLoop {
  const ForStmt *loop = nullptr;
  const VarDecl *step = nullptr;
  const BinaryOperator *test = nullptr;
};

std::optional<DoublingLoop> doublingLoopOf(const KernelSyntax &syntax, const Stmt &statement) {
  const auto *loop = dyn_cast<ForStmt>(&statement);
  const auto *test =
      loop && loop->getCond() ? dyn_cast<BinaryOperator>(loop->getCond()->IgnoreParenImpCasts()) : nullptr;
  const auto *advance = test ? dyn_cast_or_null<CompoundAssignOperator>(loop->getInc()) : nullptr;
  const VarDecl *step = advance ? variableIn(test->getLHS()) : nullptr;
  if (!step || test->getOpcode() != BO_LT || variableIn(advance->getLHS()) != step || !step->hasInit() ||
      syntax.declarationOf(*step) != loop->getInit() || constantOf(syntax, *step->getInit()) != 1 ||
      syntax.changesOf(*step).size() != 1 || syntax.isExposed(*step) ||
      !llvm::is_contained({BO_MulAssign, BO_ShlAssign}, advance->getOpcode()) ||
      constantOf(syntax, *advance->getRHS()) != (advance->getOpcode() == BO_MulAssign ? 2 : 1))
    return std::nullopt;
  return DoublingLoop{loop, step, test};
}

/// The `t` of a product of 2, the step and `t`, in any order.
const Expr *threadIn(const KernelSyntax &syntax, const Expr &index, const VarDecl &step) {
  Polynomial rest(syntax, index);
  const Polynomial scale = rest.extract([&](const Expr &factor) { return variableIn(&factor) == &step; });
  const Expr *thread = nullptr;
  forEachStatement(&index, [&](const Stmt &part) {
    if (const auto *value = dyn_cast<Expr>(&part);
        value && !thread && value->getType()->isIntegerType() && Polynomial(syntax, *value) * 2 == scale)
      thread = value;
  });
  return rest.constant() == 0 && thread && !variationOf(syntax, thread).isUniform() ? thread : nullptr;
}

/// The body is `T index = 2 * step * t; if (index < count) ...;` and a barrier.
Proposal rewrite(const KernelSyntax &syntax, const DoublingLoop &doubling) {
  const auto &[loop, step, test] = doubling;
  const auto *body = dyn_cast<CompoundStmt>(loop->getBody());
  if (!body || body->size() != 3 || !isBarrier(*body->body_back()))
    return {};
  const auto *declaration = dyn_cast<DeclStmt>(body->body_front());
  const auto *index =
      declaration && declaration->isSingleDecl() ? dyn_cast<VarDecl>(declaration->getSingleDecl()) : nullptr;
  const auto *guard = dyn_cast<IfStmt>(body->body_begin()[1]);
  const auto *bound =
      guard && !guard->getElse() ? dyn_cast<BinaryOperator>(guard->getCond()->IgnoreParenImpCasts()) : nullptr;
  const Expr *thread =
      index && index->hasInit() && !syntax.isModified(*index) ? threadIn(syntax, *index->getInit(), *step) : nullptr;
  if (!thread || !bound || bound->getOpcode() != BO_LT || !effectsOf(syntax, bound).named.contains(index) ||
      Polynomial(syntax, *bound->getRHS()) != Polynomial(syntax, *test->getRHS()))
    return {};
  // Both variables serve only to name the two elements that a pass combines.
  for (const VarDecl *variable : {index, step})
    for (const DeclRefExpr *use : syntax.usesOf(*variable)) {
      const Stmt *user = syntax.userOf(*use);
      if (const auto *sum = dyn_cast<BinaryOperator>(user);
          sum && sum->getOpcode() == BO_Add &&
          std::set{variableIn(sum->getLHS()), variableIn(sum->getRHS())} == std::set{index, step})
        user = syntax.userOf(*sum);
      else if (variable == step && syntax.contains(*guard, *use))
        return {};
      if (syntax.contains(*guard, *use) && user != bound && !isa<ArraySubscriptExpr>(user))
        return {};
    }

  EditList edits(syntax.unit());
  const auto replace = [&](const Stmt &node, const std::string &text) {
    edits.replace(edits.spanOf(node.getSourceRange()), text);
  };
  const std::string name = step->getNameAsString();
  replace(*step->getInit(), edits.operandOf(*test->getRHS()) + " / 2");
  replace(*test, name + " > 0");
  replace(*loop->getInc(), name + " /= 2");
  replace(*index->getInit(), edits.textOf(*thread));
  replace(*bound, index->getNameAsString() + " < " + name);
  edits.require("'" + edits.textOf(*test->getRHS()) +
                "' is a power of two, the order in which the elements are combined does not matter, and only element "
                "0 is used afterwards");
  Proposal proposal;
  proposal.add(edits, {{"halve the stride in each pass, so that neighbouring threads combine neighbouring elements"}});
  return proposal;
}

/// Whether all that is read after the loop, in the kernel's own order of accesses, is the first element of a part.
bool usesOnlyTheResult(const FixRequest &request, const SourcePlace &end) {
  return llvm::all_of(request.accesses(), [&](const auto &each) {
    return llvm::none_of(each.first->sharedAccesses, [&](const SharedAccess &other) {
      return &other > each.second && other.buffer == each.second->buffer && other.kind != AccessKind::Write &&
             other.footprint.size() > 1 && other.where.frames[0].file == end.file &&
             other.where.frames[0].line > end.line;
    });
  });
}

} // namespace

Proposal addressSequentially(const FixRequest &request) {
  const KernelSyntax &syntax = request.syntax;
  for (const Stmt *around = syntax.expressionAt(request.finding.frames[0]); around; around = syntax.parentOf(*around))
    if (doublingLoopOf(syntax, *around) && usesOnlyTheResult(request, syntax.unit().placeOf(around->getEndLoc())))
      return proposeForEachCopy(request, *around, [](const KernelSyntax &user, const Stmt &copy) {
        const std::optional<DoublingLoop> loop = doublingLoopOf(user, copy);
        return loop ? rewrite(user, *loop) : Proposal();
      });
  return {};
}

} // namespace cudalint
