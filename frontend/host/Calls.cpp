#include "frontend/host/Interpreter.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

using namespace clang;
using Kind = HostValue::Kind;

constexpr size_t kDeepestCall = 24;
/// The size, in AST nodes, of the largest function that is followed although it launches nothing.
constexpr unsigned kLargestHelper = 400;

HostValue fieldOf(const HostValue &record, QualType type, StringRef name) {
  if (const RecordDecl *declared = type->getAsRecordDecl())
    for (const FieldDecl *field : declared->fields())
      if (field->getName() == name)
        return record.part(std::bit_cast<PartKey>(field));
  return {};
}

bool mayChangeThrough(QualType parameter) {
  const QualType pointee = parameter->getPointeeType();
  return !pointee.isNull() && !pointee.isConstQualified();
}

TermKind mathFunctionOf(StringRef name) {
  name.consume_back("f");
  return llvm::StringSwitch<TermKind>(name)
      .Case("ceil", TermKind::Ceil)
      .Case("floor", TermKind::Floor)
      .Case("sqrt", TermKind::Sqrt)
      .Case("log", TermKind::Log)
      .Case("log2", TermKind::Log2)
      .Case("pow", TermKind::Pow)
      .Default(TermKind::Unknown);
}

HostValue applyMath(TermKind function, const HostValue &first, const HostValue &last, NumberType type) {
  return forEachAlternative(first, last, [&](const HostValue &a, const HostValue &b) {
    const auto isNumber = [](const HostValue &each) { return each.is(Kind::Real) || each.is(Kind::Integer); };
    const auto realOf = [](const HostValue &number) { return number.real + static_cast<double>(number.integer); };
    if (isNumber(a) && isNumber(b))
      return HostValue::ofReal(applyMathFunction(function, realOf(a), realOf(b)));
    HostValue result = HostValue::derivedFrom(static_cast<uint64_t>(function) << 8, a, b);
    result.term = makeTerm(function, type, {a.formula(), b.formula()});
    return result;
  });
}

/// Whether a function of this name is likely to end the program when it does not like its arguments.
bool soundsLikeCheck(StringRef name) {
  return llvm::any_of(std::array{"assert", "check", "enforce", "expect", "require", "valid", "verify"},
                      [&](const char *word) { return name.contains_insensitive(word); });
}

} // namespace

bool Interpreter::isWorthFollowing(const FunctionDecl *definition) const {
  if (!definition || !definition->getBody() || definition->isDependentContext() || steps_ > kStepsOfRoot ||
      frames_.size() >= kDeepestCall ||
      llvm::any_of(frames_, [&](const Frame &frame) { return frame.function == definition; }))
    return false;
  if (const HostCalls::Function *function = calls_.find(definition))
    return function->leadsToLaunch || function->size <= kLargestHelper;
  // C++20 made the containers constexpr, and their memory is not modelled.
  if (const auto *method = dyn_cast<CXXMethodDecl>(definition);
      method && method->getParent()->hasNonTrivialDestructor())
    return false;
  return definition->isConstexpr() || (isa<CXXConstructorDecl>(definition) && definition->getNameAsString() == "dim3");
}

/// What code that is not followed may do with an argument.
void Interpreter::handOver(const HostValue &argument, bool mayChange, unsigned depth) {
  constexpr unsigned kDeepestPointer = 3;
  log_.expose(argument);
  argument.forEachLeaf([&](const HostValue &leaf) {
    const HostValue target = leaf.is(Kind::Address) ? load(leaf) : leaf;
    log_.expose(target);
    if (target.is(Kind::Function))
      return callBack(target);
    if (leaf.is(Kind::Address) && depth < kDeepestPointer)
      target.forEachLeaf([&](const HostValue &held) {
        if (!held.is(Kind::Address))
          return;
        letEscape(held);
        handOver(held, mayChange, depth + 1);
      });
    if (mayChange)
      store(leaf, unknown());
  });
}

void Interpreter::handOverArguments(const FunctionDecl *callee, const HostValue &self, ArrayRef<HostValue> arguments) {
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
  // A library can keep an address only in the object that it changes, or in one that it returns.
  const bool hasMemory = !callee || !isLibrary(*callee) || (method && !method->isConst());
  const bool wraps = !hasMemory && callee->getReturnType()->isRecordType();
  // A `std::function` may run any of the user's code.
  if (hasMemory || (method && isFunctionWrapper(*method)))
    forgetEscapedNumbers();
  if (!callee || (method && !method->getParent()->isLambda()))
    handOver(self, !method || !method->isConst());
  for (const auto &[index, argument] : llvm::enumerate(arguments)) {
    const bool isDeclared = callee && index < callee->getNumParams();
    const QualType type = isDeclared ? callee->getParamDecl(index)->getType() : context_.VoidPtrTy;
    handOver(argument, mayChangeThrough(type));
    // A free function takes a reference only to return a result through it.
    if (mayChangeThrough(type) && (wraps || (hasMemory && (method || type->isPointerType()))))
      letEscape(argument);
  }
}

