// Parses the text of an `asm` statement into PTX statements, with its registers and labels resolved.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace cudalint::ptx {

struct Operand {
  enum class Kind : uint8_t {
    Integer,
    Real,     ///< `number` holds the bits of a `double`.
    Argument, ///< `number` is its position among the outputs and inputs of the `asm` statement.
    Register, ///< `number` is an index into `Assembly::registerBits`.
    Label,    ///< `number` is the index of the statement that follows it.
    Sink,     ///< `_`, which discards a result.
    Name,     ///< One that this text does not declare: a special register, a variable, or that of another `asm`.
    Unary,    ///< `symbol` is one of `-~!`, or `.` for a part of a register, as in `v.x`.
    Binary,   ///< `symbol` is one of `+-*/&|^`, or `<` or `>` for a shift. As a result, `a|b` is a pair.
    Vector,
    Address,
  };

  Kind kind = Kind::Integer;
  char symbol = 0;
  uint64_t number = 0;
  std::string name;
  std::vector<Operand> parts;

  /// The parts of a vector or a pair. Any other operand is its own only element.
  llvm::ArrayRef<Operand> elements() const {
    const bool isPair = symbol == '|' && parts[1].kind >= Kind::Register && parts[1].kind <= Kind::Name;
    return kind == Kind::Vector || isPair ? llvm::ArrayRef(parts) : llvm::ArrayRef(*this);
  }
};

/// A type such as `.s8`, `.bf16x2` or `.pred`.
struct ScalarType {
  unsigned bits = 0;
  bool isSigned = false, isReal = false;
  bool isPacked = false; ///< Several numbers side by side.

  bool isInteger() const { return !isReal && !isPacked; }
};

/// One instruction, such as `@!p ld.shared.v2.f32 {$0, $1}, [$2+8]`.
struct Statement {
  std::optional<Operand> predicate;
  std::string opcode;
  std::vector<Operand> operands;

  llvm::StringRef name() const { return llvm::StringRef(opcode).split('.').first; }
  /// Whether one of the opcode's parts, between dots, is `modifier`.
  bool has(llvm::StringRef modifier) const;
  /// The first of `modifiers` that the opcode has, or "".
  llvm::StringRef oneOf(llvm::ArrayRef<llvm::StringRef> modifiers) const;
  /// Whether the opcode is only a name, types and some of `modifiers`.
  bool hasOnly(llvm::ArrayRef<llvm::StringRef> modifiers) const;
  /// The opcode's types, in their order.
  std::vector<ScalarType> types() const;
};

struct Assembly {
  std::vector<Statement> statements;
  std::vector<unsigned> registerBits; ///< 0 for a vector, or a type that is not known.
};

/// `text` is as LLVM holds it, with `$0` for `%0`. There is no result for a malformed text, or one with a directive
/// other than `.reg` and `.pragma`. Braces need not pair up, since one `asm` may close what another opened.
std::optional<Assembly> parse(llvm::StringRef text);

} // namespace cudalint::ptx
