// A file with some edits made, parsed and simulated again, to see what a fix does to its kernels.
#pragma once

#include "driver/engine/FixChecker.h"

namespace cudalint {

class EditedUnit {
public:
  EditedUnit(const TranslationUnit &original, const EditSet &edits);

  /// Lints the kernels that those in `wanted` have become. Returns false if the edits broke the parse.
  bool lint(const TranslationUnit &original, llvm::ArrayRef<const LintedKernel *> wanted, const FixSettings &settings);
  /// What a kernel has become, or null.
  const LintedKernel *after(const LintedKernel &before) const;
  /// Whether the findings are at one access, through one call. A fix may move a finding into or out of a helper.
  bool isSameAccess(const Finding &old, const Finding &now) const;

private:
  /// One edit, in the lines of the original.
  struct LineChange {
    int64_t first = 0;
    int64_t end = 0; ///< The first line that it leaves whole.
    int64_t addedBreaks = 0;
    int64_t growthBefore = 0, growthAfter = 0; ///< Of the file, by the edits before it, and with it.
  };

  /// Whether a line of the original has become this line.
  bool isMoved(const SourcePlace &old, const SourcePlace &now) const;
  /// The first and the last of the lines that a line of the original has become.
  std::pair<unsigned, unsigned> linesOf(const SourcePlace &place) const;

  ParseInput input_;
  std::map<std::string, std::vector<LineChange>> changes_; ///< By the file, in their order.
  std::optional<LoweredUnit> lowered_;
  std::vector<LintedKernel> kernels_;
  std::multimap<SourcePlace, const LintedKernel *> kernelsByPlace_;
};

} // namespace cudalint
