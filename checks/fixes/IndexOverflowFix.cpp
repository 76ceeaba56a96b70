// The fix for index-overflow: 64 bits for the arithmetic, and for the variable that keeps its result.
#include "checks/fixes/Proposal.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace cudalint {
namespace {

using namespace clang;

/// It needs no header.
constexpr const char *kWideType = "long long";

bool isNarrow(QualType type, const ASTContext &context) {
  return type->isIntegerType() && context.getIntWidth(type) <= 32;
}

const BinaryOperator *arithmeticIn(const Stmt *statement) {
  const auto *operation = dyn_cast_or_null<BinaryOperator>(statement);
  return operation &&
                 (operation->isAdditiveOp() || operation->getOpcode() == BO_Mul || operation->getOpcode() == BO_Shl)
             ? operation
             : nullptr;
}

class Widening {
public:
  explicit Widening(const KernelSyntax &syntax)
      : edits(syntax.unit()), syntax_(syntax), context_(syntax.unit().context()) {}

  /// Makes each product in the sum wide, or else its first term.
  void widen(const Expr &sum) {
    if (!widenProducts(sum))
      convert(sum);
  }

  void widen(const VarDecl &variable) {
    const DeclStmt *declaration = syntax_.declarationOf(variable);
    const TypeLoc type = variable.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
    if (!declaration || !declaration->isSingleDecl() || syntax_.isExposed(variable))
      return edits.refuse("'" + variable.getName() + "' cannot be widened by itself");
    if (!type.getContainedAutoTypeLoc())
      edits.replace(edits.spanOf(type.getSourceRange()), kWideType);
    if (variable.getInit())
      widenProducts(*variable.getInit());
    for (const Expr *change : syntax_.changesOf(variable))
      if (const auto *assignment = dyn_cast<BinaryOperator>(change))
        widenProducts(*assignment->getRHS());
    edits.require("all that uses '" + variable.getName() + "' is right for a 64-bit integer");
  }

  EditList edits;

private:
  /// A conversion of its first operand makes the whole of a chain of operations wide.
  void convert(const Expr &expression) {
    const Expr *first = expression.IgnoreParenImpCasts();
    while (const BinaryOperator *operation = arithmeticIn(first))
      first = operation->getLHS()->IgnoreParenImpCasts();
    if (isNarrow(first->getType(), context_) && converted_.insert(first).second)
      edits.replace(edits.spanOf(first->getSourceRange()),
                    "static_cast<" + std::string(kWideType) + ">(" + edits.textOf(*first) + ")");
  }

  bool widenProducts(const Expr &expression) {
    const BinaryOperator *operation = arithmeticIn(expression.IgnoreParenImpCasts());
    if (!operation)
      return false;
    if (!operation->isAdditiveOp() && isNarrow(operation->getType(), context_)) {
      if (!widenProducts(*operation->getLHS()))
        convert(*operation);
      widenProducts(*operation->getRHS());
      return true;
    }
    const bool hasLeft = widenProducts(*operation->getLHS());
    return widenProducts(*operation->getRHS()) || hasLeft;
  }

  const KernelSyntax &syntax_;
  const ASTContext &context_;
  llvm::SmallPtrSet<const Expr *, 4> converted_;
};

/// The variable that the whole expression initialises or is stored in.
const VarDecl *keeperOf(const KernelSyntax &syntax, const Expr &expression) {
  if (const Expr *changed = changedBy(expression))
    return variableIn(changed);
  const Stmt *user = syntax.userOf(expression);
  if (const auto *declaration = dyn_cast_or_null<DeclStmt>(user))
    for (const Decl *each : declaration->decls())
      if (const auto *variable = dyn_cast<VarDecl>(each);
          variable && variable->getInit() && syntax.contains(*variable->getInit(), expression))
        return variable;
  return user && changedBy(*user) ? variableIn(changedBy(*user)) : nullptr;
}

Proposal propose(const KernelSyntax &syntax, const Stmt &arithmetic) {
  const auto *whole = cast<Expr>(&arithmetic);
  while (const BinaryOperator *outer = arithmeticIn(syntax.userOf(*whole)))
    whole = outer;
  Widening widening(syntax);
  if (const VarDecl *variable = keeperOf(syntax, *whole);
      variable && isNarrow(variable->getType(), variable->getASTContext()))
    widening.widen(*variable);
  if (!changedBy(*whole))
    widening.widen(whole->getType()->isPointerType() ? *cast<Expr>(&arithmetic) : *whole);
  // Unsigned numbers may wrap by design, as where a negative offset is added to one.
  forEachStatement(whole, [&](const Stmt &part) {
    if (const BinaryOperator *operation = arithmeticIn(&part);
        operation && operation->getType()->isUnsignedIntegerType())
      widening.edits.require("no unsigned part of it is meant to wrap");
  });
  if (!isa_and_nonnull<ArraySubscriptExpr>(syntax.userOf(*whole)) && !whole->getType()->isPointerType() &&
      !keeperOf(syntax, *whole))
    widening.edits.require("what uses the result is right for a 64-bit integer");
  Proposal proposal;
  proposal.add(widening.edits, {{"compute it in 64 bits"}});
  return proposal;
}

} // namespace

Proposal fixIndexOverflow(const FixRequest &request) {
  const TranslationUnit &unit = request.syntax.unit();
  for (const Stmt *statement : request.syntax.statements())
    if (const auto *operation = dyn_cast<BinaryOperator>(statement);
        operation && unit.placeOf(operation->getOperatorLoc()) == request.finding.frames[0])
      return proposeForEachCopy(request, *operation, propose);
  return Proposal::refused("the 32-bit type is not written at the arithmetic");
}

} // namespace cudalint
