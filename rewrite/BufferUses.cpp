#include "rewrite/BufferUses.h"

#include "rewrite/Ranges.h"

#include <clang/AST/ASTContext.h>

namespace cudalint {
namespace {

using namespace clang;
using Kind = ArrayUse::Kind;

/// Follows an object in a buffer, and the pointers and references that are made from it, to where they are used.
class Follower {
public:
  Follower(const KernelSyntax &syntax, ArrayUse &use) : syntax_(syntax), use_(use) {}

  bool moves = false; ///< Some pointer is moved on, or its value is looked at.
  uint64_t bytes = 0; ///< Of the largest object.

  void followObject(const Expr &object) {
    const Stmt *user = syntax_.parentOf(object);
    const auto *next = dyn_cast_or_null<Expr>(user);
    const auto *conversion = dyn_cast_or_null<CastExpr>(user);
    const auto *unary = dyn_cast_or_null<UnaryOperator>(user);
    note(object.getType());
    if (conversion && conversion->getCastKind() == CK_ArrayToPointerDecay) {
      // An array that is a field is indexed within its struct.
      const auto *element = dyn_cast_or_null<ArraySubscriptExpr>(syntax_.parentOf(*conversion));
      element &&isa<MemberExpr>(object.IgnoreParens()) ? followObject(*element) : followPointer(*conversion);
    } else if (unary && unary->getOpcode() == UO_AddrOf) {
      followPointer(*unary);
    } else if (isa_and_nonnull<CallExpr, CXXConstructExpr, DeclStmt>(user)) {
      handOver(object, *user);
    } else if (next && next->isGLValue()) {
      use_.isDirect &= !isa<ExplicitCastExpr>(next);
      followObject(*next);
    } else if (isa_and_nonnull<ReturnStmt, InitListExpr, LambdaExpr>(user)) {
      lose();
    }
  }

  void followPointer(const Expr &pointer) {
    use_.isDirect = false;
    const Stmt *user = syntax_.parentOf(pointer);
    const auto *next = dyn_cast_or_null<Expr>(user);
    const auto *element = dyn_cast_or_null<ArraySubscriptExpr>(user);
    const auto *binary = dyn_cast_or_null<BinaryOperator>(user);
    const auto *unary = dyn_cast_or_null<UnaryOperator>(user);
    if (element || isa_and_nonnull<MemberExpr>(user) || (unary && unary->getOpcode() == UO_Deref)) {
      moves |= element && constantOf(syntax_, *element->getIdx()) != 0;
      note(pointer.getType()->getPointeeType());
      followObject(*next);
    } else if (isa_and_nonnull<CallExpr, CXXConstructExpr, DeclStmt>(user)) {
      handOver(pointer, *user);
    } else if (binary && binary->getOpcode() == BO_Assign && binary->getRHS() == &pointer) {
      followVariable(variableIn(binary->getLHS()));
      followPointer(*binary);
    } else if (next && next->getType()->isPointerType() && !(unary && unary->getOpcode() == UO_AddrOf)) {
      moves |= changedBy(*next) ? !binary || binary->isCompoundAssignmentOp() : binary != nullptr;
      followPointer(*next);
    } else if (next && next->getType()->isBooleanType()) {
      moves = true;
    } else if (isa_and_nonnull<Expr, ReturnStmt, AsmStmt>(user) && !isa<UnaryExprOrTypeTraitExpr>(user)) {
      lose();
    }
  }

private:
  void note(QualType type) {
    const ASTContext &context = syntax_.unit().context();
    if (type.isNull() || type->isPlaceholderType() || type->isDependentType() || !type->isObjectType() ||
        type->isIncompleteType() || type->isArrayType())
      return;
    use_.alignment = std::max<uint64_t>(use_.alignment, context.getTypeAlignInChars(type).getQuantity());
    bytes = std::max<uint64_t>(bytes, context.getTypeSizeInChars(type).getQuantity());
  }

