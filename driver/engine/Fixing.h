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
  /// again. Returns the report on the fixed text.
  llvm::Expected<Report> fix(Report report, FixFilter accepts, Relint relint);

  /// Writes each changed file atomically. A file that has changed on the disk is left alone, and is a problem.
  std::vector<Problem> save() const;
  /// A patch for `git apply`.
  void writePatch(llvm::raw_ostream &out) const;
  size_t applied() const { return applied_; }

private:
  bool applyRound(const Report &report, FixFilter accepts);

  Sources &sources_;
  std::map<std::string, std::string> originals_;
  size_t applied_ = 0;
};

} // namespace cudalint
