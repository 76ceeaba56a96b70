#include "frontend/host/HostTerm.h"

#include "core/Bits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace cudalint {
namespace {

using llvm::ArrayRef;

constexpr unsigned kDeepestTerm = 200;

size_t sharedLength(const PathConditions &first, const PathConditions &second) {
  return std::ranges::mismatch(first, second).in1 - first.begin();
}

/// Joins them as a balanced tree.
TermPtr fold(TermKind kind, ArrayRef<TermPtr> terms) {
  const size_t half = terms.size() / 2;
  return half == 0
             ? terms[0]
             : makeTerm(kind, kTruthType, {fold(kind, terms.take_front(half)), fold(kind, terms.drop_front(half))});
}

} // namespace

TermPtr numberTerm(int64_t integer) {
  return std::make_shared<HostTerm>(
      HostTerm{.head = {TermKind::Number, {64}, {}, integer}, .identity = unknownFrom(integer, 1), .isFixed = true});
}

TermPtr realTerm(double real) {
  return std::make_shared<HostTerm>(HostTerm{.head = {TermKind::Number, {64, true, true}, {}, 0, real},
                                             .identity = unknownFrom(std::bit_cast<uint64_t>(real), 2),
                                             .isFixed = true});
}

TermPtr inputTerm(Symbol symbol, Input input, Symbol owner, bool isCount) {
  const Term head{TermKind::Input, input.type};
  const bool isFree = !input.isLost;
  return std::make_shared<HostTerm>(
      HostTerm{head, {}, unknownFrom(symbol, 3), std::move(input), owner, isCount, 0, isFree});
}

TermPtr lostTerm(Symbol symbol, ArrayRef<TermPtr> sources) {
  HostTerm term{.head = {TermKind::Input}, .identity = unknownFrom(symbol, 3), .input = {.isLost = true}};
  const auto inputs = llvm::filter_to_vector(
      sources, [](const TermPtr &source) { return source->hasInput && source->depth < kDeepestTerm - 8; });
  if (!inputs.empty()) {
    term.operands = {fold(TermKind::Both, inputs)};
    term.depth = term.operands[0]->depth + 1;
    term.hasInput = true;
  }
  return std::make_shared<HostTerm>(std::move(term));
}

TermPtr doubtfulTerm(Symbol symbol) {
  HostTerm term = *lostTerm(symbol);
  term.isDoubtful = true;
  return std::make_shared<HostTerm>(std::move(term));
}

TermPtr makeTerm(TermKind kind, NumberType type, ArrayRef<TermPtr> operands) {
  HostTerm term{{kind, type}, {operands.begin(), operands.end()}};
  term.identity =
      unknownFrom(static_cast<uint64_t>(kind), type.bits * 4 + (type.isSigned ? 2 : 0) + (type.isReal ? 1 : 0));
  term.isFixed = true;
  for (const TermPtr &operand : operands) {
    term.isFixed &= operand->isFixed;
    term.identity = unknownFrom(term.identity, operand->identity);
    term.depth = std::max(term.depth, operand->depth + 1);
    term.hasInput |= operand->hasInput;
  }
  return term.depth > kDeepestTerm ? lostTerm(term.identity) : std::make_shared<HostTerm>(std::move(term));
}

TermPtr negation(const TermPtr &condition) {
  return condition->head.kind == TermKind::Not && condition->operands[0]->head.type == kTruthType
             ? condition->operands[0]
             : makeTerm(TermKind::Not, kTruthType, {condition});
}

TermPtr selection(const TermPtr &condition, const TermPtr &ifTrue, const TermPtr &ifFalse) {
  const auto is = [](const TermPtr &term, int64_t number) {
    return term->head.kind == TermKind::Number && !term->head.type.isReal && term->head.integer == number;
  };
  const auto isTruth = [&](const TermPtr &term) { return term->head.type == kTruthType || is(term, 0) || is(term, 1); };
  if (ifTrue->identity == ifFalse->identity)
    return ifTrue;
  // `!`, `&&` and `||` come here as choices.
  if (is(ifTrue, 0) && is(ifFalse, 1))
    return negation(condition);
  if (is(ifTrue, 1) && is(ifFalse, 0))
    return negation(negation(condition));
  if (isTruth(ifTrue) && (is(ifFalse, 0) || is(ifFalse, 1)))
    return is(ifFalse, 0) ? makeTerm(TermKind::Both, kTruthType, {condition, ifTrue})
                          : makeTerm(TermKind::Either, kTruthType, {negation(condition), ifTrue});
  if (isTruth(ifFalse) && (is(ifTrue, 0) || is(ifTrue, 1)))
    return is(ifTrue, 1) ? makeTerm(TermKind::Either, kTruthType, {condition, ifFalse})
                         : makeTerm(TermKind::Both, kTruthType, {negation(condition), ifFalse});
  return makeTerm(TermKind::Select, ifTrue->head.type, {condition, ifTrue, ifFalse});
}

TermPtr allOf(ArrayRef<TermPtr> conditions) {
  return conditions.empty() ? numberTerm(1) : fold(TermKind::Both, conditions);
}

void forEachTruth(const HostTerm &term, bool holds, llvm::function_ref<bool(const HostTerm &, bool)> visit) {
  const TermKind kind = term.head.kind;
  if (visit(term, holds) && (kind == TermKind::Not || kind == (holds ? TermKind::Both : TermKind::Either)))
    for (const TermPtr &operand : term.operands)
      forEachTruth(*operand, holds != (kind == TermKind::Not), visit);
}

std::optional<Comparison> comparisonIn(const HostTerm &test) {
  for (size_t side = 0; (test.head.kind == TermKind::Less || test.head.kind == TermKind::Equal) && side < 2; ++side)
    if (const Term &number = test.operands[side]->head; number.kind == TermKind::Number && !number.type.isReal)
      return Comparison{test.operands[1 - side].get(), number.integer};
  return std::nullopt;
}

PathConditions eitherOf(const PathConditions &first, const PathConditions &second) {
  const size_t shared = sharedLength(first, second);
  // A test that no input bears on, such as one of an error code, says nothing of the inputs.
  const auto restOf = [&](const PathConditions &path) {
    return allOf(llvm::filter_to_vector(llvm::drop_begin(path, shared),
                                        [](const TermPtr &condition) { return condition->hasInput; }));
  };
  PathConditions conditions = ArrayRef(first).take_front(shared).vec();
  const TermPtr left = restOf(first), right = restOf(second);
  if (left->hasInput && right->hasInput && negation(left)->identity != right->identity &&
      negation(right)->identity != left->identity)
    conditions.push_back(makeTerm(TermKind::Either, kTruthType, {left, right}));
  return conditions;
}

TermPtr ratherThan(const PathConditions &first, const PathConditions &second) {
  const size_t shared = sharedLength(first, second);
  const auto left = ArrayRef(first).drop_front(shared), right = ArrayRef(second).drop_front(shared);
  const TermPtr rather = makeTerm(TermKind::Rather, kTruthType, {allOf(left), allOf(right)});
  const auto isDoubtful = [](const TermPtr &condition) { return condition->isDoubtful; };
  return llvm::any_of(left, isDoubtful) || llvm::any_of(right, isDoubtful) ? doubtfulTerm(rather->identity) : rather;
}

} // namespace cudalint
