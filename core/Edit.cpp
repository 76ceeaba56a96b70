#include "core/Edit.h"

#include "core/Assert.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {

void addCondition(std::string &conditions, llvm::StringRef more) {
  constexpr llvm::StringLiteral kAnd = "; and ";
  for (const llvm::StringRef each : llvm::split(more, kAnd))
    if (!llvm::StringRef(conditions).contains(each))
      conditions += (conditions.empty() ? "" : kAnd.str()) + each.str();
}

std::string applyEdits(llvm::StringRef file, llvm::StringRef text, std::vector<Edit> edits) {
  llvm::sort(edits);
  edits.erase(llvm::unique(edits), edits.end());
  std::string edited;
  uint64_t copied = 0;
  for (const Edit &edit : edits)
    if (edit.file == file) {
      CUDALINT_ASSERT(copied <= edit.offset);
      edited.append(text.slice(copied, edit.offset)).append(edit.text);
      copied = edit.offset + edit.length;
    }
  return edited.append(text.substr(copied));
}

std::map<std::string, std::vector<Edit>> byFile(llvm::ArrayRef<Edit> edits) {
  std::map<std::string, std::vector<Edit>> groups;
  for (const Edit &edit : edits)
    groups[edit.file].push_back(edit);
  return groups;
}

bool EditSet::overlaps(llvm::ArrayRef<Edit> others) const {
  return llvm::any_of(others, [&](const Edit &edit) {
    // None of those here overlap, so only the nearest on each side can reach it.
    const auto next = edits_.lower_bound({edit.file, edit.offset});
    const auto touches = [&](const Edit &own) {
      return own.file == edit.file && (own.offset == edit.offset || (own.offset < edit.offset + edit.length &&
                                                                     edit.offset < own.offset + own.length));
    };
    return !edits_.contains(edit) &&
           ((next != edits_.end() && touches(*next)) || (next != edits_.begin() && touches(*std::prev(next))));
  });
}

} // namespace cudalint
