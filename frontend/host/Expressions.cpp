#include "frontend/host/Interpreter.h"

#include "core/Bits.h"

#include <clang/AST/ASTContext.h>
#include <llvm/Support/SaveAndRestore.h>

#include <cmath>

namespace cudalint {
namespace {

using namespace clang;
using Kind = HostValue::Kind;

constexpr unsigned kDeepestExpression = 400;
constexpr unsigned kLongestList = 64;
/// A library's struct of parameters may have a hundred fields.
constexpr unsigned kMostParts = 256;

HostValue convert(const HostValue &value, QualType type, const ASTContext &context) {
  const bool isNumber = value.is(Kind::Integer) || value.is(Kind::Real);
  if (value.is(Kind::Unknown) && (type->isIntegralOrEnumerationType() || type->isRealFloatingType())) {
    // What a test shows of a number that was cut this short does not hold for the whole.
    const unsigned bits = numberTypeOf(type, context).bits;
    HostValue converted = bits < 32 ? HostValue::derivedFrom(CK_IntegralCast + (bits << 8), value, {}) : value;
    converted.term = makeTerm(TermKind::Convert, numberTypeOf(type, context), {value.formula()});
    return converted;
  }
  if (type->isBooleanType())
    return HostValue::ofInteger(!isNumber || value.integer != 0 || value.real != 0 ? 1 : 0);
  if (isNumber && type->isRealFloatingType()) {
    const double real = value.is(Kind::Real) ? value.real : static_cast<double>(value.integer);
    return HostValue::ofReal(context.getTypeSize(type) == 32 ? static_cast<float>(real) : real);
  }
  if (!isNumber || !type->isIntegralOrEnumerationType())
    return value;
  if (!(std::fabs(value.real) < 0x1p62))
    return HostValue::derivedFrom(CK_FloatingToIntegral, value, {});
  const uint64_t bits = value.is(Kind::Real) ? static_cast<int64_t>(value.real) : value.integer;
  return HostValue::ofInteger(numberTypeOf(type, context).wrap(bits));
}

template <typename Number> std::optional<HostValue> compare(BinaryOperatorKind operation, Number a, Number b) {
  switch (operation) {
  case BO_LT: return HostValue::ofInteger(a < b);
  case BO_GT: return HostValue::ofInteger(a > b);
  case BO_LE: return HostValue::ofInteger(a <= b);
  case BO_GE: return HostValue::ofInteger(a >= b);
  case BO_EQ: return HostValue::ofInteger(a == b);
  case BO_NE: return HostValue::ofInteger(a != b);
  default: return std::nullopt;
  }
}

std::optional<HostValue> computeReal(BinaryOperatorKind operation, double a, double b) {
  switch (operation) {
  case BO_Add: return HostValue::ofReal(a + b);
  case BO_Sub: return HostValue::ofReal(a - b);
  case BO_Mul: return HostValue::ofReal(a * b);
  case BO_Div: return b != 0 ? std::optional(HostValue::ofReal(a / b)) : std::nullopt;
  default: return compare(operation, a, b);
  }
}

template <typename Integer>
std::optional<HostValue> computeInteger(BinaryOperatorKind operation, Integer a, Integer b) {
  const auto wrapping = [](uint64_t bits) { return HostValue::ofInteger(static_cast<int64_t>(bits)); };
  const uint64_t bits = a;
  switch (operation) {
  case BO_Add: return wrapping(bits + b);
  case BO_Sub: return wrapping(bits - b);
  case BO_Mul: return wrapping(bits * b);
  case BO_Div: return b > 0 ? std::optional(wrapping(a / b)) : std::nullopt;
  case BO_Rem: return b > 0 ? std::optional(wrapping(a % b)) : std::nullopt;
  case BO_Shl: return wrapping(bits << (b & 63));
  case BO_Shr: return wrapping(a >> (b & 63));
  case BO_And: return wrapping(a & b);
  case BO_Or: return wrapping(a | b);
  case BO_Xor: return wrapping(a ^ b);
  default: return compare(operation, a, b);
  }
}

/// Null for an operation that has no formula.
TermPtr formulaOf(BinaryOperatorKind operation, const TermPtr &a, const TermPtr &b, NumberType type) {
  switch (operation) {
  case BO_Add: return makeTerm(TermKind::Add, type, {a, b});
  case BO_Sub: return makeTerm(TermKind::Sub, type, {a, b});
  case BO_Mul: return makeTerm(TermKind::Mul, type, {a, b});
  case BO_Div: return makeTerm(TermKind::Div, type, {a, b});
  case BO_Rem: return makeTerm(TermKind::Rem, type, {a, b});
  case BO_Shl: return makeTerm(TermKind::Shl, type, {a, b});
  case BO_Shr: return makeTerm(TermKind::Shr, type, {a, b});
  case BO_And: return makeTerm(TermKind::And, type, {a, b});
  case BO_Or: return makeTerm(TermKind::Or, type, {a, b});
  case BO_Xor: return makeTerm(TermKind::Xor, type, {a, b});
  case BO_LT: return makeTerm(TermKind::Less, kTruthType, {a, b});
  case BO_GT: return makeTerm(TermKind::Less, kTruthType, {b, a});
  case BO_LE: return negation(formulaOf(BO_GT, a, b, type));
  case BO_GE: return negation(formulaOf(BO_LT, a, b, type));
  case BO_EQ: return makeTerm(TermKind::Equal, kTruthType, {a, b});
  case BO_NE: return negation(formulaOf(BO_EQ, a, b, type));
  default: return nullptr;
  }
}

/// Whether an address gives the same result as its offset in its allocation does.
bool testsAlignment(BinaryOperatorKind operation, int64_t operand) {
  constexpr int64_t kAllocationAlignment = 256;
  return operation == BO_And ? operand >= 0 && operand < kAllocationAlignment
                             : operation == BO_Rem && operand > 0 && kAllocationAlignment % operand == 0;
}

HostValue offsetOf(const HostValue &pointer) {
  return pointer.term->head.kind == TermKind::Number
             ? HostValue::ofInteger(pointer.integer)
             : HostValue{.symbol = pointer.term->identity, .term = pointer.term};
}

} // namespace

NumberType numberTypeOf(QualType type, const ASTContext &context) {
  if (type->isRealFloatingType())
    return {static_cast<uint8_t>(context.getTypeSize(type) == 32 ? 32 : 64), true, true};
  if (!type->isIntegralOrEnumerationType() || type->isIncompleteType())
    return {64};
  return {static_cast<uint8_t>(std::min(context.getIntWidth(type), 64U)), type->isSignedIntegerOrEnumerationType()};
}

HostValue Interpreter::load(const HostValue &address) {
  if (!state_)
    return unknown();
  return forEachAlternative(address, {}, [&](const HostValue &place, const HostValue &) {
    log_.expose(place);
    if (place.is(Kind::Function))
      return place;
    if (!place.is(Kind::Address) || !state_)
      return unknown();
    const auto [entry, isNew] = state_->variables.try_emplace(place.location.root);
    if (isNew)
      entry->second = unknown();
    HostValue value = entry->second;
    for (const PartKey key : place.location.path)
      value = value.part(key);
    if (place.location.isVague)
      return log_.expose(value), unknown();
    return resolve(value, state_->facts);
  });
}

void Interpreter::store(const HostValue &address, const HostValue &value) {
  const bool isExact = address.is(Kind::Address) && !address.location.isVague;
  if (!isExact)
    log_.expose(value);
  address.forEachLeaf([&](const HostValue &place) {
    if (!state_ || !place.is(Kind::Address))
      return;
    const HostValue whole = load(HostValue::ofAddress({place.location.root}));
    const bool isFarElement = !place.location.path.empty() && whole.parts && whole.parts->size() > kMostParts;
    state_->variables[place.location.root] =
        isFarElement ? unknown() : whole.withPart(place.location.path, isExact ? value : unknown());
  });
}

/// A static local was set by the first call, whose arguments may have been others.
HostValue Interpreter::initialValueOf(const VarDecl &variable, const Expr &initialiser) {
  std::optional<llvm::SaveAndRestore<State>> present;
  if (variable.isStaticLocal())
    present.emplace(state_, HostState());
  return evaluate(&initialiser);
}

HostValue Interpreter::addressOfVariable(const VarDecl &variable) {
  if (variable.hasGlobalStorage() && !variable.getType().isConstQualified() && calls_.mayChange(variable))
    return unknown();
  // A constant that a lambda or a root function takes from its surroundings has not been declared on this path.
  const bool isConstant = variable.hasGlobalStorage() || variable.getType().isConstQualified();
  if (state_ && isConstant && !isa<ParmVarDecl>(variable) && state_->variables.try_emplace(&variable, unknown()).second)
    if (const Expr *initialiser = variable.getAnyInitializer(); initialiser && !variable.isInvalidDecl())
      store(HostValue::ofAddress({&variable}), initialValueOf(variable, *initialiser));
  const HostValue address = HostValue::ofAddress({&variable});
  return variable.getType()->isReferenceType() ? load(address) : address;
}

HostValue Interpreter::addressOf(const Expr &expression) {
  if (const auto *name = dyn_cast<DeclRefExpr>(&expression)) {
    if (const auto *function = dyn_cast<FunctionDecl>(name->getDecl()))
      return {.kind = Kind::Function, .function = function};
    if (const auto *binding = dyn_cast<BindingDecl>(name->getDecl()))
      return bind(binding->getBinding());
    const auto *variable = dyn_cast<VarDecl>(name->getDecl());
    if (const std::optional<HostValue> copy =
            variable && name->refersToEnclosingVariableOrCapture() ? copyInClosure(*variable) : std::nullopt)
      return *copy;
    return variable ? addressOfVariable(*variable) : unknown();
  }
  if (const auto *member = dyn_cast<MemberExpr>(&expression)) {
    if (const auto *shared = dyn_cast<VarDecl>(member->getMemberDecl()))
      return addressOfVariable(*shared);
    const HostValue base = member->isArrow() ? evaluate(member->getBase()) : bind(member->getBase());
    if (const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
        field && (field->isBitField() || field->getParent()->isUnion()))
      return unknown();
    const HostValue field = partOf(base, HostValue::ofInteger(std::bit_cast<PartKey>(member->getMemberDecl())));
    return member->getMemberDecl()->getType()->isReferenceType() ? load(field) : field;
  }
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&expression)) {
    const HostValue array = evaluate(element->getBase());
    const HostValue index = evaluate(element->getIdx());
    if (array.is(Kind::Allocation))
      return advance(array, BO_Add, index, element->getType());
    if (!index.is(Kind::Integer))
      log_.expose(load(array));
    if (isElement(array) && !element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType())
      return anyNeighbourOf(array);
    return partOf(array, index);
  }
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&expression)) {
    const HostValue address = HostValue::ofAddress({temporary});
    store(address, evaluate(temporary->getSubExpr()));
    return address;
  }
  return evaluateOther(expression);
}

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

