// Findings and their fixes, as plain values.
#pragma once

#include "core/BankModel.h"
#include "core/CheckInfo.h"
#include "core/Edit.h"
#include "core/Launch.h"
#include "core/Validation.h"

#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// The worst request of a bank conflict.
struct Conflict {
  WarpRequest request;
  BankCost cost;
  /// Of all shared accesses on its line in the whole launch, where no guess bears on that.
  std::optional<double> lineWavefronts;
};

struct Fix {
  std::string description;
  std::string condition; ///< What must be true for it to keep the kernel's results. Empty for a safe fix.
  std::vector<Edit> edits;
  /// For a performance fix, the kernel's estimated time before it, divided by that after it.
  std::optional<double> speedup;
  std::optional<Conflict> after; ///< For a new layout, what becomes of the finding's request.
  /// The names by which other kernels may reach the helper or the buffer that it changes. None within one kernel.
  std::vector<std::string> sharedNames;
  std::string newSymbol;          ///< Of the finding's instantiation, where the fix changes a template's argument.
  uint64_t extraDynamicBytes = 0; ///< That the finding's launch needs after the fix.

  bool isSafe() const { return condition.empty(); }
};

/// The kernel instantiation and the launch in which a finding was seen.
struct LaunchedKernel {
  std::string kernel;        ///< As written.
  std::string instantiation; ///< With template arguments.
  std::string symbol;        ///< Mangled.
  SourcePlace kernelPlace;
  std::string unit; ///< The file that was parsed.
  Launch launch;
  Dim3 block; ///< The launch's, or the one assumed.
};

struct Finding {
  CheckId check = {};
  Severity severity = Severity::Warning;
  SourcePlace place;
  std::vector<SourcePlace> frames; ///< As in `InlinedPlace`. Never empty, and `place` is one of them.
  InlinedPlace other;              ///< A race's other access.
  std::string message;
  std::string explanation; ///< Gives the numbers.
  std::string advice;      ///< What to do by hand.
  std::vector<std::string> assumptions;
  LaunchedKernel seenIn;
  std::string buffer;
  SourcePlace bufferPlace;
  uint64_t weight = 0;         ///< Orders the findings of one check on one line; the largest is reported.
  std::optional<double> share; ///< Of the kernel's time, that a performance finding is estimated to waste.
  std::optional<Conflict> conflict;
  std::optional<Fix> fix;
  std::string whyNoFix;
  std::optional<Validation> validation;
  /// Where one change would cure it and others of its check and buffer, if that is not at the finding itself.
  SourcePlace cause;
  std::vector<Fix> alternatives; ///< To `fix`, for a GPU to choose among.

  /// One finding is reported for each.
  auto key() const {
    return std::tuple_cat(std::tie(place.file, place.line), std::tuple(std::string_view(nameOf(check))),
                          std::tie(seenIn.kernelPlace, seenIn.kernel, buffer));
  }
  /// Adds the lines of the call chain. Findings with one key stay apart by it until comments have been applied, since a
  /// comment may cover only one of them.
  auto accessKey() const {
    std::vector<std::pair<std::string_view, unsigned>> lines;
    lines.reserve(frames.size());
    for (const SourcePlace &frame : frames)
      lines.emplace_back(frame.file, frame.line);
    return std::pair(key(), std::move(lines));
  }
  /// At one severity, what the program really does comes before what it might.
  bool isWorseThan(const Finding &other) const {
    return std::tie(severity, seenIn.launch.isObserved, weight, share) >
           std::tie(other.severity, other.seenIn.launch.isObserved, other.weight, other.share);
  }
};

} // namespace cudalint
