// The notes under a finding: its numbers, and the call chains of its accesses.
#pragma once

#include "core/Finding.h"

namespace cudalint {

struct Note {
  std::string text;
  SourcePlace place; ///< No line when it is about the finding's own place.
};

/// The frames that the kernel's author can change come first, and then those in helpers and libraries.
std::vector<Note> notesOf(const Finding &finding);

} // namespace cudalint
