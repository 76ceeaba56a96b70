// Lambdas in host code: what they capture, and what may happen when other code gets hold of one.
#include "frontend/host/Interpreter.h"

#include <clang/AST/ASTLambda.h>

namespace cudalint {
namespace {

using namespace clang;
using Kind = HostValue::Kind;

/// Where a closure keeps its copy of a variable, or with null its `this`.
HostValue slotOf(const CXXRecordDecl *closure, const ValueDecl *variable) {
  return HostValue::ofAddress({closure, {std::bit_cast<PartKey>(variable)}});
}

/// The copy of a constant is as good as the constant.
bool isOwnCopy(const LambdaCapture &capture) {
  return capture.getCaptureKind() == LCK_ByCopy && !capture.getCapturedVar()->getType().isConstQualified();
}

bool isFunctionWrapper(const CXXMethodDecl &method) {
  return method.getParent()->isInStdNamespace() && method.getParent()->getName() == "function";
}

} // namespace

HostValue Interpreter::makeClosure(const LambdaExpr &lambda) {
  for (const auto &[capture, initialiser] : llvm::zip(lambda.captures(), lambda.capture_inits()))
    if (capture.capturesThis())
      store(slotOf(lambda.getLambdaClass(), nullptr), frames_.back().self);
    else if (isOwnCopy(capture))
      store(slotOf(lambda.getLambdaClass(), capture.getCapturedVar()), evaluate(initialiser));
  return {.kind = Kind::Function, .function = lambda.getCallOperator()};
}

HostValue Interpreter::thisOf(const CXXRecordDecl &closure) {
  return state_ && state_->variables.contains(&closure) ? load(slotOf(&closure, nullptr)) : unknown();
}

std::optional<HostValue> Interpreter::copyInClosure(const VarDecl &variable) const {
  for (const DeclContext *scope = frames_.back().function; scope; scope = scope->getParent())
    if (const auto *closure = dyn_cast<CXXRecordDecl>(scope); closure && closure->isLambda())
      for (const LambdaCapture &capture : closure->captures())
        if (isOwnCopy(capture) && capture.getCapturedVar() == &variable)
          return slotOf(closure, &variable);
  return std::nullopt;
}

void Interpreter::forgetCapturesChangedBy(const FunctionDecl *lambda) {
  if (const HostCalls::Function *function = calls_.find(lambda))
    for (const ValueDecl *changed : function->changedCaptures)
      store(isa<VarDecl>(changed) ? addressOfVariable(*cast<VarDecl>(changed))
                                  : partOf(thisOf(*cast<CXXMethodDecl>(lambda)->getParent()),
                                           HostValue::ofInteger(std::bit_cast<PartKey>(changed))),
            unknown());
}

/// It may be called any number of times.
void Interpreter::callBack(const FunctionDecl &callback) {
  const auto forget = [&] {
    // The body of a generic lambda may never be instantiated.
    if (isLambdaCallOperator(&callback) && callback.isDependentContext())
      for (const LambdaCapture &capture : cast<CXXMethodDecl>(callback).getParent()->captures())
        if (const auto *variable =
                capture.getCaptureKind() == LCK_ByRef ? dyn_cast<VarDecl>(capture.getCapturedVar()) : nullptr;
            variable && !variable->getType().getNonReferenceType().isConstQualified())
          store(addressOfVariable(*variable), unknown());
    forgetCapturesChangedBy(callback.getDefinition());
  };
  forget();
  if (const HostCalls::Function *function = calls_.find(callback.getDefinition());
      function && function->leadsToLaunch) {
    invoke(&callback, unknown(), {});
    forget();
  }
}

/// A `std::function` stands for the function that it holds.
std::optional<HostValue> Interpreter::callOnWrapper(const CXXMethodDecl &method, const HostValue &self,
                                                    ArrayRef<HostValue> arguments) {
  if (!isFunctionWrapper(method))
    return std::nullopt;
  const bool isCall = method.getOverloadedOperator() == OO_Call;
  const bool sets = isa<CXXConstructorDecl>(method) || method.getOverloadedOperator() == OO_Equal;
  const HostValue held = isCall ? load(self) : sets && arguments.size() == 1 ? load(arguments[0]) : HostValue();
  if (!held.is(Kind::Function) || held.function->isDependentContext())
    return std::nullopt;
  if (isCall)
    return invoke(held.function, unknown(), arguments);
  store(self, held);
  return self;
}

} // namespace cudalint
