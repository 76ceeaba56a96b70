#include "rewrite/Substitution.h"

#include "rewrite/Effects.h"

namespace cudalint {

using namespace clang;

namespace {

bool isParenthesised(StringRef text) {
  int depth = 0;
  return text.starts_with("(") && llvm::all_of(text.drop_back(), [&](char next) {
           return (depth += next == '(' ? 1 : next == ')' ? -1 : 0) > 0;
         });
}

} // namespace

void Substitution::bindArguments(const CallExpr &call) {
  for (const auto &[parameter, argument] :
       llvm::zip(call.getDirectCallee()->getDefinition()->parameters(), call.arguments())) {
    const bool isPrefixed = isa<UnaryOperator, CStyleCastExpr>(argument->IgnoreImpCasts());
    bind(*parameter, isPrefixed ? "(" + edits_->textOf(*argument) + ")" : edits_->operandOf(*argument));
  }
}

std::string Substitution::apply(const Stmt &node, const Span &span) const {
  std::map<size_t, std::pair<size_t, std::string>> replacements;
  forEachStatement(&node, [&](const Stmt &part) {
    std::string text;
    if (const auto *name = dyn_cast<DeclRefExpr>(&part))
      text = variables_.lookup(dyn_cast<VarDecl>(name->getDecl()));
    else if (const std::optional<unsigned> axis =
                 isa<PseudoObjectExpr>(part) ? threadAxisIn(cast<Expr>(part)) : std::nullopt)
      text = axes_[*axis];
    if (text.empty())
      return;
    const Span old = edits_->spanOf(part.getSourceRange());
    if (old.begin < span.begin || old.end > span.end)
      return;
    const bool standsAlone =
        old.source.take_front(old.begin).ends_with("[") && old.source.substr(old.end).starts_with("]");
    if (standsAlone && isParenthesised(text))
      text = text.substr(1, text.size() - 2);
    replacements[old.begin] = {old.end, text};
  });
  std::string result;
  size_t copied = span.begin;
  for (const auto &[begin, replacement] : replacements) {
    result.append(span.source.slice(copied, begin)).append(replacement.second);
    copied = replacement.first;
  }
  return result.append(span.source.slice(copied, span.end));
}

} // namespace cudalint
