#include "frontend/host/PinnedValues.h"

#include "core/Evaluation.h"

#include <llvm/Support/MathExtras.h>

namespace cudalint {

PinnedValues::PinnedValues(const PathConditions &conditions) {
  for (const TermPtr &condition : conditions)
    add(*condition, true);
}

void PinnedValues::add(const HostTerm &condition, bool holds) {
  const TermKind kind = condition.head.kind;
  if (kind == TermKind::Not || kind == (holds ? TermKind::Both : TermKind::Either))
    for (const TermPtr &operand : condition.operands)
      add(*operand, holds != (kind == TermKind::Not));
  for (size_t side = 0; kind == TermKind::Equal && holds && side < 2; ++side)
    if (const Term &number = condition.operands[side]->head; number.kind == TermKind::Number && !number.type.isReal)
      pin(condition.operands[1 - side], number.integer);
}

void PinnedValues::pin(const TermPtr &term, int64_t number) {
  if (term->head.type.isReal || term->isFixed)
    return;
  builder_.substitute(*term, number);
  touched_[term->identity] = true;
  // A conversion that loses no bits says as much of its operand.
  if (const HostTerm *from = term->head.kind == TermKind::Convert ? term->operands[0].get() : nullptr;
      from && from->head.type.bits <= term->head.type.bits && llvm::isUIntN(from->head.type.bits - 1, number))
    pin(term->operands[0], number);
}

bool PinnedValues::isTouched(const HostTerm &term) {
  if (const auto known = touched_.find(term.identity); known != touched_.end())
    return known->second;
  const bool result = llvm::any_of(term.operands, [&](const TermPtr &operand) { return isTouched(*operand); });
  return touched_[term.identity] = result;
}

HostValue PinnedValues::in(const HostValue &value) {
  if (touched_.empty())
    return value;
  HostValue result = value;
  if (value.is(HostValue::Kind::Record)) {
    HostValue::Parts parts;
    for (const auto &[key, part] : *value.parts)
      parts[key] = in(part);
    result.parts = std::make_shared<HostValue::Parts>(std::move(parts));
  } else if (value.is(HostValue::Kind::Unknown) && value.term && isTouched(*value.term)) {
    const TermId id = builder_.add(value.term);
    const Point none(builder_.family.inputs.size());
    if (const std::optional<int64_t> number = Evaluation(builder_.family, none).integerOf(id))
      return HostValue::ofInteger(*number);
  }
  return result;
}

} // namespace cudalint
