#include "checks/fixes/Formatting.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Format/Format.h>

namespace cudalint {
namespace {

using namespace clang;

std::vector<Edit> formattedIn(const std::string &file, StringRef source, std::vector<Edit> edits) {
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
  edits.clear();
  for (const tooling::Replacement &each : *result)
    edits.push_back({file, each.getOffset(), each.getLength(), each.getReplacementText().str()});
  return edits;
}

} // namespace

std::vector<Edit> formatted(const TranslationUnit &unit, ArrayRef<Edit> edits) {
  std::map<std::string, std::vector<Edit>> byFile;
  for (const Edit &edit : edits)
    byFile[edit.file].push_back(edit);
  std::vector<Edit> all;
  for (const auto &[file, own] : byFile) {
    const FileID id = unit.userFiles().lookup(file);
    llvm::append_range(all, id.isValid() ? formattedIn(file, unit.context().getSourceManager().getBufferData(id), own)
                                         : own);
  }
  llvm::sort(all);
  return all;
}

} // namespace cudalint
