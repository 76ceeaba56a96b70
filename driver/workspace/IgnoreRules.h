// Patterns in the syntax of .gitignore.
#pragma once

#include <llvm/Support/GlobPattern.h>

#include <deque>
#include <string>

namespace cudalint {

class IgnoreRules {
public:
  /// Adds the lines of a file that lies in `folder`. Later rules win over earlier ones.
  void add(llvm::StringRef folder, llvm::StringRef lines);
  /// Looks at the path itself; a walk leaves out what lies in an ignored folder by not entering it.
  bool ignores(llvm::StringRef path, bool isFolder) const;

private:
  struct Rule {
    std::string folder;
    std::string text;                                    ///< The patterns point into it.
    std::vector<std::optional<llvm::GlobPattern>> parts; ///< One a path component; empty for `**`.
    bool isNegated = false, needsFolder = false;
  };
  std::deque<Rule> rules_;
};

} // namespace cudalint
