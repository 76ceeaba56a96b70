// Gives findings their fixes. Each is offered only after the edited file has been parsed and simulated again.
#pragma once

#include "driver/engine/KernelLinter.h"
#include "frontend/Environment.h"

namespace cudalint {

/// The most times that one file is parsed again to check fixes. Each time checks one fix for every kernel.
constexpr unsigned kMostFixParses = 6;

struct FixSettings {
  const Environment &environment;
  const LaunchHints &hints;
  const CheckSettings &checks;
  const std::set<std::string> &editable;
  Monitor &monitor;
  bool listsAlternatives = false;
};

void attachFixes(const TranslationUnit &unit, const LoweredUnit &lowered, std::vector<LintedKernel> &kernels,
                 const FixSettings &settings);

} // namespace cudalint
