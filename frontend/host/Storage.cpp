// The objects of host code: where they are, what they hold, and which of them other code can reach.
#include "frontend/host/Interpreter.h"

#include <clang/AST/ASTContext.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

using namespace clang;
using Kind = HostValue::Kind;

/// A library's struct of parameters may have a hundred fields.
constexpr unsigned kMostParts = 256;

} // namespace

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
  if (!isExact) {
    log_.expose(value);
    letEscape(value);
  }
  address.forEachLeaf([&](const HostValue &place) {
    if (place.is(Kind::Unknown))
      forgetEscapedNumbers();
    if (!state_ || !place.is(Kind::Address))
      return;
    const HostValue whole = load(HostValue::ofAddress({place.location.root}));
    const bool isFarElement = !place.location.path.empty() && whole.parts && whole.parts->size() > kMostParts;
    state_->variables[place.location.root] =
        isFarElement ? unknown() : whole.withPart(place.location.path, isExact ? value : unknown());
  });
}

void Interpreter::letEscape(const HostValue &value) {
  value.forEachLeaf([&](const HostValue &leaf) {
    if (leaf.is(Kind::Address) && !llvm::is_contained(escaped_, leaf.location))
      escaped_.push_back(leaf.location);
  });
}

/// What is lost already stays as it is, so that the tests that it has passed still count.
void Interpreter::forgetEscapedNumbers() {
  for (const Location &place : escaped_)
    if (const HostValue address = HostValue::ofAddress({place.root, place.path});
        state_ && state_->variables.contains(place.root) && load(address).holdsNumber())
      store(address, unknown());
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
    const HostValue field = memberOf(base, member->getMemberDecl());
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

} // namespace cudalint
