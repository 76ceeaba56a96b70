// Reads the names that users choose from, the same way in options and in the configuration.
#pragma once

#include "core/CheckInfo.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>

namespace cudalint {

/// The error names the choices.
template <typename Value>
llvm::Error choose(llvm::StringRef option, llvm::StringRef given,
                   std::initializer_list<std::pair<llvm::StringRef, Value>> choices, Value &value) {
  for (const auto &[name, each] : choices)
    if (name == given) {
      value = each;
      return llvm::Error::success();
    }
  return llvm::createStringError("'" + given + "' is not a value of " + option + "; use one of " +
                                 llvm::join(llvm::make_first_range(choices), ", "));
}

/// Reads a value of `--fail-on`; "never" is the empty one.
llvm::Error chooseLevel(llvm::StringRef option, llvm::StringRef given, std::optional<Severity> &level);

/// Applies a list such as "a,b,-c" to `enabled`: plain names replace the set, "all" names every check, and a minus
/// removes one.
llvm::Error selectChecks(llvm::StringRef list, CheckSet &enabled);

/// The same for `--require-checked`, where a list with only minuses starts from all checks.
llvm::Error selectRequiredChecks(llvm::StringRef list, CheckSet &required);

llvm::StringRef nearestOf(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> names);
llvm::StringRef nearestCheck(llvm::StringRef name);
/// One line that names an unknown check, and the nearest known one.
llvm::Error unknownCheck(llvm::StringRef name);

} // namespace cudalint
