// Builds versions of files, and runs trials in child processes. It does each only once, in a private folder.
#pragma once

#include "validation/Trial.h"
#include "validation/tools/Nvcc.h"

namespace cudalint {

/// A run under compute-sanitizer or Nsight Compute.
struct Watch {
  std::string program;
  std::vector<std::string> options;
};

struct TrialRun {
  TrialResult result;
  std::string log; ///< What the watching program printed.
};

class Lab {
public:
  /// `program` is cudalint itself. `folder` must exist.
  Lab(std::string program, std::string folder) : program_(std::move(program)), folder_(std::move(folder)) {}

  const std::string &folder() const { return folder_; }
  std::string folderOf(const BuildRequest &request) const { return folder_ + "/" + request.key(); }
  /// A kernel that faults spoils its process's use of the GPU, and one that hangs ends only with its process.
  const TrialRun &run(const Trial &trial, const Watch &watch = {});

private:
  TrialRun runChild(const std::string &message, const Watch &watch, unsigned seconds);

  std::string program_;
  std::string folder_;
  std::map<std::string, TrialRun> runs_;
  unsigned children_ = 0;
};

/// The child's side of `Lab::run`.
llvm::Error serveTrial(const std::string &path);

} // namespace cudalint
