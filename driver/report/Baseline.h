// The findings that a team has accepted for now, and the file that holds them.
#pragma once

#include "driver/report/Identity.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

#include <set>

namespace cudalint {

class Baseline {
public:
  Baseline(llvm::ArrayRef<Finding> findings, Sources &sources);
  static llvm::Expected<Baseline> load(const std::string &path);

  void write(llvm::raw_ostream &out) const;

  /// For each finding, whether it is known. An entry answers for one finding, and not for a conflict that has grown.
  std::vector<bool> knows(llvm::ArrayRef<Finding> findings, Sources &sources) const;

private:
  Baseline() = default;

  struct Subject {
    Identity identity;
    /// An entry with no buffer, not even an empty one, stands for a line: it answers for every finding whose access is
    /// there, through any kernel. Early baselines have only such entries.
    std::optional<std::string> buffer;

    auto operator<=>(const Subject &) const = default;
  };
  static Subject subjectOf(const Finding &finding, Sources &sources);

  std::multiset<std::pair<Subject, unsigned>> entries_; ///< With the ways of a conflict, and else 0.
};

} // namespace cudalint
