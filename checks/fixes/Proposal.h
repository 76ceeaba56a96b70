// What each check's fix is given, and what it proposes before that has been checked.
#pragma once

#include "checks/Checks.h"
#include "rewrite/EditList.h"
#include "rewrite/KernelSyntax.h"

namespace cudalint {

struct FixRequest {
  const Finding &finding;
  const KernelSyntax &syntax;
  llvm::ArrayRef<KernelFacts> runs; ///< Of every instantiation and launch of the kernel in this file.

  /// The access that the finding is about, in each run that has it.
  std::vector<std::pair<const KernelFacts *, const SharedAccess *>> accesses() const;
};

struct Candidate {
  Fix fix;
  /// Given one run before the fix and the same run after it, whether the kernel still touches what it should.
  std::function<bool(const KernelFacts &, const KernelFacts &)> keepsMeaning;
  /// For a new layout, what becomes of a finding's worst request.
  std::function<std::optional<Conflict>(const Finding &)> requestAfter;
  /// The models that must have no gap in the fixed kernel, for it to be safe. It needs them if it changes who does
  /// what.
  Models reliesOn = 0;
};

struct Proposal {
  std::vector<Candidate> candidates; ///< The best first.
  std::string refusal;               ///< Why there is none.

  static Proposal refused(const llvm::Twine &reason) { return {{}, reason.str()}; }
  /// Adds the edits as a candidate, unless they were refused.
  void add(const EditList &edits, Candidate candidate);
};

/// The finding's check must have a fix.
Proposal proposeFix(const FixRequest &request);

/// Only those of the checks that have a fix are defined.
#define CUDALINT_CHECK(Id, ...) Proposal fix##Id(const FixRequest &request);
#include "core/Checks.def"

} // namespace cudalint
