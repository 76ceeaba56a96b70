// What each check's fix is given, and what it proposes before that has been checked.
#pragma once

#include "checks/Checks.h"
#include "rewrite/EditList.h"
#include "rewrite/UnitSyntax.h"

namespace cudalint {

struct FixRequest {
  const Finding &finding;
  UnitSyntax &unit;
  const KernelSyntax &syntax;       ///< Of the instantiation in which the finding was seen.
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
  bool addsBarrier = false;
  /// For a performance fix: the estimate below which it is not worth what it adds to the code, or the risk of a loss.
  double leastSpeedup = 0.995;
  unsigned layout = 0; ///< Equal for candidates that only write one layout in different ways.
};

struct Proposal {
  std::vector<Candidate> candidates; ///< The best first.
  std::string refusal;               ///< Why there is none.

  static Proposal refused(const llvm::Twine &reason) { return {{}, reason.str()}; }
  /// Adds the edits as a candidate, with their conditions, unless they were refused.
  void add(const EditList &edits, Candidate candidate);
};

/// Asks `propose` about each copy of the statement, in every instantiation and every kernel that reaches it. There is a
/// fix only if all give the same edits, and it has the conditions of all. Code that is not in view adds another.
Proposal proposeForEachCopy(const FixRequest &request, const clang::Stmt &statement,
                            llvm::function_ref<Proposal(const KernelSyntax &, const clang::Stmt &)> propose);

/// For a fix that changes the function: adds its name to `Fix::sharedNames`, and those of the helpers and macros that
/// call it.
void addSharedNames(const KernelSyntax &syntax, const clang::FunctionDecl &function, Fix &fix);

/// For a fix that adds a barrier.
void requireNoWait(const KernelSyntax &syntax, EditList &edits);

/// "line 7", or "line 7 of tile.cuh" outside the kernel's file.
std::string lineOf(const KernelSyntax &syntax, clang::SourceLocation location);

/// The finding's check must have a fix.
Proposal proposeFix(const FixRequest &request);

/// Only those of the checks that have a fix are defined.
#define CUDALINT_CHECK(Id, ...) Proposal fix##Id(const FixRequest &request);
#include "core/Checks.def"

} // namespace cudalint
