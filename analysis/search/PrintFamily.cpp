#include "analysis/search/PrintFamily.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

constexpr std::array kNames{"?",      "input",  "number",  "add",  "sub",   "mul",   "div", "rem",  "shl",
                            "shr",    "and",    "or",      "xor",  "less",  "equal", "not", "both", "either",
                            "rather", "select", "convert", "ceil", "floor", "sqrt",  "log", "log2", "pow"};
static_assert(kNames.size() == static_cast<size_t>(TermKind::Pow) + 1);

/// Terms share their operands, so a whole formula may be very long.
std::string textOf(const LaunchFamily &family, TermId root, unsigned depth = 0) {
  constexpr unsigned kDeepest = 8;
  const Term &term = family.terms[family.unconverted(root)];
  if (term.kind == TermKind::Number)
    return term.type.isReal ? std::to_string(term.real) : std::to_string(term.integer);
  if (term.kind == TermKind::Input) {
    const Input &input = family.inputs[term.integer];
    return !input.name.empty() ? input.name : (input.isLost ? "lost" : "input") + std::to_string(term.integer);
  }
  std::vector<std::string> operands;
  for (const TermId operand : term.operands)
    if (operand)
      operands.push_back(depth < kDeepest ? textOf(family, operand, depth + 1) : "...");
  return kNames[static_cast<size_t>(term.kind)] + (operands.empty() ? "" : "(" + llvm::join(operands, ", ") + ")");
}

} // namespace

void printFamily(const LaunchFamily &family, llvm::raw_ostream &out) {
  const auto shapeOf = [&](const std::array<TermId, 3> &sizes) {
    return llvm::join(llvm::map_range(sizes, [&](TermId size) { return textOf(family, size); }), " x ");
  };
  out << "  grid " << shapeOf(family.grid) << ", block " << shapeOf(family.block) << ", dynamic bytes "
      << textOf(family, family.sharedBytes) << "\n";
  for (const auto &[parameter, offset, term] : family.arguments)
    out << "    parameter " << parameter << "+" << offset << " = " << textOf(family, term) << "\n";
  for (const auto &[parameter, offset, bytes, start] : family.buffers)
    out << "    parameter " << parameter << "+" << offset << " at " << textOf(family, start) << " of "
        << textOf(family, bytes) << " bytes\n";
  for (const TermId condition : family.conditions)
    out << "    if " << textOf(family, condition) << "\n";
}

} // namespace cudalint
