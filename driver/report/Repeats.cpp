#include "driver/report/Repeats.h"

#include "core/Paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

constexpr size_t kMostNames = 3;

std::string listOf(llvm::ArrayRef<std::string> names) {
  return llvm::join(names.take_front(kMostNames), ", ") +
         (names.size() > kMostNames ? llvm::formatv(" and {0} more", names.size() - kMostNames).str() : "");
}

/// Keeps the first of a kernel's faults that have one cause and one severity.
void joinFaults(Report &report) {
  std::map<std::pair<std::string, Severity>, size_t> firsts;
  std::map<size_t, std::vector<std::string>> others;
  for (Finding &finding : std::exchange(report.findings, {})) {
    const auto [first, isNew] = firsts.try_emplace({causeOf(finding), finding.severity}, report.findings.size());
    if (isNew || finding.validation || infoOf(finding.check).severity != Severity::Error) {
      report.findings.push_back(std::move(finding));
    } else {
      others[first->second].push_back(lineName(finding.place, report.findings[first->second].place.file));
      ++report.hidden.withSameCause;
    }
  }
  for (const auto &[index, lines] : others)
    report.findings[index].explanation += "; the same mistake shows at " + listOf(lines);
}

} // namespace

std::string causeOf(const Finding &finding) {
  const SourcePlace &place = finding.cause.line ? finding.cause : finding.place;
  return llvm::formatv("{0} {1}:{2} {3}{4}", nameOf(finding.check), displayPath(place.file), place.line,
                       finding.seenIn.kernel, finding.conflict ? " " + finding.buffer : "");
}

Report withoutRepeats(Report report) {
  std::map<std::tuple<SourcePlace, CheckId, Severity, std::string>, size_t> firsts;
  std::map<size_t, std::vector<std::string>> others;
  for (Finding &finding : std::exchange(report.findings, {})) {
    const auto [first, isNew] = firsts.try_emplace(
        {lineOnly(finding.place), finding.check, finding.severity, finding.message}, report.findings.size());
    if (isNew || finding.validation) {
      report.findings.push_back(std::move(finding));
    } else {
      others[first->second].push_back("'" + finding.seenIn.kernel + "'");
      ++report.hidden.asRepeats;
    }
  }
  for (const auto &[index, names] : others) {
    Finding &finding = report.findings[index];
    finding.explanation += llvm::formatv("; seen in '{0}', and also in {1}", finding.seenIn.kernel, listOf(names));
  }
  joinFaults(report);
  return report;
}

} // namespace cudalint
