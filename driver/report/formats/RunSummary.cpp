#include "driver/report/formats/RunSummary.h"

#include "driver/report/formats/Formats.h"
#include "driver/report/formats/Verdicts.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalint {

using namespace llvm;

constexpr size_t kMostListedKernels = 10;

std::string runTotalsOf(const Report &report) {
  if (!report.run)
    return "";
  const ProgramRun &run = *report.run;
  return "the program made " + counted(run.calls, "kernel call") + ", for " + durationText(run.microseconds) +
         " of GPU time" + (run.status ? ", and failed with status " + std::to_string(run.status) : "") +
         (run.problem.empty() ? "" : "; it could not be observed: " + printable(run.problem));
}

std::vector<std::string> appliedLinesOf(const Report &report, PathStyle style) {
  std::vector<std::string> lines;
  for (const Finding &finding : report.applied)
    if (none_of(ArrayRef(report.applied.data(), &finding),
                [&](const Finding &earlier) { return earlier.fix->edits == finding.fix->edits; }))
      lines.push_back(
          printable(formatv("applied at {0} [{1}]: {2}; {3}", locationOf(finding.place, style), nameOf(finding.check),
                            finding.fix->description, verdictLine(*finding.validation))
                        .str()));
  return lines;
}

std::vector<std::string> runTablesOf(const Report &report, PathStyle style) {
  if (!report.run || report.run->kernels.empty())
    return {};
  const ArrayRef<KernelTime> kernels = report.run->kernels;
  std::vector<std::string> lines{formatv("{0,10} {1,9}  kernel", "GPU time", "calls")};
  for (const KernelTime &kernel : kernels.take_front(kMostListedKernels))
    lines.push_back(
        formatv("{0,10} {1,9}  {2}", durationText(kernel.microseconds), kernel.calls, printable(kernel.name)));
  if (kernels.size() > kMostListedKernels)
    lines.push_back(formatv("{0,20}  and {1} more", "", kernels.size() - kMostListedKernels));

  std::vector<const Fix *> listed;
  for (const Finding *finding : worstFirst(report)) {
    const double saved = savedMicrosecondsOf(*finding);
    // Several findings may share a fix, which saves its time only once.
    if (saved <= 0 || any_of(listed, [&](const Fix *fix) { return fix->edits == finding->fix->edits; }))
      continue;
    if (listed.empty())
      lines.push_back(formatv("{0,10} {1,9}  fix", "saves", "of run"));
    listed.push_back(&*finding->fix);
    lines.push_back(formatv("{0,10} {1,8:f1}%  {2} [{3}]", durationText(saved), 100 * saved / report.run->microseconds,
                            locationOf(finding->place, style), nameOf(finding->check)));
  }
  return lines;
}

} // namespace cudalint
