#include "driver/report/Repeats.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {

Report withoutRepeats(Report report) {
  constexpr size_t kMostNames = 3;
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
    finding.explanation += llvm::formatv("; seen in '{0}', and also in {1}", finding.seenIn.kernel,
                                         llvm::join(llvm::ArrayRef(names).take_front(kMostNames), ", "));
    if (names.size() > kMostNames)
      finding.explanation += llvm::formatv(" and {0} more", names.size() - kMostNames);
  }
  return report;
}

} // namespace cudalint
