#include "driver/report/formats/Unchecked.h"

#include "driver/report/formats/Formats.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr size_t kMostListedPaths = 4;

std::string checkNamesOf(const KernelEntry &kernel, const Gap &gap) {
  return join(map_range(kernel.checksTouchedBy(gap), [](CheckId check) { return nameOf(check); }), ", ");
}

} // namespace

std::vector<std::string> gapLinesOf(const Report &report, PathStyle style,
                                    function_ref<bool(const KernelEntry &)> isListed) {
  std::vector<std::string> lines;
  for (const KernelEntry &kernel : make_filter_range(report.kernels, isListed))
    for (const Gap &gap : kernel.gaps)
      lines.push_back(formatv("{0}:{1}: {2}: '{3}': {4}{5}", shownPath(kernel.place.file, style),
                              lineLabelOf(kernel.place), nameOf(kernel.status()), printable(kernel.name),
                              printable(reasonOf(gap, kernel.place.file)),
                              kernel.isSkipped ? "" : " (not checked: " + checkNamesOf(kernel, gap) + ")"));
  return lines;
}

std::vector<std::string> gapLinesOf(const Report &report, PathStyle style) {
  return gapLinesOf(report, style, [](const KernelEntry &kernel) { return kernel.isChanged.value_or(true); });
}

std::vector<std::string> assumptionLinesOf(const Report &report) {
  std::map<std::string, std::vector<std::string>> filesByFlags;
  for (const auto &[file, flags] : report.assumedFlags)
    filesByFlags[join(flags, " ")].push_back(file);
  std::vector<std::string> lines;
  lines.reserve(filesByFlags.size());
  for (const auto &[flags, files] : filesByFlags)
    lines.push_back(printable(flags + " was assumed, to cure errors in " + displayPath(files[0]) +
                              (files.size() > 1 ? " and " + counted(files.size() - 1, "more file") : "")));
  return lines;
}

std::string raceTotalsOf(const Report &report) {
  size_t all = 0, checked = 0;
  for (const KernelEntry &kernel : report.kernels)
    if (kernel.checks.contains(CheckId::SharedRace) && kernel.usesSharedMemory) {
      ++all;
      checked += kernel.hasChecked(CheckId::SharedRace) ? 1 : 0;
    }
  return all == 0 ? ""
                  : formatv("races: checked in {0} of the {1} that use{2} shared memory", checked,
                            counted(all, "kernel"), all == 1 ? "s" : "")
                        .str();
}

bool deservesAnnotation(const KernelEntry &kernel) {
  return kernel.failsRun || (kernel.isSkipped && kernel.isChanged.value_or(false));
}

std::string annotationOf(const KernelEntry &kernel) {
  if (kernel.isSkipped)
    return printable("kernel '" + kernel.name + "' was skipped: " + kernel.reason());
  std::string text = printable("kernel '" + kernel.name + "' was not fully checked");
  for (const Gap &gap : kernel.gaps)
    text += "\n" + checkNamesOf(kernel, gap) + ": " + printable(reasonOf(gap, kernel.place.file));
  return text;
}

std::string emptyRunOf(const Report &report) {
  if (!report.kernels.empty())
    return "";
  const Search &search = report.search;
  std::vector<std::string> paths;
  for (const std::string &path : ArrayRef(search.paths).take_front(kMostListedPaths))
    paths.push_back("'" + printable(displayPath(path)) + "'");
  if (search.paths.size() > paths.size())
    paths.push_back(counted(search.paths.size() - paths.size(), "more path"));
  std::string text = formatv("no kernel found in {0}, where {1} read", join(paths, ", "),
                             counted(search.files, "source file") + (search.files == 1 ? " was" : " were"));
  if (search.excludedFiles)
    text += "; the configuration excludes " + counted(search.excludedFiles, "file");
  if (search.hasLeftOut)
    text += "; hidden, build and git-ignored files and folders were left out, and are read only if named";
  return text;
}

} // namespace cudalint
