#include "frontend/host/HostValue.h"

#include "core/Bits.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

using Kind = HostValue::Kind;

constexpr unsigned kMostAlternatives = 24;

unsigned alternativesIn(const HostValue &value) {
  return value.is(Kind::Choice) ? alternativesIn(value.alternative(true)) + alternativesIn(value.alternative(false))
                                : 1;
}

uint64_t hashOf(const HostValue &value) {
  return unknownFrom(value.symbol + value.integer,
                     std::bit_cast<uint64_t>(value.real) + static_cast<uint64_t>(value.kind));
}

bool isTouchedBy(const HostValue &value, const PathFacts &facts) {
  if ((value.is(Kind::Unknown) || value.is(Kind::Choice)) && facts.contains(value.symbol))
    return true;
  return value.parts && llvm::any_of(*value.parts, [&](const auto &part) { return isTouchedBy(part.second, facts); });
}

} // namespace

HostValue HostValue::choose(const Condition &condition, const HostValue &ifTrue, const HostValue &ifFalse) {
  if (ifTrue == ifFalse)
    return ifTrue;
  if (ifTrue.is(Kind::Record) && ifFalse.is(Kind::Record)) {
    Parts parts;
    for (const auto &[key, part] : *ifTrue.parts)
      parts[key] = choose(condition, part, ifFalse.part(key));
    return ofParts(std::move(parts));
  }
  const bool areUnknown = ifTrue.is(Kind::Unknown) && ifFalse.is(Kind::Unknown);
  if (condition.term && condition.term->isDoubtful && (areUnknown || ifTrue.holdsNumber() || ifFalse.holdsNumber()))
    return derivedFrom(condition.symbol, ifTrue, ifFalse);
  if (areUnknown || alternativesIn(ifTrue) + alternativesIn(ifFalse) > kMostAlternatives) {
    HostValue either = derivedFrom(condition.symbol, ifTrue, ifFalse);
    either.term = selection(condition.term, ifTrue.formula(), ifFalse.formula());
    return either;
  }
  return {.kind = Kind::Choice,
          .symbol = condition.symbol,
          .parts = std::make_shared<Parts>(Parts{{0, ifFalse}, {1, ifTrue}}),
          .term = condition.term};
}

bool HostValue::isSurely(bool holds) const {
  bool isSure = true;
  forEachLeaf([&](const HostValue &leaf) { isSure &= leaf.is(Kind::Integer) && (leaf.integer != 0) == holds; });
  return isSure;
}

bool HostValue::holdsNumber() const {
  return parts ? llvm::any_of(llvm::make_second_range(*parts), std::mem_fn(&HostValue::holdsNumber))
               : is(Kind::Integer) || is(Kind::Real);
}

TermPtr HostValue::formula() const {
  switch (kind) {
  case Kind::Integer: return numberTerm(integer);
  case Kind::Real: return realTerm(real);
  case Kind::Choice: return selection(term, alternative(true).formula(), alternative(false).formula());
  case Kind::Allocation: return lostTerm(symbol);
  default: return term ? term : lostTerm(symbol);
  }
}

HostValue HostValue::advanced(const TermPtr &bytes) const {
  const auto isNumber = [](const TermPtr &each) { return each->head.kind == TermKind::Number; };
  HostValue pointer = *this;
  pointer.term = isNumber(term) && isNumber(bytes)
                     ? numberTerm(static_cast<int64_t>(static_cast<uint64_t>(term->head.integer) + bytes->head.integer))
                     : makeTerm(TermKind::Add, {64}, {term, bytes});
  pointer.integer = isNumber(pointer.term) ? pointer.term->head.integer : static_cast<int64_t>(pointer.term->identity);
  return pointer;
}

HostValue HostValue::derivedFrom(uint64_t operation, const HostValue &a, const HostValue &b) {
  return {.symbol = unknownFrom(unknownFrom(hashOf(a), operation), hashOf(b))};
}

HostValue HostValue::part(PartKey key) const {
  if (is(Kind::Choice))
    return choose(condition(), alternative(true).part(key), alternative(false).part(key));
  if (is(Kind::Record) && parts->contains(key))
    return parts->at(key);
  return derivedFrom(key, *this, {});
}

HostValue HostValue::withPart(llvm::ArrayRef<PartKey> path, const HostValue &value) const {
  if (path.empty())
    return value;
  Parts changed = is(Kind::Record) ? *parts : Parts();
  changed[path[0]] = part(path[0]).withPart(path.drop_front(), value);
  HostValue record = ofParts(std::move(changed));
  record.symbol = symbol;
  return record;
}

