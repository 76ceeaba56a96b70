// The formula behind a value that the host interpreter does not know, and the conditions of a path.
#pragma once

#include "core/LaunchFamily.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <memory>

namespace cudalint {

/// Names an unknown value, a condition or an allocation.
using Symbol = uint64_t;

struct HostTerm;
using TermPtr = std::shared_ptr<const HostTerm>;

constexpr NumberType kTruthType{1, false};

struct HostTerm {
  Term head; ///< Its operands are not set.
  llvm::SmallVector<TermPtr, 2> operands;
  Symbol identity = 0; ///< Equal for equal formulas.
  Input input;
  /// For a size, the tensor that it belongs to. The count of elements is a multiple of each other size.
  Symbol owner = 0;
  bool isCount = false;
  unsigned depth = 0;
  bool hasInput = false;   ///< Some input that is not lost bears on it.
  bool isFixed = false;    ///< No input at all does.
  bool isDoubtful = false; ///< It may always hold, or never: only passes of a loop that were not run would tell.
};

TermPtr numberTerm(int64_t integer);
TermPtr realTerm(double real);
TermPtr inputTerm(Symbol symbol, Input input, Symbol owner = 0, bool isCount = false);
/// What code that is not followed makes of `sources`.
TermPtr lostTerm(Symbol symbol, llvm::ArrayRef<TermPtr> sources = {});
TermPtr doubtfulTerm(Symbol symbol);
/// A formula that is too deep counts as lost.
TermPtr makeTerm(TermKind kind, NumberType type, llvm::ArrayRef<TermPtr> operands);
TermPtr negation(const TermPtr &condition);
TermPtr selection(const TermPtr &condition, const TermPtr &ifTrue, const TermPtr &ifFalse);
TermPtr allOf(llvm::ArrayRef<TermPtr> conditions);

/// Visits the term, and the parts of it whose truth follows from its own, but no part of one for which `visit`
/// returns false.
void forEachTruth(const HostTerm &term, bool holds, llvm::function_ref<bool(const HostTerm &, bool holds)> visit);

/// A test of some integer against a constant.
struct Comparison {
  const HostTerm *subject = nullptr;
  int64_t number = 0;
};
std::optional<Comparison> comparisonIn(const HostTerm &test);

/// What must hold for a path to be taken, in the order in which it was learnt.
using PathConditions = std::vector<TermPtr>;
/// The conditions of a path that may have been either one.
PathConditions eitherOf(const PathConditions &first, const PathConditions &second);
/// Whether, of two paths that meet, the first was taken.
TermPtr ratherThan(const PathConditions &first, const PathConditions &second);

} // namespace cudalint
