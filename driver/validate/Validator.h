// The `validate` command: gives the findings of a report their verdicts from the GPU.
#pragma once

#include "driver/Report.h"
#include "validation/Experiment.h"
#include "validation/Spec.h"

namespace cudalint {

class Validator {
public:
  /// Fails when the driver, a GPU or nvcc is missing, or the spec file is wrong. The arguments must outlive it.
  static llvm::Expected<std::unique_ptr<Validator>> create(const Options &options, const Environment &environment,
                                                           Sources &sources);
  Validator(const Options &options, const Environment &environment, Sources &sources)
      : options_(options), environment_(environment), sources_(sources) {}
  Validator(const Validator &) = delete;
  Validator &operator=(const Validator &) = delete;
  ~Validator();

  /// Shows its progress on standard error.
  llvm::Error validate(Report &report);

private:
  llvm::Error findTools();
  llvm::Error makeFolder();
  std::map<Finding *, Experiment> prepare(Report &report);
  void build(llvm::ArrayRef<const BuildRequest *> requests);

  const Options &options_;
  const Environment &environment_;
  Sources &sources_;
  Spec spec_;
  std::string gpuName_;
  Nvcc nvcc_;
  Instruments instruments_;
  std::string folder_;
  std::optional<Lab> lab_;
  std::set<std::string> built_;
  std::map<std::string, std::string> buildFailures_;
};

/// Whether `validate --fix` may apply the finding's fix.
bool hasConfirmedFix(const Finding &finding);

/// The body of the child process that uses the GPU.
llvm::Error runTrialFile(const std::string &path);

} // namespace cudalint
