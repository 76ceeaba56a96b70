// The linker routes the parser's calls of two Sema functions through here (see `--wrap` in CMakeLists.txt).
#include "frontend/ImplicitKeywords.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Sema/DeclSpec.h>
#include <clang/Sema/Sema.h>

namespace cudalint {

using namespace clang;

WrittenName writtenNameAt(const SourceManager &sources, SourceLocation start) {
  start = sources.getSpellingLoc(start);
  return {sources.getFilename(start).str(), sources.getFileOffset(start)};
}

using GetTypeName = ParsedType(Sema &, const IdentifierInfo &, SourceLocation, Scope *, CXXScopeSpec *, bool, bool,
                               ParsedType, bool, bool, bool, ImplicitTypenameContext, IdentifierInfo **);
GetTypeName clangGetTypeName asm("__real_" CUDALINT_GET_TYPE_NAME);
GetTypeName getTypeName asm("__wrap_" CUDALINT_GET_TYPE_NAME);

ParsedType getTypeName(Sema &sema, const IdentifierInfo &name, SourceLocation where, Scope *scope,
                       CXXScopeSpec *qualifier, bool isClassName, bool hasTrailingDot, ParsedType object,
                       bool isConstructor, bool wantsSource, bool mayDeduce, ImplicitTypenameContext implicit,
                       IdentifierInfo **corrected) {
  if (const auto *consumer = qualifier && qualifier->isNotEmpty()
                                 ? dynamic_cast<const TypenameConsumer *>(&sema.getASTConsumer())
                                 : nullptr;
      consumer && !consumer->typenames.empty() &&
      consumer->typenames.contains(writtenNameAt(sema.getSourceManager(), qualifier->getBeginLoc())))
    implicit = ImplicitTypenameContext::Yes;
  return clangGetTypeName(sema, name, where, scope, qualifier, isClassName, hasTrailingDot, object, isConstructor,
                          wantsSource, mayDeduce, implicit, corrected);
}

/// Whether the text goes on as `<...>(`, with no space before the `<` or the `(`. Nobody writes two comparisons so.
static bool startsWithArgumentsOfCall(const char *text) {
  if (*text != '<')
    return false;
  for (int angles = 0, parentheses = 0; *text && !StringRef(";{}").contains(*text); ++text) {
    parentheses += *text == '(' ? 1 : *text == ')' ? -1 : 0;
    if (parentheses > 0)
      continue;
    const StringRef pair(text, 2);
    if (parentheses < 0 || pair == "&&" || pair == "||" || *text == '?')
      return false;
    angles += *text == '<' ? 1 : *text == '>' && text[-1] != '-' ? -1 : 0;
    if (angles == 0)
      return text[1] == '(';
  }
  return false;
}

using IsTemplateName = TemplateNameKind(Sema &, Scope *, CXXScopeSpec &, bool, const UnqualifiedId &, ParsedType, bool,
                                        Sema::TemplateTy &, bool &, bool);
IsTemplateName clangIsTemplateName asm("__real_" CUDALINT_IS_TEMPLATE_NAME);
IsTemplateName isTemplateName asm("__wrap_" CUDALINT_IS_TEMPLATE_NAME);

TemplateNameKind isTemplateName(Sema &sema, Scope *scope, CXXScopeSpec &qualifier, bool hasKeyword,
                                const UnqualifiedId &name, ParsedType object, bool isEntering, Sema::TemplateTy &result,
                                bool &isOfUnknownClass, bool disambiguates) {
  const TemplateNameKind kind = clangIsTemplateName(sema, scope, qualifier, hasKeyword, name, object, isEntering,
                                                    result, isOfUnknownClass, disambiguates);
  if (kind != TNK_Non_template || !isOfUnknownClass || name.getKind() != UnqualifiedIdKind::IK_Identifier ||
      !startsWithArgumentsOfCall(sema.getSourceManager().getCharacterData(name.getBeginLoc()) +
                                 name.Identifier->getLength()))
    return kind;
  return sema.ActOnTemplateName(scope, qualifier, name.getBeginLoc(), name, object, isEntering, result);
}

} // namespace cudalint
