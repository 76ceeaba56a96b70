#include "driver/engine/Health.h"

namespace cudalint {
namespace {

std::string harmBetween(const UnitHealth::Kernel &before, const UnitHealth::Kernel &after) {
  if (addsGap(before.gaps, after.gaps) || (after.isSkipped && !before.isSkipped))
    return "code that cannot be checked";
  for (const auto &[kind, count] : after.findings)
    if (const auto old = before.findings.find(kind); count > (old == before.findings.end() ? 0 : old->second))
      return "a new " + nameOf(kind.first).str() + " " + nameOf(kind.second);
  return "";
}

} // namespace

UnitHealth healthOf(const UnitJob &job, const UnitResult &result) {
  UnitHealth health{!result.failure.empty(), result.record.errors.size(), job.reaches};
  for (const std::string &file : result.record.allUserFiles())
    health.files.insert(file);
  for (const KernelResult &kernel : result.kernels) {
    UnitHealth::Kernel &own = health.kernels[{kernel.place.file, kernel.name}].emplace_back(
        modelsOf(kernel.gaps), kernel.knowledge == LaunchKnowledge::None);
    for (const Finding &finding : kernel.findings)
      // A fix may raise the share of what is left, and so make a warning of a note.
      if (finding.severity > Severity::Note || (finding.share && !finding.conflict))
        ++own.findings[{finding.check, finding.share ? Severity::Warning : finding.severity}];
  }
  return health;
}

std::string harmBetween(const UnitHealth &before, const UnitHealth &after) {
  if (after.hasFailed || after.parseErrors > before.parseErrors)
    return before.hasFailed ? "" : after.hasFailed ? "a failed analysis" : "a parse error";
  for (const auto &[name, overloads] : before.kernels) {
    const auto now = after.kernels.find(name);
    if (now == after.kernels.end() || now->second.size() != overloads.size())
      return "a parse error";
    for (const auto &[old, kernel] : llvm::zip(overloads, now->second))
      if (const std::string harm = harmBetween(old, kernel); !harm.empty())
        return harm + " in '" + name.second + "'";
  }
  return "";
}

} // namespace cudalint
