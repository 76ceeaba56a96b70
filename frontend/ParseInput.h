// What goes into a parse, and the plain facts that come out of it beside the AST.
#pragma once

#include "core/SourcePlace.h"
#include "frontend/CompileFlags.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace cudalint {

enum class Prelude : uint8_t {
  Minimal,    ///< Only what nvcc includes.
  Common,     ///< Also the library headers that most files include, which saves parsing them again.
  Algorithms, ///< Also the toolkit's Thrust and CUB.
};

/// Another file that may define device functions which the parsed one calls.
struct LinkedFile {
  std::string file;
  CompileFlags flags;
};

struct ParseInput {
  std::string file;
  CompileFlags flags;
  std::string projectRoot;                     ///< Headers below it are the user's, however they are found.
  std::map<std::string, std::string> overlays; ///< Text to parse in place of files, by real path.
  std::vector<LinkedFile> linked;
  bool hasAllFlags = false;          ///< No flag is assumed to cure an error.
  Prelude prelude = Prelude::Common; ///< The one to try first.

  /// Adds flags for the file, and for those that are linked to it.
  void assume(llvm::ArrayRef<std::string> words) {
    const CompileFlags added = FlagTranslator("").translateFlags(words);
    flags.append(added);
    for (LinkedFile &other : linked)
      other.flags.append(added);
  }
};

struct ParseError {
  SourcePlace place;
  std::string message;
  std::string missingName;                   ///< The name for which no fitting declaration was found, if any.
  std::vector<std::string> suspectedHeaders; ///< Missing headers that might have declared it.
};

/// Lines that the preprocessor left out.
struct InactiveRegion {
  std::string file;
  unsigned firstLine = 0, lastLine = 0;
  std::string directive; ///< The line that opens it, such as "#ifdef GPU".
};

struct ParseRecord {
  std::vector<ParseError> errors; ///< The first few.
  std::set<std::string> missingHeaders;
  std::vector<InactiveRegion> inactiveRegions; ///< In the user's files.
  std::vector<std::string> assumedFlags;       ///< Without these, the file had more errors.
  std::set<std::string> userFiles;
  std::set<std::string> otherUserFiles; ///< Read only for the host side, for linked files, or with other flags.
  std::set<std::string> libraryFiles;   ///< Other than those of the precompiled prelude.
  /// The files and folders that the preprocessor looked for, and whether each was there. Libraries' own are left out.
  std::map<std::string, bool> lookups;

  auto allUserFiles() const { return llvm::concat<const std::string>(userFiles, otherUserFiles); }
};

} // namespace cudalint
