// GitLab's Code Quality report.
#include "driver/report/Identity.h"
#include "driver/report/formats/Formats.h"
#include "driver/report/formats/Unchecked.h"
#include "driver/report/formats/Verdicts.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {

using namespace llvm;

void writeGitlab(const Report &report, Sources &sources, raw_ostream &out) {
  json::Array issues;
  const auto add = [&](StringRef check, const std::string &text, const std::string &fingerprint, Severity severity,
                       const SourcePlace &place) {
    issues.push_back(
        json::Object{{"check_name", check},
                     {"description", printable(text)},
                     {"fingerprint", fingerprint},
                     {"severity", severity == Severity::Error     ? "critical"
                                  : severity == Severity::Warning ? "major"
                                                                  : "info"},
                     {"location", json::Object{{"path", validUtf8(repositoryPath(place.file))},
                                               {"lines", json::Object{{"begin", regionOf(place, sources).line}}}}}});
  };
  for (const auto &[finding, fingerprint] : zip(report.findings, fingerprintsOf(report.findings, sources)))
    add(nameOf(finding.check),
        finding.message + (finding.validation ? " (GPU: " + verdictLine(*finding.validation) + ")" : ""), fingerprint,
        finding.severity, finding.place);
  Fingerprints fingerprints;
  for (const KernelEntry &kernel : make_filter_range(report.kernels, deservesAnnotation))
    add("unchecked", join(split(annotationOf(kernel), '\n'), "; "),
        fingerprints.next({repositoryPath(kernel.place.file), "unchecked", kernel.name}),
        kernel.failsRun ? Severity::Error : Severity::Warning, kernel.place);
  json::OStream(out, 2).value(std::move(issues));
  out << "\n";
}

} // namespace cudalint
