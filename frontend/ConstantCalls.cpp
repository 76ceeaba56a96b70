// The linker routes Clang's calls of `Sema::ActOnCallExpr` through here (see `--wrap` in CMakeLists.txt).
#include "frontend/ConstantCalls.h"

#include "frontend/UnitIndex.h"

#include <clang/Sema/Sema.h>

namespace cudalint {

using namespace clang;

/// A smaller function is run about as fast as it is looked up.
constexpr size_t kLargeFunction = 300;

size_t ConstantCalls::sizeOf(const FunctionDecl &function) {
  if (const auto [entry, isNew] = sizes_.try_emplace(&function); !isNew)
    return entry->second;
  size_t size = 0;
  forEachStatement(function.getBody(), [&](const Stmt &statement) {
    const auto *call = dyn_cast<CallExpr>(&statement);
    const FunctionDecl *callee = call && call->getDirectCallee() ? call->getDirectCallee()->getDefinition() : nullptr;
    size += 1 + (callee && size < kLargeFunction ? sizeOf(*callee) : 0);
  });
  return sizes_[&function] = size;
}

const APValue *ConstantCalls::resultOf(const CallExpr &call, const ASTContext &context) {
  const FunctionDecl *callee = call.getDirectCallee()->getDefinition();
  if (!callee || callee->isInvalidDecl() || !callee->getBody() || sizeOf(*callee) < kLargeFunction)
    return nullptr;
  std::vector<int64_t> arguments;
  for (const Expr *argument : call.arguments()) {
    const std::optional<llvm::APSInt> value = argument->getIntegerConstantExpr(context);
    if (!value || value->getBitWidth() > 64)
      return nullptr;
    arguments.push_back(value->getSExtValue());
  }
  const auto [entry, isNew] = results_.try_emplace({callee, std::move(arguments)});
  if (APValue result; isNew && call.isCXX11ConstantExpr(context, &result))
    entry->second = result;
  return entry->second.isInt() ? &entry->second : nullptr;
}

static bool isOfIntegers(const CallExpr &call) {
  const auto isInteger = [](const Expr *each) {
    return each->isPRValue() && each->getType()->isIntegralOrEnumerationType();
  };
  return call.getStmtClass() == Stmt::CallExprClass && call.getDirectCallee() &&
         call.getDirectCallee()->isConstexpr() && isa<DeclRefExpr>(call.getCallee()->IgnoreImpCasts()) &&
         !call.isInstantiationDependent() && !call.containsErrors() && isInteger(&call) &&
         llvm::all_of(call.arguments(), isInteger);
}

using ActOnCall = ExprResult(Sema &, Scope *, Expr *, SourceLocation, MultiExprArg, SourceLocation, Expr *);
ActOnCall clangActOnCall asm("__real_" CUDALINT_ACT_ON_CALL);
ActOnCall actOnCall asm("__wrap_" CUDALINT_ACT_ON_CALL);

ExprResult actOnCall(Sema &sema, Scope *scope, Expr *callee, SourceLocation open, MultiExprArg arguments,
                     SourceLocation close, Expr *launch) {
  const ExprResult built = clangActOnCall(sema, scope, callee, open, arguments, close, launch);
  auto *call = built.isUsable() ? dyn_cast<CallExpr>(built.get()) : nullptr;
  auto *known = call && sema.inTemplateInstantiation() && !sema.isUnevaluatedContext() && isOfIntegers(*call)
                    ? dynamic_cast<ConstantCalls *>(&sema.getASTConsumer())
                    : nullptr;
  const APValue *result = known ? known->resultOf(*call, sema.Context) : nullptr;
  return result ? ConstantExpr::Create(sema.Context, call, *result) : built;
}

} // namespace cudalint
