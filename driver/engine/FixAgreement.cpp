#include "driver/engine/FixAgreement.h"

namespace cudalint {
namespace {

using namespace llvm;

constexpr const char *kCondition = "it also suits the way that other files use this code";

bool hasUnseenCall(const UnitResult &unit) {
  return any_of(unit.kernels, [](const KernelResult &kernel) {
    return any_of(kernel.gaps, [](const Gap &gap) { return gap.cause == Cause::UnseenCall; });
  });
}

/// Whether the unit has the fix's kernel too, or has kernels and names what the fix changes outside a kernel. It names
/// a function of another unit only through a prototype.
bool mayUse(const UnitResult &unit, const Finding &finding, Sources &sources) {
  const Fix &fix = *finding.fix;
  const auto isEdited = [&](const std::string &file) {
    return any_of(fix.edits, [&](const Edit &edit) { return edit.file == file; });
  };
  const bool includes = any_of(unit.record.userFiles, isEdited);
  if (includes && (!unit.failure.empty() || any_of(unit.kernels, [&](const KernelResult &kernel) {
        return !kernel.isGuessed && (kernel.place.onSameLine(finding.seenIn.kernelPlace) ||
                                     (!fix.sharedNames.empty() && isEdited(kernel.place.file)));
      })))
    return true;
  return !unit.kernels.empty() && (includes || any_of(unit.record.otherUserFiles, isEdited) || hasUnseenCall(unit)) &&
         any_of(unit.record.userFiles, [&](const std::string &file) {
           return !isEdited(file) && any_of(fix.sharedNames, [&](const std::string &name) {
             return StringRef(sources.file(file).text).contains(name);
           });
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

void doubtFixesThatOtherUnitsLack(Plan &plan, MutableArrayRef<UnitResult> results, Sources &sources) {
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
          if (&other != &result && mayUse(other, finding, sources)) {
            const Fix *same = sameFixIn(other, fix);
            addCondition(fix.condition, same ? same->condition : kCondition);
          }
      }
}

} // namespace cudalint
