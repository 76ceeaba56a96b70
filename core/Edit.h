// Changes to source files, and their effect on a text.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace cudalint {

/// Replaces `length` bytes at `offset` of the file as it was read.
struct Edit {
  std::string file;
  uint64_t offset = 0;
  uint64_t length = 0;
  std::string text;

  auto operator<=>(const Edit &) const = default;
};

/// Adds to the conditions on which some edits are right those that are not among them yet.
void addCondition(std::string &conditions, llvm::StringRef more);

/// `text` is that of `file`; edits to other files are passed over. Equal edits count once, and none may overlap.
std::string applyEdits(llvm::StringRef file, llvm::StringRef text, std::vector<Edit> edits);

std::map<std::string, std::vector<Edit>> byFile(llvm::ArrayRef<Edit> edits);

/// Edits that can all be made together.
class EditSet {
public:
  /// Whether one of the edits touches the same bytes as a different one here, or meets it so that their order matters.
  bool overlaps(llvm::ArrayRef<Edit> others) const;
  void add(llvm::ArrayRef<Edit> edits) { edits_.insert(edits.begin(), edits.end()); }
  std::vector<Edit> inOrder() const { return {edits_.begin(), edits_.end()}; }

private:
  std::set<Edit> edits_;
};

} // namespace cudalint
