#include "frontend/host/Contradictions.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace cudalint {
namespace {

/// A test of some integer against a constant.
struct Comparison {
  const HostTerm *subject = nullptr;
  int64_t number = 0;
};

std::optional<Comparison> comparisonIn(const HostTerm &test) {
  for (size_t side = 0; (test.head.kind == TermKind::Less || test.head.kind == TermKind::Equal) && side < 2; ++side)
    // A negative number may stand for a large unsigned one.
    if (const Term &number = test.operands[side]->head;
        number.kind == TermKind::Number && !number.type.isReal && number.integer >= 0 && number.integer < INT64_MAX)
      return Comparison{test.operands[1 - side].get(), number.integer};
  return std::nullopt;
}

constexpr unsigned kDeepestLogic = 12;

bool isLogic(TermKind kind) {
  return llvm::is_contained({TermKind::Not, TermKind::Both, TermKind::Either, TermKind::Rather}, kind);
}

/// Adds the constants that the condition compares each integer with.
void addBounds(const HostTerm &condition, std::map<Symbol, std::set<int64_t>> &bounds, unsigned depth = 0) {
  if (const std::optional<Comparison> comparison = comparisonIn(condition))
    bounds[comparison->subject->identity].insert(comparison->number);
  else if (depth <= kDeepestLogic && isLogic(condition.head.kind))
    for (const TermPtr &operand : condition.operands)
      addBounds(*operand, bounds, depth + 1);
}

/// Holds the truths that some conditions state outright, and works out what follows for others.
class Truths {
public:
  void add(const HostTerm &term, bool holds) {
    if (const auto [entry, isNew] = known_.try_emplace(term.identity, holds); !isNew && entry->second == holds)
      return;
    if (term.head.kind == TermKind::Not)
      add(*term.operands[0], !holds);
    else if (term.head.kind == (holds ? TermKind::Both : TermKind::Either))
      for (const TermPtr &operand : term.operands)
        add(*operand, holds);
  }

  /// Whether the term cannot be `holds`.
  bool ruleOut(const HostTerm &term, bool holds, unsigned depth = 0) const {
    const TermKind kind = term.head.kind;
    if (const auto found = known_.find(term.identity); found != known_.end() && found->second != holds)
      return true;
    if (const std::optional<Comparison> test = supposed ? comparisonIn(term) : std::nullopt;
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
    truths.add(*condition, true);
  const auto isOut = [&] {
    return llvm::any_of(conditions, [&](const TermPtr &condition) { return truths.ruleOut(*condition, true); });
  };
  if (isOut())
    return true;
  // Between two constants that it is compared with, all values of an integer are alike.
  std::map<Symbol, std::set<int64_t>> newest, all;
  addBounds(*conditions.back(), newest);
  for (const TermPtr &condition : newest.empty() ? PathConditions() : conditions)
    addBounds(*condition, all);
  return llvm::any_of(llvm::make_first_range(newest), [&](Symbol subject) {
    return llvm::all_of(all[subject], [&](int64_t bound) {
      return llvm::all_of(std::array{bound, bound + 1, bound - 1}, [&](int64_t value) {
        truths.supposed = {subject, value};
        return isOut();
      });
    });
  });
}

} // namespace cudalint
