#include "checks/fixes/IndexHelper.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

namespace cudalint {
namespace {

using namespace clang;

/// Whether text that is put before `start` is compiled, as a declaration of its own, whenever a use of the buffer is.
bool isInEveryBuildOfItsUses(const LayoutSafety &buffer, SourceLocation start) {
  return llvm::all_of(buffer.uses(), [&](const ArrayUse &use) {
    const Words words = buffer.syntax().words().in({start, use.name->getLocation()}, SourceWords::Expansion::None);
    int depth = 0;
    return words.empty() || (!words[0]->continuesInactiveCode && llvm::all_of(words, [&](const Word *word) {
             if (!word->isDirective || word->text == "include")
               return true;
             depth += word->text.starts_with("if") ? 1 : 0;
             const bool isInside = depth > 0;
             depth -= word->text == "endif" ? 1 : 0;
             return isInside;
           }));
  });
}

/// Above the first function that uses the buffer, or above the buffer itself where it is global.
void addFunction(const LayoutSafety &buffer, const std::string &text, EditList &edits) {
  const SourceManager &sources = buffer.syntax().unit().context().getSourceManager();
  const Decl *anchor = &buffer.named();
  for (const LayoutSafety::Use &use : buffer.uses())
    if (const FunctionDecl &user = use.user->syntax->functionOf(*use.name);
        sources.isBeforeInTranslationUnit(user.getBody()->getEndLoc(), anchor->getLocation()))
      anchor = user.getTemplateInstantiationPattern() ? user.getTemplateInstantiationPattern() : &user;
  for (const DeclContext *scope = anchor->getLexicalDeclContext();
       !scope->isFileContext() && !isa<LinkageSpecDecl>(scope); scope = scope->getLexicalParent())
    anchor = cast<Decl>(scope);
  if (const auto *function = dyn_cast<FunctionDecl>(anchor); function && function->getTemplateInstantiationPattern())
    anchor = function->getTemplateInstantiationPattern();
  if (const auto *linkage = dyn_cast<LinkageSpecDecl>(anchor->getLexicalDeclContext());
      linkage && !linkage->hasBraces())
    anchor = linkage;
  // A namespace around a helper would hide the new function from the kernel.
  while (isa<NamespaceDecl>(anchor->getLexicalDeclContext()) &&
         !anchor->getLexicalDeclContext()->Encloses(buffer.syntax().kernel().getDeclContext()))
    anchor = cast<NamespaceDecl>(anchor->getLexicalDeclContext());
  const TemplateDecl *described = anchor->getDescribedTemplate();
  const SourceLocation start = sources.getExpansionLoc((described ? described : anchor)->getBeginLoc());
  if (!isInEveryBuildOfItsUses(buffer, start))
    edits.refuse("the new function would stand inside an `#if` that its callers are outside");
  const Span span = edits.spanOf(start);
  const std::string indent = EditList::indentOf(span).str();
  edits.insertAbove(span, indent + EditList::reindent(text, "", indent) + "\n", /*aboveComments=*/true);
}

} // namespace

IndexHelper::IndexHelper(const LayoutSafety &buffer, StringRef verb, StringRef parameters, StringRef formula,
                         EditList &edits)
    : edits_(edits) {
  const KernelSyntax &syntax = buffer.syntax();
  // Kernels of one file often use the same names for their buffers, and each is fixed by itself.
  const bool isNameCommon =
      llvm::count_if(UnitIndex(syntax.unit()).kernels, [&](const KernelDefinition &each) {
        return llvm::is_contained(wordsOf(syntax.unit().context(), each.written->getSourceRange()), buffer.name());
      }) > 1;
  name_ = syntax.freshName(verb.str() + "_" + (isNameCommon ? syntax.kernel().getNameAsString() + "_" : "") +
                           buffer.name());
  addFunction(buffer,
              llvm::formatv("// Spreads the elements of {0} that a warp uses together over the banks.\n"
                            "static __host__ __device__ constexpr unsigned {1}({2}) {{ return {3}; }",
                            buffer.name(), name_, parameters, formula),
              edits);
}

void IndexHelper::wrap(const Expr &index, const std::string &earlier) {
  const Span span = edits_.spanOf(index.getSourceRange());
  edits_.replace(span.atBegin(), name_ + "(" + earlier);
  edits_.replace(span.atEnd(), ")");
}

std::string paddingFormula(uint64_t period, int64_t padding) {
  return "i + i / " + std::to_string(period) + (padding == 1 ? "" : " * " + std::to_string(padding));
}

} // namespace cudalint
