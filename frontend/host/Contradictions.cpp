#include "frontend/host/Contradictions.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace cudalint {
namespace {

/// A negative number may stand for a large unsigned one.
std::optional<Comparison> plainComparisonIn(const HostTerm &test) {
  const std::optional<Comparison> comparison = comparisonIn(test);
  return comparison && comparison->number >= 0 && comparison->number < INT64_MAX ? comparison : std::nullopt;
}

/// The least and the greatest value that an integer can have, where its last operation limits them.
std::optional<std::pair<int64_t, int64_t>> rangeOf(const HostTerm &term) {
  const auto [kind, type] = std::pair(term.head.kind, term.head.type);
  if (type == kTruthType)
    return {{0, 1}};
  if (kind == TermKind::Convert && !type.isReal && type.bits >= 32) {
    const auto range = rangeOf(*term.operands[0]);
    return range && (type.isSigned || range->first >= 0) ? range : std::nullopt;
  }
  if (kind != TermKind::And && kind != TermKind::Rem)
    return std::nullopt;
  const Term &limit = term.operands[1]->head;
  if (limit.kind != TermKind::Number || limit.integer <= 0 || limit.integer > INT32_MAX)
    return std::nullopt;
  return kind == TermKind::And ? std::pair(int64_t{0}, limit.integer)
                               : std::pair(type.isSigned ? 1 - limit.integer : 0, limit.integer - 1);
}

constexpr unsigned kDeepestLogic = 12;

bool isLogic(TermKind kind) {
  return llvm::is_contained({TermKind::Not, TermKind::Both, TermKind::Either, TermKind::Rather}, kind);
}

/// The constants that some conditions compare an integer with.
struct Bounds {
  const HostTerm *subject = nullptr;
  std::set<int64_t> numbers;

  /// One of each kind: between two of the constants, all values of the integer are alike.
  std::set<int64_t> values() const {
    const auto [least, most] = rangeOf(*subject).value_or(std::pair(INT64_MIN, INT64_MAX));
    std::set<int64_t> values;
    for (const int64_t number : numbers)
      for (const int64_t value : {number - 1, number, number + 1})
        values.insert(std::clamp(value, least, most));
    return values;
  }
};

void addBounds(const HostTerm &condition, std::map<Symbol, Bounds> &bounds, unsigned depth = 0) {
  if (const std::optional<Comparison> comparison = plainComparisonIn(condition))
    bounds.try_emplace(comparison->subject->identity, comparison->subject)
        .first->second.numbers.insert(comparison->number);
  else if (depth <= kDeepestLogic && isLogic(condition.head.kind))
    for (const TermPtr &operand : condition.operands)
      addBounds(*operand, bounds, depth + 1);
}

/// Holds the truths that some conditions state outright, and works out what follows for others.
class Truths {
public:
  void add(const HostTerm &condition) {
    forEachTruth(condition, true, [&](const HostTerm &term, bool holds) {
      const auto [entry, isNew] = known_.try_emplace(term.identity, holds);
      return isNew || entry->second != holds;
    });
  }

  /// Whether the term cannot be `holds`.
  bool ruleOut(const HostTerm &term, bool holds, unsigned depth = 0) const {
    const TermKind kind = term.head.kind;
    if (const auto found = known_.find(term.identity); found != known_.end() && found->second != holds)
      return true;
    if (const std::optional<Comparison> test = supposed ? plainComparisonIn(term) : std::nullopt;
        test && test->subject->identity == supposed->first) {
      const int64_t value = supposed->second;
      return holds != (kind == TermKind::Equal                   ? value == test->number
                       : term.operands[0].get() == test->subject ? value < test->number
                                                                 : test->number < value);
    }
    if (depth > kDeepestLogic || !isLogic(kind))
      return false;
    if (kind == TermKind::Rather)
      return ruleOut(*term.operands[holds ? 0 : 1], true, depth + 1);
    const auto isOut = [&](const TermPtr &operand) {
      return ruleOut(*operand, holds != (kind == TermKind::Not), depth + 1);
    };
    return (kind == TermKind::Both) == holds ? llvm::any_of(term.operands, isOut) : llvm::all_of(term.operands, isOut);
  }

  std::optional<std::pair<Symbol, int64_t>> supposed; ///< An integer, and the value that it is taken to have.

private:
  llvm::SmallDenseMap<uint64_t, bool, 64> known_;
};

} // namespace

bool contradict(const PathConditions &conditions) {
  Truths truths;
  for (const TermPtr &condition : conditions)
    truths.add(*condition);
  const auto isOut = [&] {
    return llvm::any_of(conditions, [&](const TermPtr &condition) { return truths.ruleOut(*condition, true); });
  };
  if (isOut())
    return true;
  std::map<Symbol, Bounds> newest, all;
  addBounds(*conditions.back(), newest);
  for (const TermPtr &condition : newest.empty() ? PathConditions() : conditions)
    addBounds(*condition, all);
  return llvm::any_of(llvm::make_first_range(newest), [&](Symbol subject) {
    return llvm::all_of(all[subject].values(), [&](int64_t value) {
      truths.supposed = {subject, value};
      return isOut();
    });
  });
}

} // namespace cudalint
