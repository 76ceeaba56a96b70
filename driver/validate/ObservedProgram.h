// One run of the user's program: which of the user's kernels it launched, and their findings' verdicts on its data.
#pragma once

#include "driver/engine/Report.h"
#include "driver/engine/Workers.h"
#include "driver/validate/Builder.h"
#include "driver/validate/ValidateOptions.h"
#include "validation/Experiment.h"
#include "validation/PrivateFolder.h"
#include "validation/run/Observe.h"
#include "validation/run/SourceCheck.h"

#include <variant>

namespace cudalint {

class ObservedProgram {
public:
  /// The arguments must outlive it.
  ObservedProgram(const ValidateOptions &options, const WorkerLimits &workers, const Environment &environment,
                  Builder &builder, Lab &lab)
      : options_(options), workers_(workers), environment_(environment), builder_(builder), lab_(lab) {}

  llvm::Error open();
  /// Runs the program, and matches its kernels to those of the report.
  llvm::Error run(const Report &report);

  std::vector<ObservedLaunch> launches() const;
  ProgramRun summary() const;
  /// Empty where the finding's kernel never ran.
  std::optional<Usage> usageFor(const Finding &finding) const;

  /// The file through which the program reached the finding's code, or the verdict that says why there is none.
  std::variant<std::string, Validation> unitFor(const Finding &finding) const;
  /// `experiment` has been built from that file.
  Validation replay(const Finding &finding, const std::string &unit, Experiment &experiment) const;

private:
  /// One of the program's kernels, and a file that has a kernel of its name.
  struct Candidate {
    Signature signature;
    std::shared_ptr<const BuildRequest> original;
    SourceCheck check;

    /// A fix that has been applied may have moved its line.
    bool isKernelOf(const Finding &finding) const {
      const LaunchedKernel &own = finding.seenIn;
      return signature.place == own.kernelPlace ||
             (signature.place.file == own.kernelPlace.file && signature.symbol == own.symbol);
    }
    bool isAccepted() const { return check.likeness != Likeness::Different; }
  };

  void identify(const Report &report);
  void build(const Report &report);
  SourceCheck checkSource(const Candidate &candidate, const std::map<std::string, Cubin> &programCubins);
  void keepLikeliest();
  /// One for each symbol, though several files may have built it.
  std::vector<const Candidate *> accepted(llvm::function_ref<bool(const Candidate &)> isWanted) const;
  LaunchGroups groupsOf(llvm::ArrayRef<const Candidate *> candidates) const;
  std::string whyNeverRan() const;

  const ValidateOptions &options_;
  const WorkerLimits &workers_;
  const Environment &environment_;
  Builder &builder_;
  Lab &lab_;
  Observation observation_;
  PrivateFolder folder_;
  int status_ = 0;
  Recording recording_;
  std::vector<Candidate> candidates_;
  std::map<std::string, std::string> failedUnits_;
};

} // namespace cudalint