  void lose() { use_.isLost = moves = true; }

  void followVariable(const VarDecl *variable) {
    if (!variable || !variable->hasLocalStorage() || isa<DecompositionDecl>(variable) ||
        (variable->getType()->isReferenceType() && variable->getType().getNonReferenceType()->isPointerType()))
      return lose();
    use_.isDirect = false;
    if (followed_.insert(variable).second)
      for (const DeclRefExpr *use : syntax_.usesOf(*variable))
        variable->getType()->isReferenceType() ? followObject(*use) : followPointer(*use);
  }

  void handOver(const Expr &value, const Stmt &receiver) {
    if (const auto *group = dyn_cast<DeclStmt>(&receiver)) {
      const auto *const variable = llvm::find_if(group->decls(), [&](const Decl *each) {
        return isa<VarDecl>(each) && cast<VarDecl>(each)->getInit() == &value;
      });
      return followVariable(variable == group->decl_end() ? nullptr : cast<VarDecl>(*variable));
    }
    const auto *call = dyn_cast<CallExpr>(&receiver);
    const FunctionDecl *callee = call ? call->getDirectCallee() : cast<CXXConstructExpr>(receiver).getConstructor();
    const bool isUsers =
        callee && !callee->isTrivial() && llvm::is_contained(syntax_.functions(), callee->getDefinition());
    if (isUsers && call)
      for (const ParmVarDecl *parameter : callee->getDefinition()->parameters())
        if (argumentOf(*call, *parameter) == &value)
          return followVariable(parameter);
    // A method, an atomic, and a library that takes a reference keep to the one object.
    const bool isObject = !value.getType()->isPointerType() && !value.getType()->isArrayType();
    if (!callee || (isObject ? isUsers && !call : !callee->getNameAsString().starts_with("atomic")))
      return lose();
    note(value.getType()->getPointeeType());
    if (call && call->isGLValue())
      followObject(*call);
  }

  const KernelSyntax &syntax_;
  ArrayUse &use_;
  llvm::DenseSet<const VarDecl *> followed_;
};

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

const VarDecl *rowReceiverOf(const KernelSyntax &syntax, const ArrayUse &use) {
  const Expr &passed = use.subscripts.empty() ? *static_cast<const Expr *>(use.name) : *use.subscripts.back();
  const VarDecl *receiver =
      isa_and_nonnull<CallExpr, DeclStmt>(syntax.userOf(passed)) ? receiverOf(syntax, passed) : nullptr;
  const QualType target = receiver ? receiver->getType()->getPointeeType() : QualType();
  return !target.isNull() && target->isArrayType() && !syntax.isModified(*receiver) ? receiver : nullptr;
}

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
    const bool isElement = !current->getType()->isArrayType() && !use.subscripts.empty();
    use.isDirect = isElement;
    Follower follower(syntax, use);
    current == name &&buffer.getType()->isPointerType() ? follower.followPointer(*current)
                                                        : follower.followObject(*current);
    if (isElement) {
      const auto bytes =
          static_cast<uint64_t>(buffer.getASTContext().getTypeSizeInChars(current->getType()).getQuantity());
      use.kind = follower.moves || follower.bytes > std::max(use.alignment, bytes) ? Kind::Pointer : Kind::Element;
    } else if (isa_and_nonnull<UnaryExprOrTypeTraitExpr>(user)) {
      use.kind = Kind::Measured;
    } else if (const auto *decay = dyn_cast_or_null<ImplicitCastExpr>(syntax.parentOf(*current));
               !use.subscripts.empty() && !isa_and_nonnull<ExplicitCastExpr>(user) && decay &&
               decay->getCastKind() == CK_ArrayToPointerDecay) {
      // A reference to a row, unlike a pointer, carries the row's length.
      use.kind = Kind::Pointer;
    }
  }
  return uses;
}

} // namespace cudalint
