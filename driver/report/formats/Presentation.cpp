#include "driver/report/formats/Presentation.h"

#include "core/Edit.h"
#include "driver/engine/Patch.h"
#include "driver/report/Identity.h"
#include "driver/report/formats/Formats.h"
#include "driver/report/formats/Notes.h"
#include "driver/report/formats/Verdicts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr double kLeastShownShare = 0.01;

auto costOf(const Finding &finding) {
  // What has not been measured ranks between a confirmed gain and a measured lack of one.
  double saved = 0;
  if (const std::optional<Validation> &gpu = finding.validation; gpu && gpu->verdict == Verdict::Confirmed)
    saved = gpu->timing ? std::max(gpu->timing->beforeMicroseconds - gpu->timing->afterMicroseconds, 0.0) : 0;
  else if (gpu && (gpu->verdict == Verdict::NoGain || gpu->verdict == Verdict::Slower))
    saved = -1;
  const double timeInProgram =
      finding.validation && finding.validation->usage ? finding.validation->usage->microseconds : 0;
  // A warning with no share is of a mistake.
  const double share = finding.share.value_or(finding.severity > Severity::Note ? 1 : 0);
  return std::tuple(finding.severity == Severity::Error, savedMicrosecondsOf(finding), finding.severity, saved,
                    timeInProgram, share);
}

unsigned utf16ColumnOf(StringRef line, unsigned column) {
  StringRef before = line.take_front(column - 1);
  before.consume_front("\xEF\xBB\xBF");
  unsigned units = 1;
  for (const unsigned char byte : validUtf8(before))
    units += byte >= 0xF0 ? 2 : (byte & 0xC0) == 0x80 ? 0 : 1;
  return units;
}

} // namespace

std::vector<const Finding *> worstFirst(const Report &report) {
  std::vector<const Finding *> ranked;
  append_range(ranked, make_pointer_range(report.findings));
  stable_sort(ranked, [](const Finding *a, const Finding *b) { return costOf(*a) > costOf(*b); });
  return ranked;
}

std::vector<const Finding *> inReportOrder(const Report &report) {
  const auto byPlace = make_pointer_range(report.findings);
  return report.run ? worstFirst(report) : std::vector<const Finding *>(byPlace.begin(), byPlace.end());
}

std::string describeFix(const Fix &fix) {
  return fix.description + (fix.speedup ? formatv("; estimated speed-up {0:f2}x", *fix.speedup).str() : "") +
         (fix.isSafe() ? "" : " (unsafe: right only if " + fix.condition + ")");
}

std::vector<Remark> remarksOf(const Finding &finding, PathStyle style) {
  std::vector<Remark> remarks;
  const auto add = [&](StringRef label, const std::string &text) { remarks.push_back({label, printable(text)}); };
  for (const Note &note : notesOf(finding))
    add("note:", note.place.line ? note.text + ": " + locationOf(note.place, style) : note.text);
  for (const std::string &assumption : finding.assumptions)
    add("note:", assumption);
  if (finding.share)
    add("cost:", (*finding.share < kLeastShownShare ? "" : "about ") + shortShareOf(finding) +
                     " of the kernel's time, by estimate");
  if (finding.fix)
    add("fix:", describeFix(*finding.fix));
  else
    add("help:", finding.advice + (finding.whyNoFix.empty() ? "" : " (no automatic fix: " + finding.whyNoFix + ")"));
  if (finding.validation) {
    add("gpu:", verdictLine(*finding.validation));
    for (const std::string &detail : verdictDetails(*finding.validation))
      add("", detail);
  }
  return remarks;
}

std::string fullMessageOf(const Finding &finding, PathStyle style) {
  std::string message = printable(finding.message);
  for (const Remark &remark : remarksOf(finding, style))
    message += "\n" + (remark.label.empty() ? " " : remark.label.str()) + " " + remark.text;
  return message;
}

/// A CI runner obeys a line of the log that starts with two colons.
std::string shownPath(const std::string &file, PathStyle style) {
  const std::string path = printable(style(file));
  return StringRef(path).take_until(isAlnum).contains("::") && path[0] != '/' ? "./" + path : path;
}

