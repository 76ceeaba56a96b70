// Builds versions of the user's files with nvcc, on all cores, and each only once.
#pragma once

#include "driver/engine/UnitJob.h"
#include "driver/workspace/Sources.h"
#include "validation/Lab.h"

namespace cudalint {

class Builder {
public:
  Builder(Nvcc nvcc, unsigned jobs, Sources &sources, Lab &lab)
      : nvcc_(std::move(nvcc)), jobs_(jobs), sources_(sources), lab_(lab) {}

  /// For the job's file as it now is. `userFiles` are those that its parse read.
  BuildRequest originalOf(const UnitJob &job, llvm::ArrayRef<std::string> userFiles, llvm::ArrayRef<Finding> findings);
  void build(llvm::ArrayRef<const BuildRequest *> requests);
  /// The error of each build that failed, by its key.
  const std::map<std::string, std::string> &failures() const { return failures_; }

  /// For the files that include PyTorch's headers. If nothing sets it, an installed PyTorch is looked for.
  std::optional<CompileFlags> extensionFlags;
  std::set<std::string> kernelNames; ///< Of those that will be run.

private:
  Nvcc nvcc_;
  unsigned jobs_;
  Sources &sources_;
  Lab &lab_;
  std::set<std::string> built_;
  std::map<std::string, std::string> failures_;
};

} // namespace cudalint
