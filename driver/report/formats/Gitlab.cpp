// GitLab's Code Quality report.
#include "driver/report/Identity.h"
#include "driver/report/formats/Formats.h"
#include "driver/report/formats/Verdicts.h"

namespace cudalint {

using namespace llvm;

void writeGitlab(const Report &report, Sources &sources, raw_ostream &out) {
  json::Array issues;
  for (const auto &[finding, fingerprint] : zip(report.findings, fingerprintsOf(report.findings, sources)))
    issues.push_back(json::Object{
        {"check_name", nameOf(finding.check)},
        {"description",
         printable(finding.message + (finding.validation ? " (GPU: " + verdictLine(*finding.validation) + ")" : ""))},
        {"fingerprint", fingerprint},
        {"severity", finding.severity == Severity::Error     ? "critical"
                     : finding.severity == Severity::Warning ? "major"
                                                             : "info"},
        {"location", json::Object{{"path", validUtf8(repositoryPath(finding.place.file))},
                                  {"lines", json::Object{{"begin", finding.place.line}}}}}});
  json::OStream(out, 2).value(std::move(issues));
  out << "\n";
}

} // namespace cudalint