/// A call that is not followed. Its result is lost, and so is what it makes of the inputs that it gets.
HostValue Interpreter::passOver(const FunctionDecl *callee, const HostValue &self, ArrayRef<HostValue> arguments) {
  const StringRef name = callee && callee->getIdentifier() ? callee->getName() : "";
  // The runtime's error codes say nothing about sizes.
  const bool mayJudge = callee && !name.starts_with("cu") &&
                        (callee->getReturnType()->isIntegralOrEnumerationType() || soundsLikeCheck(name));
  std::vector<TermPtr> sources;
  for (const HostValue &argument : mayJudge ? arguments : ArrayRef<HostValue>())
    (argument.is(Kind::Address) ? load(argument) : argument).forEachLeaf([&](const HostValue &leaf) {
      if (leaf.term)
        sources.push_back(leaf.term);
    });

  handOverArguments(callee, self, arguments);
  const FunctionDecl *definition = callee ? callee->getDefinition() : nullptr;
  if (state_ && !isRehearsing_ && definition)
    passedOver_.insert(definition);
  if (state_ && !isRehearsing_ && !callee)
    passedOver_.insert_range(calls_.pointedTo());
  forgetCapturesChangedBy(definition, self);
  if (state_ && !definition && !(callee && isLibrary(*callee)))
    for (const VarDecl *global : calls_.exported())
      state_->variables[global] = unknown();
  if (!callee || !callee->isExternC())
    mayThrow();
  if (callee && callee->isNoReturn())
    state_.reset();

  HostValue result = unknown();
  result.term = sources.empty() ? nullptr : lostTerm(result.symbol, sources);
  if (!state_ || !soundsLikeCheck(name) || !callee->getReturnType()->isVoidType())
    return result;
  if (callee->getNumParams() > 0 && callee->getParamDecl(0)->getType()->isBooleanType())
    state_->conditions.push_back(arguments[0].formula());
  else if (result.term)
    state_->conditions.push_back(result.term);
  return result;
}

HostValue Interpreter::invoke(const FunctionDecl *callee, const HostValue &self, ArrayRef<HostValue> arguments) {
  const FunctionDecl *definition = callee ? callee->getDefinition() : nullptr;
  if (!state_ || !isWorthFollowing(definition))
    return passOver(callee, self, arguments);

  for (const auto &[index, parameter] : llvm::enumerate(definition->parameters()))
    state_->variables[parameter] = index < arguments.size() ? arguments[index] : unknown();
  const bool isLambda = isLambdaCallOperator(definition) && !frames_.empty();
  frames_.push_back({definition, isLambda ? load(slotOf(self, nullptr)) : self, self, std::nullopt, unknown()});
  const llvm::SaveAndRestore outerExits(exits_, {});
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(definition); constructor && self.is(Kind::Address))
    initialise(*constructor, self);
  const PathConditions conditions = state_ ? state_->conditions : PathConditions();
  execute(definition->getBody());
  leaveTo(frames_.back().returned);
  state_ = std::move(frames_.back().returned);
  // What a library tests, as when it allocates, says nothing of the sizes that a kernel is meant for.
  if (state_ && isLibrary(*definition))
    state_->conditions = conditions;
  HostValue result = frames_.back().result;
  frames_.pop_back();
  // Dead variables would only slow every later branch. A reference that is returned may still name one.
  if (state_ && !result.is(Kind::Function))
    for (const Decl *local : definition->decls())
      state_->variables.erase(local);
  return result;
}

void Interpreter::launch(LaunchOperands operands) {
  if (!state_ || isRehearsing_)
    return;
  operands.conditions = state_->conditions;
  log_.launch(operands);
}

void Interpreter::launchWithChevrons(const CUDAKernelCallExpr &call) {
  const CallExpr *config = call.getConfig();
  if (!config || config->getNumArgs() < 3)
    return;
  LaunchOperands operands{&call, evaluate(call.getCallee()), evaluate(config->getArg(0)), evaluate(config->getArg(1)),
                          evaluate(config->getArg(2))};
  for (const Expr *argument : call.arguments())
    operands.arguments.push_back(evaluate(argument));
  launch(std::move(operands));
}

void Interpreter::launchThroughApi(const CallExpr &call, LaunchApi api, ArrayRef<HostValue> arguments) {
  if (arguments.size() < (api == LaunchApi::ArgumentArray ? 5 : api == LaunchApi::ConfigAndArray ? 3 : 2) || !state_)
    return;
  LaunchOperands operands{&call};
  if (api == LaunchApi::ArgumentArray) {
    operands = {&call, arguments[0], arguments[1], arguments[2], arguments[4]};
  } else {
    const HostValue config = load(arguments[0]);
    const QualType type = call.getArg(0)->getType()->getPointeeType();
    operands = {&call, arguments[1], fieldOf(config, type, "gridDim"), fieldOf(config, type, "blockDim"),
                fieldOf(config, type, "dynamicSmemBytes")};
  }
  if (api == LaunchApi::Config)
    for (size_t index = 2; index < arguments.size(); ++index)
      operands.arguments.push_back(arguments[index]);
  else if (const HostValue array = load(arguments[api == LaunchApi::ArgumentArray ? 3 : 2]); array.is(Kind::Record))
    for (PartKey index = 0; array.parts->contains(index); ++index)
      operands.arguments.push_back(load(array.part(index)));
  launch(std::move(operands));
}

