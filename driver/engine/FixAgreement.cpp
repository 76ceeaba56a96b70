#include "driver/engine/FixAgreement.h"

namespace cudalint {
namespace {

using namespace llvm;

constexpr const char *kCondition = "it also suits the way that other files use this code";

bool mayUse(const UnitResult &unit, const Finding &finding) {
  return !unit.failure.empty() || any_of(unit.kernels, [&](const KernelResult &kernel) {
    return !kernel.isGuessed && (finding.fix->changesHelper || kernel.place.onSameLine(finding.seenIn.kernelPlace));
  });
}

/// Null if the unit does not propose these edits.
const Fix *sameFixIn(const UnitResult &unit, const Fix &fix) {
  for (const KernelResult &kernel : unit.kernels)
    for (const Finding &finding : kernel.findings)
      if (finding.fix && finding.fix->edits == fix.edits)
        return &*finding.fix;
  return nullptr;
}

} // namespace

void doubtFixesThatOtherUnitsLack(Plan &plan, MutableArrayRef<UnitResult> results) {
  std::map<std::string, bool> hasUnparsedIncluder;
  for (const auto &[job, result] : zip(plan.jobs, results))
    for (KernelResult &kernel : result.kernels)
      for (Finding &finding : kernel.findings) {
        if (!finding.fix || infoOf(finding.check).scope == Scope::Source)
          continue;
        Fix &fix = *finding.fix;
        for (const Edit &edit : fix.edits) {
          const auto [entry, isNew] = hasUnparsedIncluder.try_emplace(edit.file);
          if (isNew && edit.file != job.input.file)
            entry->second = plan.hasUnparsedIncluder(edit.file);
          if (entry->second)
            addCondition(fix.condition, kCondition);
        }
        for (const UnitResult &other : results)
          if (&other != &result && mayUse(other, finding) &&
              any_of(fix.edits, [&](const Edit &edit) { return other.record.userFiles.contains(edit.file); })) {
            const Fix *same = sameFixIn(other, fix);
            addCondition(fix.condition, same ? same->condition : kCondition);
          }
      }
}

} // namespace cudalint
