#include "driver/report/Repeats.h"

#include "core/Paths.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

constexpr size_t kMostKernels = 3, kMostLines = 40;
/// The shares of one cause's lines are estimated apart, and may add up to more than there is.
constexpr double kLargestShare = 0.99;

std::string listOf(llvm::ArrayRef<std::string> names, size_t most) {
  return llvm::join(names.take_front(most), ", ") +
         (names.size() > most ? llvm::formatv(" and {0} more", names.size() - most).str() : "");
}

std::optional<Verdict> verdictOf(const Finding &finding) {
  return finding.validation ? std::optional(finding.validation->verdict) : std::nullopt;
}

/// The worst of the findings stands for them all.
Finding joined(std::vector<Finding> findings) {
  const auto worst = std::ranges::max_element(findings, {}, [](const Finding &each) {
    return std::tuple(each.severity, each.share.has_value() && each.fix.has_value(), each.share);
  });
  Finding shown = std::move(*worst);
  findings.erase(worst);
  std::vector<std::string> lines;
  for (const Finding &other : findings) {
    if (const std::string line = lineName(other.place, shown.place.file);
        !other.place.onSameLine(shown.place) && !llvm::is_contained(lines, line))
      lines.push_back(line);
    if (shown.share)
      shown.share = std::min(*shown.share + other.share.value_or(0), kLargestShare);
  }
  if (!lines.empty())
    shown.explanation +=
        (shown.share ? "; the same cause shows at " : "; the same mistake shows at ") + listOf(lines, kMostLines);
  return shown;
}

void joinCauses(Report &report) {
  using Key = std::pair<std::string, std::optional<Verdict>>;
  llvm::MapVector<Key, std::vector<Finding>, std::map<Key, unsigned>> causes;
  for (Finding &finding : std::exchange(report.findings, {}))
    causes[{causeOf(finding), verdictOf(finding)}].push_back(std::move(finding));
  for (std::vector<Finding> &findings : llvm::make_second_range(causes)) {
    report.hidden.withSameCause += findings.size() - 1;
    report.findings.push_back(joined(std::move(findings)));
  }
}

} // namespace

std::string causeOf(const Finding &finding) {
  const SourcePlace &place = finding.cause.line ? finding.cause : finding.place;
  return llvm::formatv("{0} {1}:{2} {3}{4}", nameOf(finding.check), displayPath(place.file), lineLabelOf(place),
                       finding.seenIn.kernel,
                       finding.cause.line && finding.cause == finding.bufferPlace ? " " + finding.buffer : "");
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
      if (finding.share > report.findings[first->second].share)
        std::swap(finding, report.findings[first->second]);
      others[first->second].push_back("'" + finding.seenIn.kernel + "'");
      ++report.hidden.asRepeats;
    }
  }
  for (const auto &[index, names] : others) {
    Finding &finding = report.findings[index];
    finding.explanation +=
        llvm::formatv("; seen in '{0}', and also in {1}", finding.seenIn.kernel, listOf(names, kMostKernels));
  }
  joinCauses(report);
  return report;
}

} // namespace cudalint
