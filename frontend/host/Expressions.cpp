// The expressions of host code, by their form.
#include "frontend/host/Interpreter.h"

#include <clang/AST/ASTContext.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

using namespace clang;
using Kind = HostValue::Kind;

constexpr unsigned kDeepestExpression = 400;
constexpr unsigned kLongestList = 64;

} // namespace

HostValue Interpreter::evaluateConstant(const Expr &expression) {
  Expr::EvalResult result;
  if (expression.isValueDependent() || !expression.getType()->isScalarType() ||
      !expression.EvaluateAsRValue(result, context_) || result.HasSideEffects)
    return unknown();
  if (result.Val.isInt())
    return HostValue::ofInteger(result.Val.getInt().extOrTrunc(64).getExtValue());
  if (result.Val.isFloat() && context_.getTypeSize(expression.getType()) <= 64)
    return HostValue::ofReal(result.Val.getFloat().convertToDouble());
  return result.Val.isLValue() && result.Val.isNullPointer() ? HostValue::ofInteger(0) : unknown();
}

HostValue Interpreter::evaluateCast(const CastExpr &cast) {
  switch (cast.getCastKind()) {
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_ToVoid: return bind(cast.getSubExpr());
  case CK_NullToPointer: return HostValue::ofInteger(0);
  case CK_LValueToRValue: return evaluate(cast.getSubExpr());
  default:
    if (cast.isGLValue())
      return bind(cast.getSubExpr());
    return forEachAlternative(evaluate(cast.getSubExpr()), {}, [&](const HostValue &value, const HostValue &) {
      return convert(value, cast.getType());
    });
  }
}

HostValue Interpreter::evaluateUnary(const UnaryOperator &operation) {
  const Expr *operand = operation.getSubExpr();
  if (operation.isIncrementDecrementOp()) {
    const HostValue address = bind(operand);
    const HostValue old = load(address);
    store(address,
          compute(operation.isIncrementOp() ? BO_Add : BO_Sub, old, HostValue::ofInteger(1), operand->getType()));
    return operation.isPostfix() ? old : address;
  }
  switch (operation.getOpcode()) {
  case UO_AddrOf:
  case UO_Extension: return bind(operand);
  case UO_Deref:
  case UO_Plus: return evaluate(operand);
  case UO_Minus:
    return compute(BO_Sub, convert(HostValue::ofInteger(0), operation.getType()), evaluate(operand),
                   operation.getType());
  case UO_Not: return compute(BO_Xor, evaluate(operand), HostValue::ofInteger(-1), operation.getType());
  case UO_LNot:
    return branch(evaluate(operand), [] { return HostValue::ofInteger(0); }, [] { return HostValue::ofInteger(1); });
  default: return unknown();
  }
}

HostValue Interpreter::evaluateBinary(const BinaryOperator &operation) {
  const auto right = [&] { return evaluate(operation.getRHS()); };
  if (operation.getOpcode() == BO_LAnd)
    return branch(evaluate(operation.getLHS()), right, [] { return HostValue::ofInteger(0); });
  if (operation.getOpcode() == BO_LOr)
    return branch(evaluate(operation.getLHS()), [] { return HostValue::ofInteger(1); }, right);
  if (operation.isCommaOp())
    return bind(operation.getLHS()), bind(operation.getRHS());
  if (operation.isPtrMemOp()) {
    const HostValue object = bind(operation.getLHS());
    return right(), partOf(object, unknown());
  }
  if (!operation.isAssignmentOp()) {
    const HostValue left = evaluate(operation.getLHS());
    return compute(operation.getOpcode(), left, right(), operation.getType(), operation.getLHS()->getType());
  }
  HostValue value = right();
  const HostValue address = bind(operation.getLHS());
  if (operation.isCompoundAssignmentOp())
    value = compute(BinaryOperator::getOpForCompoundAssignment(operation.getOpcode()), load(address), value,
                    operation.getType());
  if (const auto *name = dyn_cast<DeclRefExpr>(operation.getLHS()->IgnoreParens()))
    log_.name(value, *name->getDecl());
  store(address, value);
  return address;
}

/// Arrays and unions stay unknown.
HostValue Interpreter::zeroOf(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (type->isRealFloatingType())
    return HostValue::ofReal(0);
  if (type->isIntegralOrEnumerationType() || type->isPointerType())
    return HostValue::ofInteger(0);
  if (!record || !record->hasDefinition() || record->isUnion() || record->isInvalidDecl())
    return unknown();
  HostValue::Parts parts;
  for (const CXXBaseSpecifier &each : record->bases())
    if (const HostValue base = zeroOf(each.getType()); base.is(Kind::Record))
      parts.insert(base.parts->begin(), base.parts->end());
  for (const FieldDecl *field : record->fields())
    parts[std::bit_cast<PartKey>(field)] = zeroOf(field->getType());
  return HostValue::ofParts(std::move(parts));
}

