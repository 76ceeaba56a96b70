// Lambdas in host code: what they capture, and what may happen when other code gets hold of one.
#include "frontend/host/Interpreter.h"

#include <clang/AST/ASTLambda.h>

namespace cudalint {
namespace {

using namespace clang;
using Kind = HostValue::Kind;

/// The parts of a closure that hold its `this`, and its copy of `*this`. The others go by the variable's declaration.
constexpr PartKey kThis = 0, kObject = 1;

} // namespace

bool isFunctionWrapper(const CXXMethodDecl &method) {
  return method.getParent()->isInStdNamespace() && method.getParent()->getName() == "function";
}

HostValue Interpreter::makeClosure(const LambdaExpr &lambda) {
  HostValue closure{.kind = Kind::Function, .function = lambda.getCallOperator()};
  const HostValue storage = HostValue::ofAddress({&referents_.emplace_back()});
  HostValue::Parts copies;
  for (const auto &[capture, initialiser] : llvm::zip(lambda.captures(), lambda.capture_inits())) {
    if (capture.getCaptureKind() == LCK_StarThis)
      copies.insert({{kObject, load(frames_.back().self)}, {kThis, partOf(storage, HostValue::ofInteger(kObject))}});
    else if (capture.capturesThis())
      copies[kThis] = frames_.back().self;
    else if (capture.getCaptureKind() == LCK_ByCopy)
      copies[std::bit_cast<PartKey>(capture.getCapturedVar())] = evaluate(initialiser);
    else if (lambda.isInitCapture(&capture))
      store(HostValue::ofAddress({capture.getCapturedVar()}), bind(initialiser));
  }
  if (!copies.empty()) {
    closure.location = storage.location;
    store(storage, HostValue::ofParts(std::move(copies)));
  }
  return closure;
}

HostValue Interpreter::slotOf(const HostValue &closure, const ValueDecl *variable) {
  return forEachAlternative(load(closure), {}, [&](const HostValue &each, const HostValue &) {
    return each.is(Kind::Function) && each.location.root
               ? HostValue::ofAddress({each.location.root, {std::bit_cast<PartKey>(variable)}})
               : unknown();
  });
}

std::optional<HostValue> Interpreter::copyInClosure(const VarDecl &variable) {
  const auto isCopy = [&](const LambdaCapture &capture) {
    return capture.getCaptureKind() == LCK_ByCopy && capture.getCapturedVar() == &variable;
  };
  for (const DeclContext *scope = frames_.back().function; scope; scope = scope->getParent())
    if (isLambdaCallOperator(scope) && llvm::any_of(cast<CXXMethodDecl>(scope)->getParent()->captures(), isCopy)) {
      const auto frame = llvm::find_if(frames_, [&](const Frame &each) { return each.function == scope; });
      const HostValue slot = frame == frames_.end() ? unknown() : slotOf(frame->closure, &variable);
      // Where the closure is not known, a constant's own initialiser tells what it holds.
      return slot.is(Kind::Unknown) && variable.getType().isConstQualified() ? std::nullopt : std::optional(slot);
    }
  return std::nullopt;
}

void Interpreter::forgetCapturesChangedBy(const FunctionDecl *lambda, const HostValue &closure) {
  if (const HostCalls::Function *function = calls_.find(lambda))
    for (const ValueDecl *changed : function->changedCaptures) {
      const HostValue address = isa<VarDecl>(changed) ? addressOfVariable(*cast<VarDecl>(changed))
                                                      : memberOf(load(slotOf(closure, nullptr)), changed);
      store(address, unknown());
      letEscape(address);
    }
}

/// It may be called any number of times, now or later.
void Interpreter::callBack(const HostValue &closure) {
  const FunctionDecl &callback = *closure.function;
  const auto forget = [&] {
    // The body of a generic lambda may never be instantiated.
    if (isLambdaCallOperator(&callback) && callback.isDependentContext())
      for (const LambdaCapture &capture : cast<CXXMethodDecl>(callback).getParent()->captures())
        if (const auto *variable =
                capture.getCaptureKind() == LCK_ByRef ? dyn_cast<VarDecl>(capture.getCapturedVar()) : nullptr;
            variable && !variable->getType().getNonReferenceType().isConstQualified())
          store(addressOfVariable(*variable), unknown());
    forgetCapturesChangedBy(callback.getDefinition(), closure);
  };
  forget();
  if (const HostCalls::Function *function = calls_.find(callback.getDefinition());
      function && function->leadsToLaunch) {
    invoke(&callback, closure, {});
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
    return invoke(held.function, held, arguments);
  store(self, held);
  return self;
}

} // namespace cudalint
