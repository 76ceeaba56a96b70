// All the launches that one statement of the host code can make, as formulas over the program's inputs.
#pragma once

#include "core/Bits.h"
#include "core/SourcePlace.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

struct NumberType {
  uint8_t bits = 32; ///< 1 for `bool`.
  bool isSigned = true;
  bool isReal = false;

  /// The integer of this type that has the same low bits.
  int64_t wrap(uint64_t number) const {
    return static_cast<int64_t>(isSigned ? signExtend(number, bits) : zeroExtend(number, bits));
  }
  bool operator==(const NumberType &) const = default;
};

enum class TermKind : uint8_t {
  // clang-format off
  Unknown, Input, Number,
  Add, Sub, Mul, Div, Rem, Shl, Shr, And, Or, Xor, Less, Equal,
  Not, Both, Either,
  Rather, ///< Of two paths, whether the first was taken. Each operand is a condition that its path needs.
  Select, Convert, Ceil, Floor, Sqrt, Log, Log2, Pow,
  // clang-format on
};

/// For the kinds from `Ceil` on.
double applyMathFunction(TermKind function, double a, double b);

/// An index into `LaunchFamily::terms`. The term at 0 is unknown.
using TermId = uint32_t;

struct Term {
  TermKind kind = TermKind::Unknown;
  NumberType type;                  ///< Of the result.
  std::array<TermId, 3> operands{}; ///< For an input that is lost, what it was computed from.
  int64_t integer = 0;              ///< For an input, its index.
  double real = 0;

  bool operator==(const Term &) const = default;
};

/// A value that the host code takes from outside: a parameter of a function that nothing calls, a tensor's size, a
/// number from the command line.
struct Input {
  std::string name;
  NumberType type;
  std::vector<int64_t> choices; ///< All its values, where it is a mode and no size. The likeliest is first.
  /// Code that was not followed computes it, so the program may never give it the value that is tried.
  bool isLost = false;

  bool operator==(const Input &) const = default;
};

struct ArgumentTerm {
  unsigned parameter = 0;
  uint64_t offset = 0;
  TermId term = 0;

  bool operator==(const ArgumentTerm &) const = default;
};

/// A pointer argument into an allocation. Both terms count bytes.
struct BufferTerm {
  unsigned parameter = 0;
  uint64_t offset = 0;
  TermId bytes = 0, start = 0;

  bool operator==(const BufferTerm &) const = default;
};

/// A value for each input of a family.
using Point = std::vector<std::optional<int64_t>>;

struct LaunchFamily {
  std::vector<Term> terms{Term()};
  std::vector<Input> inputs;
  std::vector<TermId> conditions; ///< All hold where the launch is made.
  std::array<TermId, 3> grid{}, block{};
  TermId sharedBytes = 0;
  std::vector<ArgumentTerm> arguments; ///< The integers that are not constant.
  SourcePlace place;
  std::vector<BufferTerm> buffers; ///< Those whose size or start is not constant.

  TermId add(const Term &term);
  TermId addNumber(int64_t number) { return add({TermKind::Number, {64}, {}, number}); }
  TermId addInput(Input input);
  /// The term that this one converts, through any number of conversions between integers.
  TermId unconverted(TermId id) const;
  /// For each term, whether one of the roots is computed from it. `throughLost` also follows what lost inputs came
  /// from.
  std::vector<bool> termsOf(const std::vector<TermId> &roots, bool throughLost = false) const;
  /// The same for each input.
  std::vector<bool> inputsOf(const std::vector<TermId> &roots, bool throughLost = false) const;

  bool operator==(const LaunchFamily &) const = default;
};

} // namespace cudalint
