// One file's text, and the lines in it.
#pragma once

#include "core/SourcePlace.h"

#include <llvm/ADT/StringRef.h>

namespace cudalint {

/// A line of code in a notebook.
struct CellLine {
  unsigned number = 0; ///< With its cell, as in a `SourcePlace`.
  uint64_t offset = 0; ///< In the file, where it is part of a JSON string.
  std::string text;
};

class SourceFile {
public:
  SourceFile() = default;
  /// Bytes that cannot be source become a problem.
  SourceFile(const std::string &path, llvm::StringRef bytes);
  static SourceFile read(const std::string &path);

  /// Without its line end. Lines count from 1.
  llvm::StringRef line(unsigned number) const;
  /// With a line feed after each.
  std::string lines(unsigned first, unsigned last) const;
  bool hasLine(unsigned number) const;
  /// The line and column of a byte in the file's own text.
  std::pair<unsigned, unsigned> positionOf(uint64_t offset) const;
  /// The same, but in a notebook within its cell.
  std::pair<unsigned, unsigned> shownPositionOf(uint64_t offset) const;
  /// The byte at a position of either kind. After an escape in a notebook's line, it is a little early.
  uint64_t offsetOf(unsigned line, unsigned column) const;

  std::string text;
  std::string problem; ///< Why it cannot be used; `text` is then empty.
  uint64_t hash = 0;
  bool isUnreadable = false;       ///< The problem is one of access, and not of its contents.
  std::vector<CellLine> cellLines; ///< In their order.

private:
  const std::vector<uint64_t> &lineStarts() const;
  const CellLine *cellLine(unsigned number) const;

  mutable std::vector<uint64_t> lineStarts_;
};

/// The most that cudalint reads of a file. Most of a notebook may be pictures.
uint64_t mostBytesOf(const std::string &path);

} // namespace cudalint
