// A file with some edits made, parsed and simulated again, to see what a fix does to its kernels.
#pragma once

#include "driver/engine/FixChecker.h"

namespace cudalint {

class EditedUnit {
public:
  EditedUnit(const TranslationUnit &original, std::vector<Edit> edits);

  /// Lints the kernels that those in `wanted` have become. Returns false if the edits broke the parse.
  bool lint(const TranslationUnit &original, llvm::ArrayRef<const LintedKernel *> wanted, const FixSettings &settings);
  /// What a kernel has become, or null.
  const LintedKernel *after(const LintedKernel &before) const;
  /// Whether the findings are at one access, through one call. A fix may move a finding into or out of a helper.
  bool isSameAccess(const Finding &old, const Finding &now) const;

private:
  /// Whether a line of the original has become this line.
  bool isMoved(const SourcePlace &old, const SourcePlace &now) const;
  /// The first and the last of the lines that a line of the original has become.
  std::pair<unsigned, unsigned> linesOf(const SourcePlace &place) const;

  ParseInput input_;
  std::vector<Edit> edits_;
  std::map<std::string, std::string> texts_; ///< Of the edited files, as they were.
  std::optional<LoweredUnit> lowered_;
  std::vector<LintedKernel> kernels_;
};

} // namespace cudalint
