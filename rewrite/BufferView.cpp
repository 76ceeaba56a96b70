#include "rewrite/BufferView.h"

#include "rewrite/Ranges.h"

namespace cudalint {
namespace {

using namespace clang;

/// Whether its body is declarations with no initialiser, and then a `return`.
bool onlyReturns(const FunctionDecl &function) {
  const auto *body = dyn_cast<CompoundStmt>(function.getBody());
  return body && llvm::all_of(llvm::drop_end(body->body()),
                              [](const Stmt *each) { return isa<DeclStmt>(each) && each->children().empty(); });
}

const VarDecl *receiverOf(const KernelSyntax &syntax, const Stmt &start) {
  const Stmt *user = syntax.userOf(start);
  const auto *element = dyn_cast_or_null<ArraySubscriptExpr>(user);
  const auto *unary = dyn_cast_or_null<UnaryOperator>(user);
  if (isa_and_nonnull<ExplicitCastExpr>(user) || (element && constantOf(syntax, *element->getIdx()) == 0) ||
      (unary && llvm::is_contained({UO_AddrOf, UO_Plus}, unary->getOpcode()))) {
    const auto *conversion = dyn_cast<CastExpr>(syntax.parentOf(*user));
    return conversion && conversion->getCastKind() == CK_LValueToRValue ? nullptr : receiverOf(syntax, *user);
  }
  if (isa_and_nonnull<ReturnStmt>(user)) {
    const FunctionDecl &function = syntax.functionOf(*user);
    const std::vector<const CallExpr *> calls = syntax.callsOf(function);
    return calls.size() == 1 && onlyReturns(function) ? receiverOf(syntax, *calls[0]) : nullptr;
  }
  const auto *group = dyn_cast_or_null<DeclStmt>(user);
  return group && group->isSingleDecl() ? dyn_cast<VarDecl>(group->getSingleDecl()) : nullptr;
}

} // namespace

const VarDecl &viewOf(const KernelSyntax &syntax, const VarDecl &buffer) {
  const std::vector<const DeclRefExpr *> uses = syntax.usesOf(buffer);
  const VarDecl *view = uses.size() == 1 ? receiverOf(syntax, *uses[0]) : nullptr;
  const bool isWhole = view && view->hasLocalStorage() && view->getType()->isPointerType() &&
                       !view->getType()->getPointeeType()->isIncompleteType() && !syntax.isModified(*view);
  return isWhole ? *view : buffer; // NOLINT(bugprone-return-const-ref-from-parameter): the AST owns it.
}

} // namespace cudalint
