// Finds the macros that a build must define for the code to declare the names which a parse missed.
#pragma once

#include "frontend/TranslationUnit.h"

namespace cudalint {

/// Each choice is a set of macros that would activate code which declares a name that an error is about. Those that
/// declare the most such names come first. `headersRead` gains the headers that it read because such code includes
/// them.
std::vector<std::set<std::string>> switchesToTry(const TranslationUnit &unit, std::set<std::string> &headersRead);

} // namespace cudalint
