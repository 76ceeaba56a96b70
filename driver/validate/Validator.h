// The `validate` command: gives the findings of a report their verdicts from the GPU.
#pragma once

#include "driver/Report.h"

namespace cudalint {

class Validator {
public:
  /// Fails when the driver, a GPU or nvcc is missing, or the spec file is wrong. The arguments must outlive it.
  static llvm::Expected<std::unique_ptr<Validator>> create(const Options &options, const Environment &environment,
                                                           Sources &sources);
  virtual ~Validator() = default;

  /// Shows its progress on standard error.
  virtual llvm::Error validate(Report &report) = 0;
};

/// Whether `validate --fix` may apply the finding's fix.
bool hasConfirmedFix(const Finding &finding);

/// The body of the child process that uses the GPU.
llvm::Error runTrialFile(const std::string &path);

} // namespace cudalint
