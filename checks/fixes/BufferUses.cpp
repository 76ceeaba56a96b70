#include "checks/fixes/BufferUses.h"

#include <clang/AST/ASTContext.h>

namespace cudalint {
namespace {

using namespace clang;
using Kind = BufferUse::Kind;

/// Whether an element's address is used at once, for that element or for a vector that starts there.
bool isUsedInPlace(const KernelSyntax &syntax, const Stmt &address) {
  const Stmt *user = syntax.userOf(address);
  if (isa_and_nonnull<ExplicitCastExpr>(user) ||
      (isa_and_nonnull<UnaryOperator>(user) && cast<UnaryOperator>(user)->getOpcode() == UO_Plus))
    return cast<Expr>(user)->getType()->isPointerType() && isUsedInPlace(syntax, *user);
  if (const auto *element = dyn_cast_or_null<ArraySubscriptExpr>(user))
    return element->getIdx()->getIntegerConstantExpr(syntax.unit().context()).value_or(llvm::APSInt::get(1)).isZero();
  if (const auto *call = dyn_cast_or_null<CallExpr>(user))
    return call->getDirectCallee() && call->getDirectCallee()->getNameAsString().starts_with("atomic");
  return isa_and_nonnull<MemberExpr>(user) ||
         (isa_and_nonnull<UnaryOperator>(user) && cast<UnaryOperator>(user)->getOpcode() == UO_Deref);
}

} // namespace

std::vector<BufferUse> usesOfBuffer(const KernelSyntax &syntax, const VarDecl &buffer) {
  std::vector<BufferUse> uses;
  for (const DeclRefExpr *name : syntax.usesOf(buffer)) {
    BufferUse &use = uses.emplace_back(BufferUse{.name = name});
    const Expr *current = name;
    while (current->getType()->isArrayType()) {
      const auto *subscript = dyn_cast_or_null<ArraySubscriptExpr>(syntax.userOf(*current));
      if (!subscript)
        break;
      use.subscripts.push_back(subscript);
      current = subscript;
    }
    const Stmt *user = syntax.userOf(*current);
    const auto *address = dyn_cast_or_null<UnaryOperator>(user);
    use.isByAddress = address && address->getOpcode() == UO_AddrOf;
    if (!current->getType()->isArrayType())
      use.kind = !use.isByAddress || isUsedInPlace(syntax, *address) ? Kind::Element : Kind::Pointer;
    else if (isa_and_nonnull<UnaryExprOrTypeTraitExpr>(user))
      use.kind = Kind::Measured;
    else if (!use.subscripts.empty() && !isa_and_nonnull<ExplicitCastExpr>(user))
      use.kind = Kind::Pointer;
  }
  return uses;
}

} // namespace cudalint
