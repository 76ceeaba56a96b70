#include "checks/fixes/Formatting.h"

#include "frontend/RawTokens.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Format/Format.h>

namespace cudalint {
namespace {

using namespace clang;

/// What formatting must keep. A style may add braces or split `>>>`, and a macro may make a string of its arguments,
/// so the spaces in those count too.
std::vector<StringRef> meaningOf(StringRef text, IdentifierTable &identifiers) {
  std::vector<StringRef> pieces;
  unsigned depth = 0;
  RawToken last;
  for (const RawToken &token : rawTokensOf(text)) {
    if (depth && last.text.end() != token.text.begin())
      pieces.emplace_back(" ");
    pieces.push_back(token.text);
    if (token.text == "(" && (depth || (last.isWord && identifiers.get(last.text).hadMacroDefinition())))
      ++depth;
    else if (token.text == ")" && depth)
      --depth;
    last = token;
  }
  return pieces;
}

std::vector<Edit> formattedIn(const std::string &file, StringRef source, const std::vector<Edit> &edits,
                              IdentifierTable &identifiers) {
  std::optional<format::FormatStyle> style = expectedToOptional(
      format::getStyle("file", file, "none", source, nullptr, true, [](const llvm::SMDiagnostic &, void *) {}));
  if (!style || style->DisableFormat)
    return edits;
  style->SortIncludes.Enabled = false;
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
  const std::string before = applyEdits(file, source, edits), after = applyEdits(file, source, styled);
  return meaningOf(before, identifiers) == meaningOf(after, identifiers) ? styled : edits;
}

} // namespace

std::vector<Edit> formatted(const TranslationUnit &unit, ArrayRef<Edit> edits) {
  std::vector<Edit> all;
  for (const auto &[file, own] : byFile(edits)) {
    const FileID id = unit.userFiles().lookup(file);
    llvm::append_range(all, id.isValid() ? formattedIn(file, unit.context().getSourceManager().getBufferData(id), own,
                                                       unit.context().Idents)
                                         : own);
  }
  llvm::sort(all);
  return all;
}

} // namespace cudalint
