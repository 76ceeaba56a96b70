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

bool overlap(llvm::ArrayRef<Edit> some, llvm::ArrayRef<Edit> others) {
  return llvm::any_of(some, [&](const Edit &a) {
    return llvm::any_of(others, [&](const Edit &b) {
      return a != b && a.file == b.file &&
             (a.offset == b.offset || (a.offset < b.offset + b.length && b.offset < a.offset + a.length));
    });
  });
}

} // namespace cudalint
