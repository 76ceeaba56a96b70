// Keeps the results of a file's kernels that have no finding, so that an edit elsewhere in it does not cost them again.
//
// A finding is not kept: its fix, and whether that is safe, depend on the whole file.
#pragma once

#include "driver/engine/UnitJob.h"
#include "frontend/Outline.h"

namespace cudalint {

class KernelCache {
public:
  KernelCache(const UnitJob &job, const Environment &environment, const TranslationUnit &unit,
              const LoweredUnit &lowered);

  /// Nothing unless its code and its launches are as they were. Its places have moved with the text.
  std::optional<LintedKernel> find(const LoweredKernel &kernel) const;
  /// `linted` has one for each kernel of the unit.
  void store(llvm::ArrayRef<LintedKernel> linted) const;

private:
  struct Entry {
    Outline outline;
    std::map<uint64_t, LintedKernel> kernels;

    friend auto fieldsOf(Entry &entry) { return std::tie(entry.outline, entry.kernels); }
  };

  uint64_t keyOf(const LoweredKernel &kernel, const LaunchHints &hints) const;

  std::string path_;
  const LoweredUnit &lowered_;
  Outline outline_;
  std::vector<uint64_t> keys_; ///< Of the unit's kernels.
  Entry stored_;
};

} // namespace cudalint
