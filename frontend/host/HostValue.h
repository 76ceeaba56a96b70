// What the host interpreter knows of a value, and of all variables at one point of a program.
#pragma once

#include "frontend/host/HostTerm.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <map>
#include <memory>
#include <optional>

namespace clang {
class FunctionDecl;
class ValueDecl;
} // namespace clang

namespace cudalint {

/// An array index, or the address of a field's declaration.
using PartKey = int64_t;

/// A variable or temporary, and the way to a part of it.
struct Location {
  const void *root = nullptr;
  llvm::SmallVector<PartKey, 2> path;
  bool isVague = false; ///< It is some part of that, and which is not known.
  bool operator==(const Location &) const = default;
};

/// What tells two paths, or the two alternatives of a value, apart.
struct Condition {
  Symbol symbol = 0;
  TermPtr term;
};

struct HostValue {
  enum class Kind : uint8_t { Unknown, Integer, Real, Function, Allocation, Address, Record, Choice };
  using Parts = std::map<PartKey, HostValue>;

  Kind kind = Kind::Unknown;
  Symbol symbol = 0;   ///< Of an unknown, an allocation, or a choice's condition.
  int64_t integer = 0; ///< For a pointer into an allocation, equal for equal offsets.
  double real = 0;
  const clang::FunctionDecl *function = nullptr; ///< Also the call operator of a lambda.
  Location location;
  std::shared_ptr<const Parts> parts; ///< Of a record; for a choice, the values when its condition is 0 and 1.
  /// The formula of an unknown, if it has one, of a choice's condition, or of the offset in an allocation.
  TermPtr term;

  static HostValue ofInteger(int64_t integer) { return {.kind = Kind::Integer, .integer = integer}; }
  static HostValue ofReal(double real) { return {.kind = Kind::Real, .real = real}; }
  static HostValue ofAddress(Location location) { return {.kind = Kind::Address, .location = std::move(location)}; }
  static HostValue ofParts(Parts parts) {
    return {.kind = Kind::Record, .parts = std::make_shared<Parts>(std::move(parts))};
  }
  /// Too many alternatives make an unknown, and so does a doubtful condition.
  static HostValue choose(const Condition &condition, const HostValue &ifTrue, const HostValue &ifFalse);
  /// The unknown that always results from these operands.
  static HostValue derivedFrom(uint64_t operation, const HostValue &a, const HostValue &b);

  bool is(Kind other) const { return kind == other; }
  const HostValue &alternative(bool holds) const { return parts->at(holds ? 1 : 0); }
  /// Whether it is true, or false, in every alternative.
  bool isSurely(bool holds) const;
  /// Whether some alternative or part of it is a known number.
  bool holdsNumber() const;
  Condition condition() const { return {symbol, term}; }
  /// Never null. What is neither a number nor has a formula counts as lost.
  TermPtr formula() const;
  /// For a pointer into an allocation: one that lies so many bytes further on.
  HostValue advanced(const TermPtr &bytes) const;
  HostValue part(PartKey key) const;
  HostValue withPart(llvm::ArrayRef<PartKey> path, const HostValue &value) const;
  /// The condition of the first choice in the value or its parts.
  std::optional<Condition> firstCondition() const;
  void forEachLeaf(llvm::function_ref<void(const HostValue &)> visit) const;
  bool operator==(const HostValue &other) const;
};

/// The values that conditions and unknowns must have on the current path.
using PathFacts = llvm::SmallDenseMap<Symbol, int64_t, 4>;
HostValue resolve(const HostValue &value, const PathFacts &facts);

/// Applies `operation` to each pair of alternatives that can occur together.
HostValue forEachAlternative(const HostValue &a, const HostValue &b,
                             llvm::function_ref<HostValue(const HostValue &, const HostValue &)> operation);

/// The address of a field or an element.
HostValue partOf(const HostValue &address, const HostValue &key);
HostValue memberOf(const HostValue &address, const clang::ValueDecl *field);
/// Whether it is the address of an element of an array.
bool isElement(const HostValue &pointer);
/// The address of some element of the array that the pointer is into.
HostValue anyNeighbourOf(HostValue pointer);

struct HostState {
  llvm::DenseMap<const void *, HostValue> variables;
  PathFacts facts;
  PathConditions conditions;
};

/// The state after two paths meet. A path that has ended is empty. If the condition has no term, it gets one here.
std::optional<HostState> join(Condition &condition, std::optional<HostState> ifTrue, std::optional<HostState> ifFalse);

} // namespace cudalint