/// The library functions whose meaning matters here.
std::optional<HostValue> Interpreter::callLibrary(const CallExpr &call, ArrayRef<HostValue> bound) {
  const FunctionDecl &callee = *call.getDirectCallee();
  // The built-in headers declare much of the runtime as objects and templates that take anything, by reference.
  const auto *object =
      isa<CXXOperatorCallExpr>(call) ? dyn_cast<DeclRefExpr>(call.getArg(0)->IgnoreImplicit()) : nullptr;
  const NamedDecl &named =
      object && callee.getOverloadedOperator() == OO_Call ? *object->getDecl() : static_cast<const NamedDecl &>(callee);
  const StringRef name = named.getIdentifier() && !calls_.find(callee.getDefinition()) ? named.getName() : "";
  std::vector<HostValue> arguments = bound.vec();
  if (name.starts_with("cuda"))
    for (const auto &[argument, written] : llvm::zip(llvm::reverse(arguments), llvm::reverse(call.arguments())))
      argument = written->isGLValue() ? load(argument) : argument;
  if (const LaunchApi api = launchApiOf(callee); api != LaunchApi::None) {
    launchThroughApi(call, api, arguments);
  } else if (std::optional<HostValue> allocated = callToAllocate(call, name, arguments)) {
    return allocated;
  } else if (name.starts_with("cudaFree") && !arguments.empty()) {
    log_.release(arguments[0]);
  } else if ((name.starts_with("cudaMemset") || name == "cudaMemcpy" || name == "cudaMemcpyAsync") &&
             arguments.size() >= 2) {
    if (!arguments[0].is(Kind::Allocation))
      handOver(arguments[0], true);
    handOver(arguments[1], false);
  } else if (llvm::is_contained({"forward", "move", "__builtin_expect"}, name) && !arguments.empty()) {
    return arguments[0];
  } else if ((name == "min" || name == "max") && arguments.size() == 2 && !call.isGLValue()) {
    return branch(
        compute(name == "min" ? BO_LT : BO_GT, arguments[0], arguments[1], context_.BoolTy, call.getType()),
        [&] { return arguments[0]; }, [&] { return arguments[1]; });
  } else if (const TermKind function = mathFunctionOf(name);
             function != TermKind::Unknown && !arguments.empty() && call.getType()->isRealFloatingType()) {
    return applyMath(function, arguments[0], arguments.back(), numberTypeOf(call.getType(), context_));
  } else {
    return callForInput(call, name, arguments);
  }
  return unknown();
}

HostValue Interpreter::call(const CallExpr &call) {
  if (const auto *launch = dyn_cast<CUDAKernelCallExpr>(&call))
    return launchWithChevrons(*launch), unknown();
  const FunctionDecl *callee = call.getDirectCallee();
  if (callee && callee->isConstexpr() && call.isPRValue())
    if (HostValue constant = evaluateConstant(call); !constant.is(Kind::Unknown))
      return constant;

  HostValue self = unknown();
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(&call); member && member->getImplicitObjectArgument())
    self = bind(member->getImplicitObjectArgument());
  else if (!callee)
    callee = evaluate(call.getCallee()).function;
  std::vector<HostValue> arguments;
  for (const Expr *argument : call.arguments())
    arguments.push_back(bind(argument));
  if (const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee); method && isa<CXXOperatorCallExpr>(call)) {
    self = arguments[0];
    arguments.erase(arguments.begin());
    if ((method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator()) && !method->isUserProvided())
      return store(self, load(arguments[0])), self;
    if (std::optional<HostValue> result = callOnWrapper(*method, self, arguments))
      return *result;
  }
  if (const auto *name = dyn_cast<MemberExpr>(call.getCallee()->IgnoreParens());
      calls_.isOverridden(callee) && !(name && name->hasQualifier()))
    return passOver(callee, self, arguments);
  if (call.getDirectCallee() && isa<CXXMethodDecl>(callee) && !calls_.find(callee->getDefinition()))
    for (const auto callOn : {&Interpreter::callOnContainer, &Interpreter::callOnTensor})
      if (std::optional<HostValue> result =
              (this->*callOn)(call, callee->getIdentifier() ? callee->getName() : "", self, arguments))
        return *result;
  if (call.getDirectCallee())
    if (std::optional<HostValue> result = callLibrary(call, arguments))
      return *result;
  return invoke(callee, self, arguments);
}

} // namespace cudalint
