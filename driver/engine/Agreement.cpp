#include "driver/engine/Agreement.h"

namespace cudalint {

/// A conflict that is as wide in both runs is no milder for being seldom reached in one.
static bool isMilder(const Finding &a, const Finding &b) {
  return a.severity < b.severity && (!a.conflict || a.conflict->cost.ways * 2 <= b.conflict->cost.ways);
}

Outcome agree(llvm::ArrayRef<Outcome> outcomes, llvm::function_ref<bool(Scope)> needsAll) {
  Outcome agreed;
  for (const Outcome &outcome : outcomes) {
    llvm::append_range(agreed.gaps, outcome.gaps);
    agreed.reached.insert(outcome.reached.begin(), outcome.reached.end());
    agreed.refuted.insert(outcome.refuted.begin(), outcome.refuted.end());
    for (const Finding &finding : outcome.findings) {
      const Scope scope = infoOf(finding.check).scope;
      const auto isSame = [&](const Finding &other) { return other.accessKey() == finding.accessKey(); };
      if (needsAll(scope) && llvm::any_of(agreed.findings, isSame))
        continue;
      const Finding *mildest = &finding;
      for (const Outcome &other : needsAll(scope) ? outcomes : llvm::ArrayRef<Outcome>()) {
        const auto same = llvm::find_if(other.findings, isSame);
        const bool isReached =
            other.reached.contains(lineOnly(finding.place)) && other.reached.contains(lineOnly(finding.frames[0]));
        if (same == other.findings.end() && (scope == Scope::Source || isReached))
          mildest = nullptr;
        else if (same != other.findings.end() && mildest && isMilder(*same, *mildest))
          mildest = &*same;
      }
      if (mildest)
        agreed.findings.push_back(*mildest);
    }
  }
  // A run's own finding stands against its refutation of another access on the same line.
  for (const Outcome &outcome : outcomes)
    for (const auto &line : outcome.refuted) {
      const auto isThere = [&](const Finding &each) { return std::pair(lineOnly(each.place), each.check) == line; };
      if (llvm::none_of(outcome.findings, isThere))
        std::erase_if(agreed.findings, isThere);
    }
  tidy(agreed.gaps);
  keepWorstOfEachAccess(agreed.findings);
  return agreed;
}

} // namespace cudalint