HostValue Interpreter::evaluateList(const InitListExpr &list) {
  const RecordDecl *record = list.getType()->getAsRecordDecl();
  if (list.isSemanticForm() && (list.isTransparent() || (!record && !list.getType()->isArrayType())))
    return list.getNumInits() ? bind(list.getInit(0)) : evaluateConstant(list);
  HostValue::Parts parts;
  const auto *derived = dyn_cast_or_null<CXXRecordDecl>(record);
  const unsigned bases = derived && derived->hasDefinition() ? derived->getNumBases() : 0;
  unsigned index = 0;
  for (; index < std::min(bases, list.getNumInits()); ++index)
    if (const HostValue base = bind(list.getInit(index)); base.is(Kind::Record))
      parts.insert(base.parts->begin(), base.parts->end());
  if (record && !record->isUnion())
    for (const FieldDecl *field : record->fields())
      if (index < list.getNumInits())
        parts[std::bit_cast<PartKey>(field)] = bind(list.getInit(index++));
  for (; !record && index < std::min(list.getNumInits(), kLongestList); ++index)
    parts[index] = bind(list.getInit(index));
  return HostValue::ofParts(std::move(parts));
}

/// The forms that give an address or a value, according to the expression's category.
HostValue Interpreter::evaluateOther(const Expr &expression) {
  if (const auto *cast = dyn_cast<CastExpr>(&expression))
    return evaluateCast(*cast);
  if (const auto *operation = dyn_cast<UnaryOperator>(&expression))
    return evaluateUnary(*operation);
  if (const auto *operation = dyn_cast<BinaryOperator>(&expression))
    return evaluateBinary(*operation);
  if (const auto *choice = dyn_cast<ConditionalOperator>(&expression))
    return branch(
        evaluate(choice->getCond()), [&] { return bind(choice->getTrueExpr()); },
        [&] { return bind(choice->getFalseExpr()); });
  if (const auto *invocation = dyn_cast<CallExpr>(&expression))
    return call(*invocation);
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&expression))
    return construct(*construction, HostValue::ofAddress({construction}));
  if (const auto *list = dyn_cast<InitListExpr>(&expression))
    return evaluateList(*list);
  if (isa<ImplicitValueInitExpr>(expression))
    return zeroOf(expression.getType());
  if (const auto *list = dyn_cast<CXXStdInitializerListExpr>(&expression))
    return evaluate(list->getSubExpr());
  if (const auto *lambda = dyn_cast<LambdaExpr>(&expression))
    return makeClosure(*lambda);
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&expression))
    return bind(argument->getExpr());
  if (const auto *initialiser = dyn_cast<CXXDefaultInitExpr>(&expression))
    return bind(initialiser->getExpr());
  if (isa<ParenExpr, FullExpr, CXXBindTemporaryExpr, SubstNonTypeTemplateParmExpr>(expression))
    return bind(cast<Expr>(*expression.child_begin()));
  if (isa<CXXThisExpr>(expression))
    return frames_.back().self;
  if (expression.children().empty() || isa<UnaryExprOrTypeTraitExpr, DeclRefExpr>(expression))
    return expression.isGLValue() ? unknown() : evaluateConstant(expression);
  // Code that did not parse, among the rest, may do anything with what it names.
  std::vector<TermPtr> tests;
  for (const Stmt *child : expression.children()) {
    const auto *part = dyn_cast_or_null<Expr>(child);
    if (!part) {
      execute(child);
      continue;
    }
    const HostValue value = bind(part);
    const bool hasType = !part->getType().isNull();
    handOver(value, hasType && !part->getType().isConstQualified() && !part->isGLValue());
    if (hasType && part->getType()->isBooleanType() && part->isPRValue())
      tests.push_back(value.formula());
  }
  // It may be an assertion whose macro is not defined.
  if (const TermPtr holds = lostTerm(++symbols_, tests); state_ && holds->hasInput)
    state_->conditions.insert(state_->conditions.end(), {holds, allOf(tests)});
  if (isa<CXXThrowExpr>(expression)) {
    mayThrow();
    state_.reset();
  }
  return unknown();
}

HostValue Interpreter::bind(const Expr *expression) {
  const llvm::SaveAndRestore nesting(depth_, depth_ + 1);
  if (!expression || !state_ || depth_ > kDeepestExpression || expression->getType().isNull())
    return unknown();
  ++steps_;
  if (expression->isTypeDependent() && !isa<RecoveryExpr>(expression))
    return unknown();
  return expression->isGLValue() ? addressOf(*expression) : evaluateOther(*expression);
}

HostValue Interpreter::evaluate(const Expr *expression) {
  HostValue bound = bind(expression);
  if (!expression || !expression->isGLValue())
    return bound;
  const auto *member = dyn_cast<MemberExpr>(expression);
  const auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  return field && field->getParent()->getName() == "cudaDeviceProp" ? withDeviceProperty(load(bound), field->getName())
                                                                    : load(bound);
}

} // namespace cudalint
