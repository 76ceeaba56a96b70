#include "driver/report/Since.h"

#include "driver/report/Baseline.h"

namespace cudalint {
namespace {

using namespace llvm;

std::string textOf(const WrittenKernel &kernel, const SourceFile &file) {
  const char *first = file.line(kernel.firstLine).begin();
  return withoutSpaces(StringRef(first, file.line(kernel.lastLine).end() - first));
}

bool isInEditedKernel(const SourcePlace &place, Sources &now, Sources &earlier) {
  const WrittenKernel *kernel = earlier.replaced().contains(place.file) ? kernelAround(place, now) : nullptr;
  return kernel && none_of(earlier.scan(place.file).kernels, [&](const WrittenKernel &old) {
           return old.name == kernel->name &&
                  textOf(old, earlier.file(place.file)) == textOf(*kernel, now.file(place.file));
         });
}

} // namespace

Expected<std::vector<bool>> findOldFindings(const Report &report, Sources &sources, const Revision &revision,
                                            LintSources lintEarlier) {
  std::set<std::string> files;
  for (const UnitJob &unit : report.units)
    files.insert(unit.reaches.begin(), unit.reaches.end());
  Expected<std::map<std::string, std::string>> texts = revision.earlierTexts(files);
  if (!texts)
    return texts.takeError();
  Sources earlier;
  for (auto &[file, text] : *texts)
    earlier.replace(file, std::move(text));

  std::vector<bool> isOld;
  isOld.reserve(report.findings.size());
  for (const Finding &finding : report.findings)
    isOld.push_back(!isInEditedKernel(finding.seenIn.kernelPlace, sources, earlier));
  if (texts->empty() || !is_contained(isOld, true))
    return isOld;

  Expected<Report> before = lintEarlier(earlier);
  if (!before)
    return before.takeError();
  const std::vector<bool> known = Baseline(before->findings, earlier).knows(report.findings, sources);
  for (size_t index = 0; index < isOld.size(); ++index)
    isOld[index] = isOld[index] && known[index];
  return isOld;
}

} // namespace cudalint
