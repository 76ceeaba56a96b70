#include "checks/fixes/Formatting.h"

#include "frontend/RawTokens.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Format/Format.h>

namespace cudalint {
namespace {

using namespace clang;

/// A style may also add or remove braces and parentheses, or split `>>>`.
bool haveSameTokens(const std::string &a, const std::string &b) {
  return std::ranges::equal(rawTokensOf(a), rawTokensOf(b), {}, &RawToken::text, &RawToken::text);
}

/// Any of them may make a string of its arguments, spaces and all.
std::set<StringRef> macrosCalledIn(StringRef source, IdentifierTable &identifiers) {
  std::set<StringRef> macros;
  const std::vector<RawToken> tokens = rawTokensOf(source);
  for (const auto &[name, next] : llvm::zip(tokens, llvm::drop_begin(tokens)))
    if (name.isWord && next.text == "(" && identifiers.get(name.text).hadMacroDefinition())
      macros.insert(name.text);
  return macros;
}

std::vector<Edit> formattedIn(const std::string &file, StringRef source, const std::vector<Edit> &edits,
                              IdentifierTable &identifiers) {
  std::optional<format::FormatStyle> style = expectedToOptional(
      format::getStyle("file", file, "none", source, nullptr, true, [](const llvm::SMDiagnostic &, void *) {}));
  if (!style || style->DisableFormat)
    return edits;
  style->SortIncludes.Enabled = false;
  for (const StringRef macro : macrosCalledIn(source, identifiers))
    style->WhitespaceSensitiveMacros.push_back(macro.str());
  tooling::Replacements replacements;
  for (const Edit &edit : edits)
    if (errorToBool(replacements.add(
            {file, static_cast<unsigned>(edit.offset), static_cast<unsigned>(edit.length), edit.text})))
      return edits;
  const std::optional<tooling::Replacements> result =
      expectedToOptional(format::formatReplacements(source, replacements, *style));
  if (!result)
    return edits;
  std::vector<Edit> styled;
  for (const tooling::Replacement &each : *result)
    styled.push_back({file, each.getOffset(), each.getLength(), each.getReplacementText().str()});
  return haveSameTokens(applyEdits(file, source, edits), applyEdits(file, source, styled)) ? styled : edits;
}

} // namespace

std::vector<Edit> formatted(const TranslationUnit &unit, ArrayRef<Edit> edits) {
  std::map<std::string, std::vector<Edit>> byFile;
  for (const Edit &edit : edits)
    byFile[edit.file].push_back(edit);
  std::vector<Edit> all;
  for (const auto &[file, own] : byFile) {
    const FileID id = unit.userFiles().lookup(file);
    llvm::append_range(all, id.isValid() ? formattedIn(file, unit.context().getSourceManager().getBufferData(id), own,
                                                       unit.context().Idents)
                                         : own);
  }
  llvm::sort(all);
  return all;
}

} // namespace cudalint
