#include "rewrite/Substitution.h"

#include "rewrite/Effects.h"
#include "rewrite/OtherBuilds.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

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

bool Substitution::meansTheSame(const CallExpr &call, const Stmt &pasted) const {
  const FunctionDecl &helper = *call.getDirectCallee()->getDefinition(), &caller = syntax_->functionOf(call);
  const SourceWords &words = syntax_->words();
  const SourceManager &sources = helper.getASTContext().getSourceManager();
  const DeclContext &scope = *helper.getDeclContext()->getRedeclContext();
  bool isSame = scope.Equals(caller.getDeclContext()->getRedeclContext());
  llvm::StringSet<> locals, parameters;
  forEachStatement(&pasted, [&](const Stmt &part) {
    const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(&part);
    isSame &= !size || size->isArgumentType();
    if (const auto *group = dyn_cast<DeclStmt>(&part))
      for (const Decl *each : group->decls()) {
        const auto *variable = dyn_cast<VarDecl>(each);
        isSame &= variable && variable->hasLocalStorage();
        locals.insert(variable ? variable->getName() : "");
      }
  });
  for (const ParmVarDecl *parameter : helper.parameters()) {
    parameters.insert(parameter->getName());
    isSame &= !mayChange(words, parameter->getSourceRange()) &&
              (parameter->getType()->isReferenceType() || !syntax_->isModified(*parameter));
  }
  for (const Word *word : words.in(pasted.getSourceRange())) {
    if (locals.contains(word->text) || parameters.contains(word->text)) {
      isSame &= syntax_->countNamed(helper, word->text) == 1;
      continue;
    }
    // An overload that is declared after the helper would be seen from the call.
    const auto isLater = [&](const NamedDecl *each) {
      return sources.isBeforeInTranslationUnit(helper.getEndLoc(), each->getCanonicalDecl()->getLocation());
    };
    isSame &= word->text != "decltype" && !word->isDirective && words.macrosNamed(word->text).size() <= 1 &&
              !syntax_->countNamed(helper, word->text) && !syntax_->countNamed(caller, word->text) &&
              llvm::none_of(scope.lookup(&helper.getASTContext().Idents.get(word->text)), isLater);
  }
  return isSame &&
         llvm::none_of(words.in(call.getSourceRange()), [&](const Word *word) { return locals.contains(word->text); });
}

std::string Substitution::converted(const std::string &text, QualType from, QualType to) const {
  const ASTContext &context = syntax_->unit().context();
  from = from.getNonReferenceType();
  to = to.getNonReferenceType();
  if (context.hasSameUnqualifiedType(from, to) ||
      (to->isPointerType() && (from->isPointerType() || from->isArrayType()) &&
       context.hasSameUnqualifiedType(from->isArrayType() ? context.getAsArrayType(from)->getElementType()
                                                          : from->getPointeeType(),
                                      to->getPointeeType()) &&
       !to->getPointeeType().isVolatileQualified()))
    return text;
  if (!from->isArithmeticType() || !to->isBuiltinType())
    edits_->refuse("a value would lose its conversion to another type");
  return "static_cast<" + to.getCanonicalType().getUnqualifiedType().getAsString(context.getPrintingPolicy()) + ">" +
         (isParenthesised(text) ? text : "(" + text + ")");
}

void Substitution::bindArguments(const CallExpr &call, const Stmt &pasted) {
  if (!meansTheSame(call, pasted))
    edits_->refuse("the helper's code could mean something else at the call");
  for (const auto &[parameter, argument] :
       llvm::zip(call.getDirectCallee()->getDefinition()->parameters(), call.arguments())) {
    if (!effectsOf(*syntax_, argument).isPure())
      edits_->refuse("an argument of the call has side effects");
    bind(*parameter, converted(edits_->operandOf(*argument), argument->IgnoreUnlessSpelledInSource()->getType(),
                               parameter->getType()));
  }
}

std::string Substitution::apply(const Stmt &node, const Span &span) const {
  std::map<size_t, std::pair<size_t, std::string>> replacements;
  forEachStatement(&node, [&](const Stmt &part) {
    std::string text;
    if (const auto *name = dyn_cast<DeclRefExpr>(&part))
      text = variables_.lookup(dyn_cast<VarDecl>(name->getDecl()));
    else if (const std::optional<unsigned> axis = isa<PseudoObjectExpr>(part) ? axisIn(cast<Expr>(part)) : std::nullopt)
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
