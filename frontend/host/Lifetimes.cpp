// How the objects of host code are constructed and destroyed.
#include "frontend/host/Interpreter.h"

namespace cudalint {

using namespace clang;
using Kind = HostValue::Kind;

HostValue Interpreter::construct(const CXXConstructExpr &construction, const HostValue &self) {
  const CXXConstructorDecl *constructor = construction.getConstructor();
  const bool isList = construction.getNumArgs() > 0 && construction.isStdInitListInitialization();
  if (isList || (constructor->isCopyOrMoveConstructor() && !constructor->isUserProvided()))
    return evaluate(construction.getArg(0));
  std::vector<HostValue> arguments;
  for (const Expr *argument : construction.arguments())
    arguments.push_back(bind(argument));
  if (std::optional<HostValue> made = constructContainer(construction, arguments))
    return *made;
  store(self, construction.requiresZeroInitialization() ? zeroOf(construction.getType()) : unknown());
  if (!constructor->isTrivial() && !callOnWrapper(*constructor, self, arguments))
    invoke(constructor, self, arguments);
  HostValue object = load(self);
  if (state_)
    state_->variables.erase(&construction);
  return object;
}

HostValue Interpreter::evaluateAt(const Expr *initialiser, QualType type, const HostValue &place) {
  if (type->isReferenceType())
    return bind(initialiser);
  const auto *whole = dyn_cast_or_null<FullExpr>(initialiser);
  const auto *construction = dyn_cast_or_null<CXXConstructExpr>(whole ? whole->getSubExpr() : initialiser);
  return construction && state_ ? construct(*construction, place) : evaluate(initialiser);
}

void Interpreter::initialise(const CXXConstructorDecl &constructor, const HostValue &self) {
  for (const CXXCtorInitializer *initialiser : constructor.inits()) {
    if (const FieldDecl *field = initialiser->getMember()) {
      const HostValue place = memberOf(self, field);
      store(place, evaluateAt(initialiser->getInit(), field->getType(), place));
      continue;
    }
    const HostValue value = bind(initialiser->getInit());
    if (!initialiser->isBaseInitializer() || !value.is(Kind::Record) || load(self).is(Kind::Unknown))
      store(self, value);
    else
      for (const auto &[field, part] : *value.parts)
        store(partOf(self, HostValue::ofInteger(field)), part);
  }
}

/// The destructors of a library only free what it owns.
void Interpreter::destroy(const HostValue &address, QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->isInvalidDecl() || record->hasTrivialDestructor() ||
      isLibrary(*record))
    return;
  if (const CXXDestructorDecl *destructor = record->getDestructor(); destructor && destructor->isUserProvided())
    invoke(destructor, address, {});
  for (const FieldDecl *field : record->fields())
    destroy(memberOf(address, field), field->getType());
  for (const CXXBaseSpecifier &base : record->bases())
    destroy(address, base.getType());
}

} // namespace cudalint
