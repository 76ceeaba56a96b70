#include "driver/report/Since.h"

#include "driver/report/Baseline.h"

namespace cudalint {
namespace {

using namespace llvm;

std::string textOf(const WrittenKernel &kernel, const SourceFile &file) {
  return withoutSpaces(file.lines(kernel.firstLine, kernel.lastLine));
}

bool isInEditedKernel(const SourcePlace &place, Sources &now, Sources &earlier) {
  const WrittenKernel *kernel = earlier.replaced().contains(place.file) ? kernelAround(place, now) : nullptr;
  return kernel && none_of(earlier.kernelsIn(place.file), [&](const WrittenKernel &old) {
           return old.name == kernel->name &&
                  textOf(old, earlier.file(place.file)) == textOf(*kernel, now.file(place.file));
         });
}

/// Lines are not compared, since they move.
bool hasGapsOf(const KernelEntry &old, const KernelEntry &kernel) {
  const auto countLike = [](const KernelEntry &entry, const Gap &gap) {
    return count_if(entry.gaps, [&](const Gap &each) {
      return each.cause == gap.cause && (gap.cause == Cause::NotAnalysed || each.subject == gap.subject) &&
             (each.models & gap.models) == gap.models;
    });
  };
  return old.isSkipped || (!kernel.isSkipped && all_of(kernel.gaps, [&](const Gap &gap) {
           return countLike(old, gap) >= countLike(kernel, gap);
         }));
}

bool hasNewGap(const KernelEntry &kernel, const Report &before) {
  return !kernel.gaps.empty() && none_of(before.kernels, [&](const KernelEntry &old) {
    return old.name == kernel.name && old.place.file == kernel.place.file && hasGapsOf(old, kernel);
  });
}

} // namespace

Expected<std::vector<bool>> compareWithRevision(Report &report, Sources &sources, Revision &revision,
                                                LintSources lintEarlier) {
  Expected<Changes> changes = revision.changesTo(report.sourceFiles);
  if (!changes)
    return changes.takeError();
  Sources earlier;
  for (auto &[file, text] : changes->earlierTexts)
    earlier.replace(file, std::move(text));
  // Git compared the disk's text, and standard input may differ from that.
  for (const std::string &file : make_first_range(sources.replaced()))
    if (!earlier.replaced().contains(file))
      earlier.replace(file, SourceFile::read(file).text);
  const auto isNew = [&](const SourcePlace &kernel) {
    return changes->unrecorded.contains(kernel.file) || isInEditedKernel(kernel, sources, earlier);
  };

  std::vector<bool> isOld;
  isOld.reserve(report.findings.size());
  for (const Finding &finding : report.findings)
    isOld.push_back(!isNew(finding.seenIn.kernelPlace) && !changes->unrecorded.contains(finding.place.file));
  bool hasUnexplainedGap = false;
  for (KernelEntry &kernel : report.kernels) {
    kernel.isChanged = isNew(kernel.place);
    hasUnexplainedGap |= !*kernel.isChanged && !kernel.gaps.empty();
  }
  if (earlier.replaced().empty() || (!is_contained(isOld, true) && !hasUnexplainedGap))
    return isOld;

  Expected<Report> before = lintEarlier(earlier);
  if (!before)
    return before.takeError();
  for (KernelEntry &kernel : report.kernels)
    kernel.isChanged = *kernel.isChanged || hasNewGap(kernel, *before);
  const std::vector<bool> known = Baseline(before->findings, earlier).knows(report.findings, sources);
  for (size_t index = 0; index < isOld.size(); ++index)
    isOld[index] = isOld[index] && known[index];
  return isOld;
}

} // namespace cudalint
