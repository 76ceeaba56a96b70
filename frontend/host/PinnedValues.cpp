#include "frontend/host/PinnedValues.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {

PinnedValues::PinnedValues(const PathConditions &conditions) {
  for (const TermPtr &condition : conditions)
    forEachTruth(*condition, true, [&](const HostTerm &test, bool holds) {
      if (const auto equality = holds && test.head.kind == TermKind::Equal ? comparisonIn(test) : std::nullopt)
        pin(*equality->subject, equality->number);
      return true;
    });
}

bool PinnedValues::admits(const PathConditions &conditions) {
  return llvm::none_of(conditions, [&](const TermPtr &condition) { return valueOf(condition).isFalse(); });
}

void PinnedValues::pin(const HostTerm &term, int64_t number) {
  // Nothing is computed from an error code, and a path may have passed hundreds of them.
  const bool isErrorCode = number == 0 && !term.hasInput && term.depth <= 1;
  if (term.head.type.isReal || term.isFixed || isErrorCode)
    return;
  leastDepth_ = std::min(leastDepth_, term.depth);
  builder_.substitute(term, number);
  touched_[term.identity] = true;
  if (term.head.kind != TermKind::Convert)
    return;
  // A conversion that loses no bits says as much of its operand.
  const NumberType from = term.operands[0]->head.type, to = term.head.type;
  if (from.bits <= to.bits && to.wrap(from.wrap(number)) == number)
    pin(*term.operands[0], from.wrap(number));
}

bool PinnedValues::isTouched(const HostTerm &term) {
  if (term.depth < leastDepth_)
    return false;
  if (const auto known = touched_.find(term.identity); known != touched_.end())
    return known->second;
  const bool result = llvm::any_of(term.operands, [&](const TermPtr &operand) { return isTouched(*operand); });
  return touched_[term.identity] = result;
}

TermValue PinnedValues::valueOf(const TermPtr &term) {
  if (!term || touched_.empty() || !isTouched(*term))
    return {};
  const TermId id = builder_.add(term);
  const Point none(builder_.family.inputs.size());
  return Evaluation(builder_.family, none).of(id);
}

HostValue PinnedValues::in(const HostValue &value) {
  if (value.is(HostValue::Kind::Record) && !touched_.empty()) {
    HostValue::Parts parts;
    for (const auto &[key, part] : *value.parts)
      parts[key] = in(part);
    HostValue record = value;
    record.parts = std::make_shared<HostValue::Parts>(std::move(parts));
    return record;
  }
  const TermValue known = valueOf(value.term);
  if (known.state != TermValue::State::Integer)
    return value;
  if (value.is(HostValue::Kind::Choice))
    return in(value.alternative(known.isTrue()));
  HostValue number = HostValue::ofInteger(known.integer);
  if (value.is(HostValue::Kind::Allocation))
    std::tie(number.kind, number.symbol, number.term) = std::tuple(value.kind, value.symbol, number.formula());
  return number;
}

} // namespace cudalint
