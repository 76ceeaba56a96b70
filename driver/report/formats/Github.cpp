// GitHub Actions workflow commands, which become annotations on a pull request.
#include "driver/report/Identity.h"
#include "driver/report/formats/Formats.h"
#include "driver/report/formats/Unchecked.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using namespace llvm;

std::string escape(StringRef text, StringRef special) {
  std::string escaped;
  for (const char each : text)
    escaped += special.contains(each) ? "%" + toHex(StringRef(&each, 1)) : std::string(1, each);
  return escaped;
}

std::string content(StringRef text) { return escape(text, "%\r\n"); }

/// The runner decodes no other control character, so those are made visible. Inside a command, "##[" is plain text.
std::string property(StringRef text) {
  const std::string escaped = escape(text, "%\r\n:,");
  return join(to_vector(map_range(split(escaped, '['), printable)), "[");
}

const char *commandFor(Severity severity) { return severity == Severity::Note ? "notice" : nameOf(severity); }

} // namespace

void writeGithub(const Report &report, Sources &sources, raw_ostream &out) {
  for (const Problem &problem : report.problems)
    out << "::error file=" << property(repositoryPath(problem.file))
        << ",title=cudalint::" << content(printable(problem.reason)) << "\n";
  for (const KernelEntry &kernel : make_filter_range(report.kernels, deservesAnnotation))
    out << (kernel.failsRun ? "::error" : "::warning") << " file=" << property(repositoryPath(kernel.place.file))
        << ",line=" << regionOf(kernel.place, sources).line << ",title=cudalint::" << content(annotationOf(kernel))
        << "\n";
  // GitHub keeps only the first ten of each severity.
  for (const Finding *finding : worstFirst(report)) {
    const SourcePlace &place = finding->place;
    const Region term = regionOf(place, sources);
    out << "::" << commandFor(finding->severity) << " file=" << property(repositoryPath(place.file))
        << ",line=" << term.line << ",endLine=" << term.endLine << ",col=" << term.column
        << ",endColumn=" << term.endColumn << ",title=" << property("cudalint " + nameOf(finding->check).str())
        << "::" << content(fullMessageOf(*finding, repositoryPath)) << "\n";
  }
}

} // namespace cudalint