HostValue Interpreter::compute(BinaryOperatorKind operation, const HostValue &left, const HostValue &right,
                               QualType type, QualType operands) {
  // Narrower numbers that are unsigned fit a signed one.
  const bool isUnsigned = numberTypeOf(operands.isNull() ? type : operands, context_) == NumberType{64, false};
  return forEachAlternative(left, right, [&](const HostValue &a, const HostValue &b) {
    std::optional<HostValue> result;
    if (a.is(Kind::Integer) && b.is(Kind::Integer))
      result = isUnsigned ? computeInteger<uint64_t>(operation, a.integer, b.integer)
                          : computeInteger(operation, a.integer, b.integer);
    else if (a.is(Kind::Real) && b.is(Kind::Real))
      result = computeReal(operation, a.real, b.real);
    else if (a.is(Kind::Function) && b.is(Kind::Function))
      result = compare(operation, a.function->getCanonicalDecl(), b.function->getCanonicalDecl());
    else if (BinaryOperator::isEqualityOp(operation) && (a.is(Kind::Allocation) || a.is(Kind::Unknown)) && a == b)
      result = compare(operation, 0, 0);
    if (result)
      return convert(*result, type, context_);
    if (a.is(Kind::Allocation) && b.is(Kind::Integer) && testsAlignment(operation, b.integer))
      return compute(operation, offsetOf(a), b, type);
    // Several pointers are tested at once by way of their union.
    if (a.is(Kind::Allocation) && b.is(Kind::Allocation) && operation == BO_Or)
      return HostValue{.kind = Kind::Allocation, .symbol = ++symbols_, .term = numberTerm(0)}.advanced(
          compute(BO_Or, offsetOf(a), offsetOf(b), type).formula());
    if (a.is(Kind::Allocation) && type->isPointerType())
      return advance(a, operation, b, type->getPointeeType());
    if (a.is(Kind::Address) || b.is(Kind::Address))
      return type->isPointerType() ? anyNeighbourOf(a.is(Kind::Address) ? a : b) : unknown();
    HostValue derived = HostValue::derivedFrom(operation, a, b);
    if (!type->isPointerType())
      derived.term = formulaOf(operation, a.formula(), b.formula(), numberTypeOf(type, context_));
    if (operation == BO_EQ && a.is(Kind::Unknown) && b.is(Kind::Integer))
      equalities_[derived.symbol] = {a.symbol, b.integer};
    return derived;
  });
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
      return convert(value, cast.getType(), context_);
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
    return compute(BO_Sub, convert(HostValue::ofInteger(0), operation.getType(), context_), evaluate(operand),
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
    return construct(*construction);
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
