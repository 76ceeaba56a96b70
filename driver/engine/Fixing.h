// Applies fixes in rounds until nothing changes, and then saves the files or prints them as a patch.
#pragma once

#include "driver/engine/Report.h"

namespace cudalint {

using FixFilter = llvm::function_ref<bool(const Finding &)>;
using Relint = llvm::function_ref<llvm::Expected<Report>()>;

class Fixer {
public:
  explicit Fixer(Sources &sources) : sources_(sources) {}

  /// Applies to `sources`, in memory, the fixes of `report` that `accepts` takes. `relint` must lint those sources
  /// again. A fix that makes any unit worse is undone, and its finding says why. Returns the report on the fixed text.
  llvm::Expected<Report> fix(Report report, FixFilter accepts, Relint relint);

  /// Writes each changed file atomically. Files that one fix changes are saved together or not at all. One that is
  /// read-only or has changed on the disk is a problem, and `sources` then has its old text again.
  std::vector<Problem> save();
  /// Gives `sources` their old texts again, and returns the fixes as a patch for `git apply`.
  std::string takePatch();
  /// The findings that were fixed, as they were. After `save`, only those that it saved.
  const std::vector<Finding> &applied() const { return applied_; }

private:
  /// What a fix is about, in a form that lasts from round to round: the kernel's file and name, the check and the
  /// buffer.
  using Subject = std::tuple<std::string, std::string, CheckId, std::string>;
  using Files = std::set<std::string>;

  struct History {
    size_t mostTries = 0, tries = 0;
    bool needsOwnRound = false;
    std::string harm; ///< Why it was undone.
  };

  static Subject subjectOf(const Finding &finding);
  std::vector<const Finding *> chooseRound(const Report &report, FixFilter accepts);
  /// Returns the texts that it replaced.
  std::map<std::string, std::string> apply(llvm::ArrayRef<const Finding *> round);
  /// Whether the round made a unit worse. It then notes which fixes did, or may have.
  bool blame(llvm::ArrayRef<const Finding *> round, const Report &before, const Report &after);
  Files filesSavedWith(const std::string &file) const;
  llvm::Error saveAll(const Files &files, std::string &failed) const;

  Sources &sources_;
  std::map<std::string, std::string> originals_;
  std::map<Subject, History> history_;
  std::vector<Finding> applied_;
};

} // namespace cudalint
