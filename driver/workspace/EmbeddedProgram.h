// A CUDA program that is written inside another file, its host: in a string, or in a notebook's cell.
#pragma once

#include "core/Edit.h"

#include <llvm/Support/Error.h>

#include <map>
#include <optional>

namespace cudalint {

/// How the host writes the characters that do not stand for themselves. One with no value cannot be written there.
using Quoting = std::map<std::string, std::optional<std::string>>;

/// Part of a program's text, and the bytes of the host that give it.
struct Piece {
  std::string text;
  uint64_t offset = 0, length = 0;
  /// An index into the program's quotings. Text that is filled into a hole, or generated, has none.
  std::optional<uint64_t> quoting;
};

struct EmbeddedProgram {
  /// It is linted as a file of this name, in a folder whose path is that of the host. No real file can lie there.
  std::string name;
  std::vector<Piece> pieces;
  std::vector<Quoting> quotings;
  std::vector<std::string> options; ///< For the compiler.
  bool isWhole = false;             ///< The host shows all that it is compiled with.
  std::string problem;              ///< Why its text is not known. Its kernels are then only listed.
  std::optional<uint64_t> problemOffset;
  std::string doubt;                  ///< Why a fault in it may not be one of the real program.
  bool hasUnseenUse = false;          ///< The host may make another program of its text.
  std::vector<std::string> variables; ///< By which other files may get its text.

  std::string text() const;
  /// NVRTC has no C library, so its programs often define `int64_t` and its like, and not as the prelude does.
  void renameOwnLibraryTypes();
  /// Of the byte of the host that gives this byte of the text.
  uint64_t hostOffsetOf(uint64_t offset) const;
  /// The edits of the host that make one edit of the text. They keep the holes in it, and the quoting around it.
  llvm::Expected<std::vector<Edit>> hostEditsFor(const Edit &edit, const std::string &host) const;
  /// In how many places the text has the host's bytes that the edit touches.
  size_t usesOf(const Edit &hostEdit) const;
};

/// A program of one piece, which is written as it stands.
EmbeddedProgram programAt(llvm::StringRef host, llvm::StringRef text, Quoting quoting = {});

} // namespace cudalint
