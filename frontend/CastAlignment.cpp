#include "frontend/CastAlignment.h"

#include "frontend/UnitIndex.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

namespace cudalint {

using namespace clang;

void trustCastAlignment(const FunctionDecl &function) {
  const ASTContext &context = function.getASTContext();
  const auto unary = [&](UnaryOperatorKind kind, Expr *operand, QualType type) {
    return UnaryOperator::Create(context, operand, kind, type, kind == UO_Deref ? VK_LValue : VK_PRValue, OK_Ordinary,
                                 operand->getBeginLoc(), false, {});
  };
  // Code generation knows nothing of the result of a unary plus.
  const auto hidden = [&](Expr *pointer) { return unary(UO_Plus, pointer, pointer->getType()); };

  std::vector<CastExpr *> casts;
  forEachStatement(function.getBody(), [&](const Stmt &statement) {
    if (const auto *cast = dyn_cast<ExplicitCastExpr>(&statement))
      casts.push_back(const_cast<ExplicitCastExpr *>(cast));
  });
  for (CastExpr *cast : casts) {
    Expr *operand = cast->getSubExpr();
    if (cast->getCastKind() == CK_BitCast && cast->getType()->isPointerType() && operand->getType()->isPointerType()) {
      cast->setSubExpr(hidden(operand));
    } else if (cast->getCastKind() == CK_LValueBitCast && operand->isLValue()) {
      Expr *address = unary(UO_AddrOf, operand, context.getPointerType(operand->getType()));
      Expr *retyped = ImplicitCastExpr::Create(context, context.getPointerType(cast->getType()), CK_BitCast, address,
                                               nullptr, VK_PRValue, {});
      cast->setSubExpr(unary(UO_Deref, hidden(retyped), cast->getType()));
      cast->setCastKind(CK_NoOp);
    }
  }
}

} // namespace cudalint
