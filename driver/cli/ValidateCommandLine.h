// The options of `cudalint validate`.
#pragma once

#include "driver/validate/ValidateOptions.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>

namespace cudalint {

/// Registers them with LLVM's parser for as long as it lives.
struct ValidateCommandLine {
  llvm::cl::OptionCategory group{"Options of validate"};
  llvm::cl::cat in{group};
  llvm::cl::opt<bool> compileOnly{"compile-only",
                                  llvm::cl::desc("Plan the launches and build both versions, without a GPU"), in};
  llvm::cl::opt<bool> requireBuilt{
      "require-built", llvm::cl::desc("With --compile-only, also fail when a kernel cannot be planned or built"), in};
  llvm::cl::opt<std::string> spec{"spec", llvm::cl::desc("Launch shapes and arguments to use"),
                                  llvm::cl::value_desc("FILE"), in};
  llvm::cl::opt<std::string> run{"run", llvm::cl::desc("Run this program, and measure the fixes on its own launches"),
                                 llvm::cl::value_desc("'COMMAND'"), in};
  llvm::cl::opt<unsigned> captureLimit{
      "capture-limit", llvm::cl::desc("The most of the program's GPU memory to copy to the disk"),
      llvm::cl::value_desc("MB"), llvm::cl::init(ValidateOptions().captureMegabytes), in};
  llvm::cl::opt<std::string> saveLaunches{
      "save-launches", llvm::cl::desc("Keep the program's shapes and arguments for runs without a GPU"),
      llvm::cl::value_desc("FILE"), in};
  llvm::cl::opt<bool> noCounters{"no-counters", llvm::cl::desc("Do not run Nsight Compute"), in};
  llvm::cl::opt<unsigned> launchLimit{"launch-limit", llvm::cl::desc("The longest that a kernel may run"),
                                      llvm::cl::value_desc("SECONDS"), llvm::cl::init(ValidateOptions().launchSeconds),
                                      in};
  llvm::cl::opt<bool> sanitize{"sanitize", llvm::cl::desc("Also check each fix with memcheck and racecheck"), in};
  llvm::cl::opt<std::string> keep{"keep", llvm::cl::desc("Leave the builds and the tools' logs in this folder"),
                                  llvm::cl::value_desc("DIR"), in};
  llvm::cl::opt<std::string> trial{"trial", llvm::cl::ReallyHidden, in};

  /// Refuses these options in any other command.
  llvm::Expected<ValidateOptions> read(bool isValidate) const;
};

} // namespace cudalint