std::optional<Condition> HostValue::firstCondition() const {
  if (is(Kind::Choice))
    return condition();
  if (is(Kind::Record))
    for (const auto &[key, part] : *parts)
      if (std::optional<Condition> first = part.firstCondition())
        return first;
  return std::nullopt;
}

void HostValue::forEachLeaf(llvm::function_ref<void(const HostValue &)> visit) const {
  if (!parts)
    return visit(*this);
  for (const auto &[key, part] : *parts)
    part.forEachLeaf(visit);
}

bool HostValue::operator==(const HostValue &other) const {
  return std::tie(kind, symbol, integer, real, function, location) ==
             std::tie(other.kind, other.symbol, other.integer, other.real, other.function, other.location) &&
         (parts == other.parts || (parts && other.parts && *parts == *other.parts));
}

HostValue resolve(const HostValue &value, const PathFacts &facts) {
  if (!isTouchedBy(value, facts))
    return value;
  const auto fact = facts.find(value.symbol);
  if (value.is(Kind::Unknown) && fact != facts.end())
    return HostValue::ofInteger(fact->second);
  if (value.is(Kind::Choice))
    return fact != facts.end() ? resolve(value.alternative(fact->second != 0), facts)
                               : HostValue::choose(value.condition(), resolve(value.alternative(true), facts),
                                                   resolve(value.alternative(false), facts));
  HostValue::Parts parts;
  for (const auto &[key, part] : *value.parts)
    parts[key] = resolve(part, facts);
  HostValue record = HostValue::ofParts(std::move(parts));
  record.symbol = value.symbol;
  return record;
}

HostValue forEachAlternative(const HostValue &a, const HostValue &b,
                             llvm::function_ref<HostValue(const HostValue &, const HostValue &)> operation) {
  if (!a.is(Kind::Choice) && !b.is(Kind::Choice))
    return operation(a, b);
  const Condition condition = (a.is(Kind::Choice) ? a : b).condition();
  const auto when = [&](int64_t holds) {
    return forEachAlternative(resolve(a, {{condition.symbol, holds}}), resolve(b, {{condition.symbol, holds}}),
                              operation);
  };
  return HostValue::choose(condition, when(1), when(0));
}

bool isElement(const HostValue &pointer) {
  constexpr uint64_t kLowestAddressOfField = 1 << 16;
  return pointer.is(Kind::Address) && !pointer.location.path.empty() &&
         static_cast<uint64_t>(pointer.location.path.back()) < kLowestAddressOfField;
}

HostValue anyNeighbourOf(HostValue pointer) {
  if (isElement(pointer) && !pointer.location.isVague)
    pointer.location.path.pop_back();
  pointer.location.isVague = true;
  return pointer;
}

HostValue partOf(const HostValue &address, const HostValue &key) {
  return forEachAlternative(address, key, [](HostValue whole, const HostValue &index) {
    if (whole.is(Kind::Address) && index.is(Kind::Integer) && !whole.location.isVague)
      whole.location.path.push_back(index.integer);
    else if (whole.is(Kind::Address))
      whole.location.isVague = true;
    else if (whole.is(Kind::Allocation))
      whole = whole.advanced(lostTerm(unknownFrom(whole.symbol, index.integer)));
    else
      whole = HostValue::derivedFrom(0, whole, index);
    return whole;
  });
}

HostValue memberOf(const HostValue &address, const clang::ValueDecl *field) {
  return partOf(address, HostValue::ofInteger(std::bit_cast<PartKey>(field)));
}

std::optional<HostState> join(Condition &condition, std::optional<HostState> ifTrue, std::optional<HostState> ifFalse) {
  if (!ifTrue || !ifFalse)
    return ifTrue ? std::move(ifTrue) : std::move(ifFalse);
  if (!condition.term)
    condition.term = ratherThan(ifTrue->conditions, ifFalse->conditions);
  ifTrue->conditions = eitherOf(ifTrue->conditions, ifFalse->conditions);
  for (const auto &[variable, other] : ifFalse->variables)
    if (const auto [entry, isNew] = ifTrue->variables.try_emplace(variable, other); !isNew && entry->second != other)
      entry->second =
          HostValue::choose(condition, resolve(entry->second, ifTrue->facts), resolve(other, ifFalse->facts));
  for (const auto &[symbol, value] : llvm::make_early_inc_range(ifTrue->facts))
    if (const auto other = ifFalse->facts.find(symbol); other == ifFalse->facts.end() || other->second != value)
      ifTrue->facts.erase(symbol);
  return ifTrue;
}

} // namespace cudalint
