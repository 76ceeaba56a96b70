// Divides a unit's text into the bodies of functions and the frame around them, to tell what an edit may have changed.
#pragma once

#include "frontend/LoweredUnit.h"

namespace cudalint {

/// An edit within it changes only the code that runs it, or that it launches.
struct Body {
  std::string file;
  unsigned firstLine = 0, lastLine = 0; ///< Those of its braces.
  uint64_t hash = 0;

  bool holds(const SourcePlace &place) const {
    return place.file == file && firstLine <= place.line && place.line <= lastLine;
  }
};

struct Outline {
  uint64_t frame = 0;       ///< A hash of the rest of the user's files.
  std::vector<Body> bodies; ///< In order. Equal frames have equally many.

  /// The first body that does not end before the place.
  std::vector<Body>::const_iterator bodyFrom(const SourcePlace &place) const;
  /// Where a place of this text is in `now`, which has the same frame. Nothing if its body has changed.
  std::optional<SourcePlace> move(SourcePlace place, const Outline &now) const;
};

/// Bodies are sought in the unit's own file and in those that define its kernels.
Outline outlineOf(const TranslationUnit &unit, const LoweredUnit &lowered);

} // namespace cudalint