std::string locationOf(const SourcePlace &place, PathStyle style) {
  return formatv("{0}:{1}:{2}", shownPath(place.file, style), lineLabelOf(place), place.column);
}

std::vector<std::string> patchLinesOf(const Fix &fix, Sources &sources) {
  std::set<std::string> files;
  for (const Edit &edit : fix.edits)
    files.insert(edit.file);
  std::vector<std::string> lines;
  for (const std::string &file : files) {
    const std::string &text = sources.file(file).text;
    const std::string patch = unifiedDiff(repositoryPath(file), text, applyEdits(file, text, fix.edits));
    for (const StringRef line : split(StringRef(patch).rtrim('\n'), '\n'))
      lines.push_back(printable(line.rtrim("\r\t")));
  }
  return lines;
}

std::string shortShareOf(const Finding &finding) {
  return !finding.share ? "" : *finding.share < kLeastShownShare ? "under 1%" : formatv("{0:P0}", *finding.share).str();
}

std::string shortFixOf(const Finding &finding) {
  const std::optional<Fix> &fix = finding.fix;
  return !fix ? ""
              : (fix->isSafe() ? "safe" : "unsafe") + (fix->speedup ? formatv(", {0:f2}×", *fix->speedup).str() : "");
}

std::string shortVerdictOf(const Finding &finding) {
  if (!finding.validation)
    return "";
  const Validation &gpu = *finding.validation;
  const auto speedup = [](const std::optional<Timing> &timing, const char *where) {
    return timing ? formatv(", {0:f2}× ({1:f3} to {2:f3}){3}", timing->speedup, timing->low, timing->high, where).str()
                  : "";
  };
  const std::string saving = savingOf(gpu);
  return nameOf(gpu.verdict) + speedup(gpu.timing, "") + speedup(gpu.fullTiming, " on a full GPU") +
         (saving.empty() ? "" : "; " + saving);
}

Region regionOf(const Edit &edit, Sources &sources) {
  const SourceFile &file = sources.file(edit.file);
  const auto [line, column] = file.positionOf(edit.offset);
  const auto [endLine, endColumn] = file.positionOf(edit.offset + edit.length);
  return {line, utf16ColumnOf(file.line(line), column), endLine, utf16ColumnOf(file.line(endLine), endColumn)};
}

Region regionOf(const SourcePlace &place, Sources &sources) {
  const SourceFile &file = sources.file(place.file);
  const auto [line, column] = cellOf(place) ? file.positionOf(file.offsetOf(place.line, place.column))
                                            : std::pair(place.line, std::max(place.column, 1U));
  const StringRef text = file.line(line);
  return {line, utf16ColumnOf(text, column), line, utf16ColumnOf(text, column + lengthOfTermAt(text, column))};
}

std::string escapeHtml(StringRef text) {
  std::string escaped;
  raw_string_ostream out(escaped);
  printHTMLEscaped(printable(text), out);
  return escaped;
}

std::string counted(size_t count, StringRef noun) { return formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s"); }

std::string totalsOf(const Report &report) {
  return formatv("{0}: {1} analysed, {2} partial, {3} skipped; {4}, {5}, {6}", counted(report.kernels.size(), "kernel"),
                 report.count(KernelStatus::Analysed), report.count(KernelStatus::Partial),
                 report.count(KernelStatus::Skipped), counted(report.count(Severity::Error), "error"),
                 counted(report.count(Severity::Warning), "warning"), counted(report.count(Severity::Note), "note"));
}

std::string hiddenTotalsOf(const Report &report) {
  std::vector<std::string> parts;
  for (const auto &[count, why] :
       {std::pair(report.hidden.byComments, " by NOLINT"), std::pair(report.hidden.byBaseline, " in the baseline"),
        std::pair(report.hidden.byRevision, " in unchanged kernels"),
        std::pair(report.hidden.asRepeats, " repeated in other kernels"),
        std::pair(report.hidden.withSameCause, " with the same cause as another")})
    if (count)
      parts.push_back(std::to_string(count) + why);
  return parts.empty() ? "" : "not shown: " + join(parts, ", ");
}

} // namespace cudalint
