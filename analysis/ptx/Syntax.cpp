#include "analysis/ptx/Syntax.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <array>
#include <bit>

namespace cudalint::ptx {
namespace {

using namespace llvm;
using enum Operand::Kind;

/// These keep the recursion over operands and scopes shallow, and the registers few, whatever the text.
constexpr unsigned kMostOperators = 64, kMostScopes = 1024, kMostRegisters = 4096;

std::optional<ScalarType> typeNamed(StringRef name) {
  if (name == "pred")
    return ScalarType{1};
  ScalarType type{.isSigned = name.starts_with("s"), .isPacked = name.consume_back("x2")};
  type.isReal = name.consume_front("f") || name.consume_front("bf") || name.consume_front("tf");
  if (!(type.isReal || name.consume_front("s") || name.consume_front("u") || name.consume_front("b")) ||
      name.getAsInteger(10, type.bits) || !is_contained({8U, 16U, 32U, 64U, 128U}, type.bits))
    return std::nullopt;
  type.bits *= type.isPacked ? 2 : 1;
  return type;
}

/// Drops the comments, and undoes the escapes of LLVM's assembly strings but for `$0`.
std::string plainTextOf(StringRef text) {
  static constexpr std::array<std::pair<StringRef, char>, 5> kEscapes{
      {{"$(", '{'}, {"$)", '}'}, {"$|", '|'}, {"$$", '_'}, {"${:uid}", '0'}}};
  std::string plain;
  while (!text.empty()) {
    const auto *escape = find_if(kEscapes, [&](const auto &each) { return text.consume_front(each.first); });
    if (escape != kEscapes.end()) {
      plain += escape->second;
    } else if (text.consume_front("${")) {
      plain += "$" + text.take_while(isDigit).str();
      text = text.split('}').second;
    } else if (text.starts_with("//") || text.starts_with("/*")) {
      text = text.drop_front(2).split(text[1] == '/' ? "\n" : "*/").second;
      plain += ' ';
    } else {
      plain += text.front();
      text = text.drop_front();
    }
  }
  return plain;
}

std::optional<Operand> numberOf(StringRef word) {
  const auto real = [](double value) { return Operand{.kind = Real, .number = std::bit_cast<uint64_t>(value)}; };
  uint64_t bits = 0;
  if (word.size() == 10 && word.starts_with_insensitive("0f") && !word.drop_front(2).getAsInteger(16, bits))
    return real(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  if (word.size() == 18 && word.starts_with_insensitive("0d") && !word.drop_front(2).getAsInteger(16, bits))
    return real(std::bit_cast<double>(bits));
  if (!word.rtrim('U').getAsInteger(0, bits))
    return Operand{.number = bits};
  double value = 0;
  return word.find_first_of(".eE") == StringRef::npos || word.getAsDouble(value) ? std::nullopt
                                                                                 : std::optional(real(value));
}

class Parser {
public:
  explicit Parser(StringRef text) : rest_(text) {}

  std::optional<Assembly> parse() {
    while (!(rest_ = rest_.ltrim()).empty()) {
      if (take("{"))
        scopes_.push_back({.parent = std::exchange(scope_, scopes_.size())});
      else if (take("}"))
        scope_ = scopes_[scope_].parent;
      else if (!take(";") && !statement())
        return std::nullopt;
      if (scopes_.size() > kMostScopes)
        return std::nullopt;
    }
    // A branch may come before its label.
    for (const auto &[statement, scope] : zip(assembly_.statements, scopeOfStatement_))
      for (Operand &operand : statement.operands)
        if (const Operand *label = operand.kind == Name ? find(operand.name, scope) : nullptr;
            label && label->kind == Label)
          operand = *label;
    return std::move(assembly_);
  }

private:
  struct Scope {
    unsigned parent = 0;
    StringMap<Operand> names;
  };

  bool take(StringRef token) { return (rest_ = rest_.ltrim()).consume_front(token); }
  bool takeEnd() { return take(";") || rest_.empty(); }

  /// A name, a number, or an opcode with all of its modifiers.
  StringRef word() {
    const StringRef start = rest_ = rest_.ltrim();
    do
      rest_ = rest_.drop_while([](char c) { return isAlnum(c) || StringRef("_$%.").contains(c); });
    while (rest_.consume_front("::"));
    return start.drop_back(rest_.size());
  }

  const Operand *find(StringRef name, unsigned scope) const {
    const auto found = scopes_[scope].names.find(name);
    return found != scopes_[scope].names.end() ? &found->second : scope ? find(name, scopes_[scope].parent) : nullptr;
  }

  bool declare(const Twine &name, Operand::Kind kind, uint64_t number) {
    return scopes_[scope_].names.try_emplace(name.str(), Operand{.kind = kind, .number = number}).second;
  }

  /// What follows `.reg`, such as `.b32 low, high, t<4>;`. `type` is what no space parts from the directive.
  bool registers(std::string type) {
    while (rest_.ltrim().starts_with("."))
      type += word();
    const unsigned bits = typeNamed(StringRef(type).ltrim('.')).value_or(ScalarType()).bits;
    do {
      const StringRef name = word();
      const bool isRange = take("<");
      unsigned count = 1;
      if (name.empty() || (isRange && (word().getAsInteger(0, count) || !take(">"))))
        return false;
      for (unsigned index = 0; index < count; ++index) {
        if (assembly_.registerBits.size() == kMostRegisters ||
            !declare(name + (isRange ? utostr(index) : ""), Register, assembly_.registerBits.size()))
          return false;
        assembly_.registerBits.push_back(bits);
      }
    } while (take(","));
    return takeEnd();
  }

  bool statement() {
    Statement statement;
    if (take("@") && !(statement.predicate = wholeOperand(/*isSimple=*/true)))
      return false;
    StringRef first = word();
    if (first.empty())
      return false;
    if (!statement.predicate) {
      if (take(":"))
        return declare(first, Label, assembly_.statements.size());
      if (first.consume_front(".reg"))
        return registers(first.str());
      if (first == ".pragma") {
        rest_ = rest_.split(';').second;
        return true;
      }
    }
    if (!isAlpha(first[0]))
      return false;
    statement.opcode = first;
    while (!takeEnd()) {
      std::optional<Operand> operand = statement.operands.empty() || take(",") ? wholeOperand() : std::nullopt;
      if (!operand)
        return false;
      statement.operands.push_back(std::move(*operand));
    }
    assembly_.statements.push_back(std::move(statement));
    scopeOfStatement_.push_back(scope_);
    return true;
  }

  std::optional<Operand> wholeOperand(bool isSimple = false) {
    operators_ = 0;
    return isSimple ? primary() : expression(0);
  }

  std::optional<Operand> list(Operand::Kind kind, StringRef close) {
    Operand whole{.kind = kind};
    do {
      std::optional<Operand> part = expression(0);
      if (!part)
        return std::nullopt;
      whole.parts.push_back(std::move(*part));
    } while (take(","));
    return take(close) ? std::optional(std::move(whole)) : std::nullopt;
  }

  std::optional<Operand> named(StringRef word) const {
    const auto [stem, selector] = word.split('.');
    Operand operand{.kind = Argument};
    if (const Operand *declared = find(stem, scope_); declared && declared->kind == Register)
      operand = *declared;
    else if (!stem.starts_with("$") || stem.drop_front().getAsInteger(10, operand.number))
      return Operand{.kind = word == "_" ? Sink : Name, .name = word.str()};
    return selector.empty() ? operand : Operand{.kind = Unary, .symbol = '.', .parts = {operand}};
  }

  std::optional<Operand> primary() {
    if (const StringRef text = word(); !text.empty())
      return isDigit(text[0]) || text[0] == '.' ? numberOf(text) : named(text);
    if (rest_.empty() || ++operators_ > kMostOperators)
      return std::nullopt;
    const char symbol = rest_.front();
    rest_ = rest_.drop_front();
    if (symbol == '{' || symbol == '[')
      return symbol == '{' ? list(Vector, "}") : list(Address, "]");
    std::optional<Operand> inner = symbol == '('                        ? expression(0)
                                   : StringRef("+-~!").contains(symbol) ? primary()
                                                                        : std::nullopt;
    if (!inner || (symbol == '(' && !take(")")))
      return std::nullopt;
    return symbol == '(' || symbol == '+' ? inner : Operand{.kind = Unary, .symbol = symbol, .parts = {*inner}};
  }

  std::optional<Operand> expression(unsigned level) {
    // From the loosest binding to the tightest, as in C.
    static constexpr std::array<StringRef, 6> kLevels{"|", "^", "&", "<>", "+-", "*/"};
    if (level == kLevels.size())
      return primary();
    std::optional<Operand> left = expression(level + 1);
    while (left && !(rest_ = rest_.ltrim()).empty() && kLevels[level].contains(rest_.front())) {
      const char symbol = rest_.front();
      if (++operators_ > kMostOperators || !take(std::string(symbol == '<' || symbol == '>' ? 2 : 1, symbol)))
        return std::nullopt;
      const std::optional<Operand> right = expression(level + 1);
      left = right ? std::optional(Operand{.kind = Binary, .symbol = symbol, .parts = {*left, *right}}) : std::nullopt;
    }
    return left;
  }

  StringRef rest_;
  Assembly assembly_;
  std::vector<Scope> scopes_{1};
  std::vector<unsigned> scopeOfStatement_;
  unsigned scope_ = 0;
  unsigned operators_ = 0; ///< In the operand that is being read.
};

} // namespace

bool Statement::has(StringRef modifier) const { return is_contained(split(opcode, '.'), modifier); }

StringRef Statement::oneOf(ArrayRef<StringRef> modifiers) const {
  const auto *found = find_if(modifiers, [&](StringRef modifier) { return has(modifier); });
  return found == modifiers.end() ? "" : *found;
}

bool Statement::hasOnly(ArrayRef<StringRef> modifiers) const {
  return all_of(split(StringRef(opcode).split('.').second, '.'),
                [&](StringRef part) { return typeNamed(part) || is_contained(modifiers, part); });
}

std::vector<ScalarType> Statement::types() const {
  std::vector<ScalarType> types;
  for (const StringRef part : split(opcode, '.'))
    if (const std::optional<ScalarType> type = typeNamed(part))
      types.push_back(*type);
  return types;
}

std::optional<Assembly> parse(StringRef text) { return Parser(plainTextOf(text)).parse(); }

} // namespace cudalint::ptx
