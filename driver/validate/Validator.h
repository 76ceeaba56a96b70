// The `validate` command: gives the findings of a report their verdicts from the GPU.
#pragma once

#include "driver/validate/ObservedProgram.h"
#include "validation/Spec.h"

#include <list>

namespace cudalint {

class Validator {
public:
  /// Fails when the driver, a GPU or nvcc is missing, or the spec file is wrong. The arguments must outlive it.
  static llvm::Expected<std::unique_ptr<Validator>> create(const ValidateOptions &options, const WorkerLimits &workers,
                                                           const Environment &environment, Sources &sources);
  Validator(const ValidateOptions &options, const WorkerLimits &workers, const Environment &environment,
            Sources &sources)
      : options_(options), workers_(workers), environment_(environment), sources_(sources) {}
  Validator(const Validator &) = delete;
  Validator &operator=(const Validator &) = delete;

  /// Null without `--run`. It must have run before `validate` is called.
  ObservedProgram *program() { return program_ ? &*program_ : nullptr; }
  /// Shows its progress on standard error.
  llvm::Error validate(Report &report);

private:
  struct Prepared {
    std::string unit;
    Experiment experiment;
    /// The finding with each of its other fixes.
    std::list<std::pair<Finding, std::optional<Experiment>>> rivals;
  };

  llvm::Error findTools();
  /// The file to build for the finding. Where that is empty, the finding has its verdict.
  std::string unitFor(Finding &finding) const;
  std::map<Finding *, Prepared> prepare(Report &report);
  Validation conclude(const Finding &finding, const std::string &unit, Experiment &experiment);
  /// Gives the finding its verdict, and the fastest of its fixes.
  void judge(Finding &finding, Prepared &prepared);

  const ValidateOptions &options_;
  const WorkerLimits &workers_;
  const Environment &environment_;
  Sources &sources_;
  Spec spec_;
  std::string gpuName_;
  Instruments instruments_;
  PrivateFolder folder_;
  std::optional<Lab> lab_;
  std::optional<Builder> builder_;
  std::optional<ObservedProgram> program_;
};

} // namespace cudalint
