#include "checks/fixes/RemovedBuffer.h"

#include "checks/fixes/SharedSpace.h"
#include "rewrite/BufferView.h"
#include "rewrite/NamedConstant.h"
#include "rewrite/Neighbours.h"
#include "rewrite/OtherBuilds.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

namespace cudalint {

using namespace clang;

RemovedBuffer::RemovedBuffer(const FixRequest &request, const KernelSyntax &syntax, const VarDecl &storage)
    : request(request), syntax(syntax), storage(storage), variable(viewOf(syntax, storage)) {
  for (const ArrayUse &use : usesOfBuffer(syntax, variable))
    if (&syntax.functionOf(*use.name) != &syntax.functionOf(*syntax.declarationOf(variable)) ||
        (!addAccess(use, nullptr) && !addHelper(use)))
      refusal = "'" + variable.getNameAsString() + "' is used through a pointer, a cast or a lambda";
  // Another declaration of dynamic shared memory, in any function, names the same bytes.
  if (storage.hasExternalStorage() &&
      llvm::count_if(syntax.sharedVariables(), std::mem_fn(&VarDecl::hasExternalStorage)) > 1)
    refusal = "several declarations name the same dynamic shared memory";
}

bool RemovedBuffer::addAccess(const ArrayUse &use, const CallExpr *call) {
  if (use.subscripts.empty() || use.subscripts.back()->getType()->isArrayType() || !use.isDirect)
    return false;
  BufferAccess access{use, nullptr, call};
  const auto *user = dyn_cast_or_null<Expr>(syntax.userOf(access.element()));
  const auto *plain = dyn_cast_or_null<BinaryOperator>(user);
  const auto *overloaded = dyn_cast_or_null<CXXOperatorCallExpr>(user);
  const Stmt &statement = syntax.statementOf(access.element());
  if (!isa<Expr>(statement) || cast<Expr>(statement).IgnoreImplicit() != user)
    plain = nullptr, overloaded = nullptr;
  if (plain && plain->getOpcode() == BO_Assign && plain->getLHS()->IgnoreParens() == &access.element())
    access.value = plain->getRHS();
  if (overloaded && overloaded->getOperator() == OO_Equal &&
      overloaded->getArg(0)->IgnoreParenImpCasts() == &access.element())
    access.value = overloaded->getArg(1);
  const Stmt *whole = &access.element();
  while (isa_and_nonnull<ParenExpr, MemberExpr>(syntax.parentOf(*whole)))
    whole = syntax.parentOf(*whole);
  const auto *load = dyn_cast_or_null<ImplicitCastExpr>(syntax.parentOf(*whole));
  access.isWrite = !load || (load->getCastKind() != CK_LValueToRValue && !load->getType().isConstQualified());
  accesses.push_back(access);
  return true;
}

/// Accepts a helper whose body is one store to the buffer, and perhaps a barrier.
bool RemovedBuffer::addHelper(const ArrayUse &use) {
  const auto *call = dyn_cast_or_null<CallExpr>(syntax.userOf(*use.name));
  const FunctionDecl *helper = call && call->getDirectCallee() ? call->getDirectCallee()->getDefinition() : nullptr;
  const auto *body = llvm::is_contained(syntax.functions(), helper) && !isa<CXXMethodDecl>(helper)
                         ? dyn_cast<CompoundStmt>(helper->getBody())
                         : nullptr;
  if (!body || !isa_and_nonnull<CompoundStmt>(syntax.userOf(*call)) || body->body_empty() ||
      body->size() > (isBarrier(*body->body_back()) ? 2 : 1) ||
      llvm::count_if(call->arguments(),
                     [&](const Expr *each) { return effectsOf(syntax, each).named.contains(&variable); }) != 1)
    return false;
  for (const auto &[parameter, argument] : llvm::zip(helper->parameters(), call->arguments()))
    if (const std::vector<ArrayUse> inner = usesOfBuffer(syntax, *parameter);
        variableIn(argument) == &variable && inner.size() == 1 && !inner[0].subscripts.empty() &&
        &syntax.statementOf(*inner[0].name) == body->body_front()) {
      ArrayUse stored = inner[0];
      stored.isDirect = true;
      return addAccess(stored, call) && accesses.back().value;
    }
  return false;
}

Span RemovedBuffer::declarationSpan(const VarDecl &declared, EditList &edits) const {
  const DeclStmt &declaration = *syntax.declarationOf(declared);
  Span span = edits.spanOf(declaration.getEndLoc());
  span.begin =
      edits.spanOf(syntax.unit().context().getSourceManager().getExpansionLoc(declaration.getBeginLoc())).begin;
  if (declared.getLocation().isMacroID())
    edits.refuse("it would have to change the body of a macro");
  return span;
}

bool RemovedBuffer::wasSeenAs(SingleUse use) const {
  return llvm::any_of(request.runs, [&](const KernelFacts &run) {
    return llvm::any_of(run.buffers, [&](const SharedBuffer &each) {
      return each.declaration.place == request.finding.bufferPlace && each.singleUse == use;
    });
  });
}

std::string RemovedBuffer::finish(const Regions &readOnly, EditList &edits) const {
  for (const VarDecl *source :
       &variable == &storage ? llvm::SmallSetVector<const VarDecl *, 4>() : effectsOf(syntax, variable.getInit()).named)
    if (const DeclStmt *declaration = syntax.declarationOf(*source);
        declaration && declaration->isSingleDecl() &&
        &syntax.functionOf(*declaration) == &syntax.functionOf(*variable.getInit()) &&
        isNamedOnlyAt(syntax, *source, {syntax.usesOf(*source)[0]->getLocation()}) &&
        effectsOf(syntax, declaration).isPure())
      edits.remove(declarationSpan(*source, edits));
  SharedSpace(request.unit, storage)
      .addConditions([](const SharedDeclaration &, uint64_t bytes) { return -static_cast<int64_t>(bytes); }, edits);
  const bool isOfKernel = &syntax.functionOf(*syntax.declarationOf(variable)) == &syntax.kernel();
  std::vector<const Stmt *> idle = isOfKernel && otherCodeIn(syntax).isInvalid()
                                       ? idleBarriersOf(syntax, storage, readOnly)
                                       : std::vector<const Stmt *>();
  std::erase_if(idle, [](const Stmt *barrier) { return barrier->getBeginLoc().isMacroID(); });
  for (const Stmt *barrier : idle)
    edits.remove(edits.spanOfStatement(*barrier));
  const auto all = static_cast<size_t>(llvm::count_if(syntax.statements(), [&](const Stmt *each) {
    return isBarrier(*each) && isa_and_nonnull<CompoundStmt>(syntax.parentOf(*each));
  }));
  return all == 0             ? ""
         : all == idle.size() ? ", and remove the barriers"
         : idle.empty()       ? "; the barriers stay, as they may order other memory"
                              : ", and remove the barriers that order nothing else";
}

} // namespace cudalint
