// What goes into a parse, and the plain facts that come out of it beside the AST.
#pragma once

#include "core/SourcePlace.h"
#include "frontend/CompileFlags.h"

#include <map>
#include <set>

namespace cudalint {

struct ParseInput {
  std::string file;
  CompileFlags flags;
  std::string projectRoot;                     ///< Headers below it are the user's, however they are found.
  std::map<std::string, std::string> overlays; ///< Text to parse in place of files, by real path.
};

struct ParseError {
  SourcePlace place;
  std::string message;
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
  std::set<std::string> userFiles;
  std::set<std::string> libraryFiles; ///< Other than those of the precompiled prelude.
  /// The files and folders that the preprocessor looked for, and whether each was there. Libraries' own are left out.
  std::map<std::string, bool> lookups;
};

} // namespace cudalint
