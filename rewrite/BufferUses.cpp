#include "rewrite/BufferUses.h"

#include <clang/AST/ASTContext.h>

namespace cudalint {
namespace {

using namespace clang;
using Kind = ArrayUse::Kind;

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

/// The variable or parameter that a pointer into the buffer ends up in, perhaps moved on by some elements.
const VarDecl *receiverOf(const KernelSyntax &syntax, const Stmt &pointer) {
  const Stmt *user = syntax.userOf(pointer);
  const auto *binary = dyn_cast_or_null<BinaryOperator>(user);
  const auto *unary = dyn_cast_or_null<UnaryOperator>(user);
  if (isa_and_nonnull<ExplicitCastExpr, ArraySubscriptExpr>(user) || (binary && binary->isAdditiveOp()) ||
      (unary && llvm::is_contained({UO_AddrOf, UO_Plus}, unary->getOpcode())))
    return receiverOf(syntax, *user);
  if (const auto *group = dyn_cast_or_null<DeclStmt>(user))
    for (const Decl *each : group->decls())
      if (const auto *variable = dyn_cast<VarDecl>(each);
          variable && variable->hasInit() && syntax.contains(*variable->getInit(), pointer))
        return variable;
  const auto *call = dyn_cast_or_null<CallExpr>(user);
  const FunctionDecl *callee = call && call->getDirectCallee() && !isa<CXXOperatorCallExpr>(call)
                                   ? call->getDirectCallee()->getDefinition()
                                   : nullptr;
  if (callee && syntax.unit().isUserCode(callee->getLocation()))
    for (const auto &[parameter, argument] : llvm::zip(callee->parameters(), call->arguments()))
      if (syntax.contains(*argument, pointer))
        return parameter;
  return nullptr;
}

} // namespace

std::vector<ArrayUse> usesThroughPointers(const KernelSyntax &syntax, const VarDecl &buffer) {
  const ASTContext &context = syntax.unit().context();
  const auto sizeOf = [&](const VarDecl &each) {
    const Type *element = each.getType()->getPointeeOrArrayElementType();
    return element->isIncompleteType() ? 0 : context.getTypeSize(element);
  };
  std::vector<ArrayUse> elements;
  llvm::SetVector<const VarDecl *> names;
  names.insert(&buffer);
  for (size_t next = 0; next < names.size(); ++next)
    for (const ArrayUse &use : usesOfBuffer(syntax, *names[next])) {
      if (use.kind == Kind::Element && use.subscripts.size() == 1) {
        elements.push_back(use);
        continue;
      }
      const VarDecl *receiver = receiverOf(syntax, *use.name);
      if (!receiver || !receiver->getType()->isPointerType() || sizeOf(*receiver) != sizeOf(buffer))
        return {};
      names.insert(receiver);
    }
  return elements;
}

std::vector<ArrayUse> usesOfBuffer(const KernelSyntax &syntax, const VarDecl &buffer) {
  std::vector<ArrayUse> uses;
  for (const DeclRefExpr *name : syntax.usesOf(buffer)) {
    ArrayUse &use = uses.emplace_back(ArrayUse{.name = name});
    const Expr *current = name;
    while (current->getType()->isArrayType() || (current == name && current->getType()->isPointerType())) {
      const auto *subscript = dyn_cast_or_null<ArraySubscriptExpr>(syntax.userOf(*current));
      if (!subscript)
        break;
      use.subscripts.push_back(subscript);
      current = subscript;
    }
    const Stmt *user = syntax.userOf(*current);
    const auto *address = dyn_cast_or_null<UnaryOperator>(user);
    use.isByAddress = address && address->getOpcode() == UO_AddrOf;
    if (!current->getType()->isArrayType() && !use.subscripts.empty())
      use.kind = !use.isByAddress || isUsedInPlace(syntax, *address) ? Kind::Element : Kind::Pointer;
    else if (isa_and_nonnull<UnaryExprOrTypeTraitExpr>(user))
      use.kind = Kind::Measured;
    else if (!use.subscripts.empty() && !isa_and_nonnull<ExplicitCastExpr>(user))
      use.kind = Kind::Pointer;
  }
  return uses;
}

} // namespace cudalint
