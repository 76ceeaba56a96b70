#include "driver/report/Identity.h"
#include "driver/report/formats/BankMap.h"
#include "driver/report/formats/Formats.h"
#include "driver/report/formats/RunSummary.h"
#include "driver/report/formats/Unchecked.h"
#include "driver/report/formats/Verdicts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatAdapters.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Unicode.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Of a longer line, only the part around the finding is shown.
constexpr size_t kLongestSnippet = 200;
constexpr size_t kMostListedHeaders = 12;

void paint(raw_ostream &out, raw_ostream::Colors colour, StringRef text) {
  out.changeColor(colour, /*Bold=*/true) << text;
  out.resetColor();
}

size_t widthOf(StringRef text) { return std::max(sys::unicode::columnWidthUTF8(printable(text)), 0); }

void writeSnippet(const SourcePlace &place, Sources &sources, raw_ostream &out) {
  const StringRef line = sources.file(place.file).line(place.line);
  const size_t start = std::min<size_t>(std::max(place.column, 1U) - 1, line.size());
  const StringRef before = line.take_front(start).take_back(kLongestSnippet / 2).ltrim("\xEF\xBB\xBF");
  const StringRef term = line.substr(start, std::min(lengthOfTermAt(line, place.column), kLongestSnippet / 2));
  out << formatv("{0,5} | ", shownLineOf(place)) << printable(before) << printable(line.substr(start, kLongestSnippet))
      << "\n      | ";
  out.indent(widthOf(before));
  paint(out, raw_ostream::GREEN, "^" + std::string(std::max<size_t>(widthOf(term), 1) - 1, '~'));
  out << "\n";
}

void writeBankMap(const std::string &caption, const Conflict &conflict, raw_ostream &out) {
  paint(out, raw_ostream::CYAN, "  banks ");
  out << caption << ", one a row; a cell is the lane that its bank serves\n   bank ";
  for (unsigned bank = 0; bank < kBanks; ++bank)
    out << formatv(bank ? " {0,2}" : "{0,2}", bank);
  out << "\n";
  for (const auto &[row, wavefront] : enumerate(bankMapOf(conflict))) {
    out << formatv("  {0,3} | ", row + 1);
    size_t gap = 0;
    for (const uint32_t lanes : wavefront.lanes) {
      const std::string label = lanes ? cellLabel(lanes) : ".";
      const bool isShared = label.ends_with('+');
      const std::string cell = formatv("{0}", fmt_align(label, AlignStyle::Right, isShared ? 3 : 2));
      out.indent(gap);
      if (lanes)
        paint(out, wavefront.isExtra ? raw_ostream::RED : raw_ostream::GREEN, cell);
      else
        out << cell;
      gap = isShared ? 0 : 1;
    }
    out << "\n";
  }
}

} // namespace

std::string printable(StringRef text) {
  const std::string valid = validUtf8(text);
  std::string shown;
  for (size_t index = 0; index < valid.size(); ++index) {
    const auto byte = static_cast<unsigned char>(valid[index]);
    const bool isWideControl = byte == 0xC2 && static_cast<unsigned char>(valid[index + 1]) < 0xA0;
    // GitHub's runner takes "##[" for a command wherever it stands in a line of the log.
    const bool opensCommand = byte == '[' && shown.ends_with("##");
    if (byte == '\t')
      shown += "    ";
    else if (byte < ' ' || byte == 0x7F || isWideControl || opensCommand)
      shown += "\\x" + toHex(StringRef(valid).substr(isWideControl ? ++index : index, 1));
    else
      shown += valid[index];
  }
  return shown;
}

size_t lengthOfTermAt(StringRef line, unsigned column) {
  const StringRef rest = line.substr(std::max(column, 1U) - 1);
  size_t end = 0;
  for (int depth = 0; end < rest.size(); ++end) {
    const char next = rest[end];
    if (next == '[' || (depth > 0 && next == '('))
      ++depth;
    else if (depth > 0 && (next == ']' || next == ')'))
      --depth;
    else if (depth == 0 && !isAlnum(next) && next != '_' && next != '.')
      break;
  }
  return std::max<size_t>(end, 1);
}

void writeFinding(const Finding &finding, Sources &sources, PathStyle style, raw_ostream &out) {
  paint(out, raw_ostream::SAVEDCOLOR, locationOf(finding.place, style) + ": ");
  paint(out,
        finding.severity == Severity::Error     ? raw_ostream::RED
        : finding.severity == Severity::Warning ? raw_ostream::MAGENTA
                                                : raw_ostream::CYAN,
        std::string(nameOf(finding.severity)) + ": ");
  paint(out, raw_ostream::SAVEDCOLOR, printable(finding.message));
  out << " [" << nameOf(finding.check) << "]\n";
  writeSnippet(finding.place, sources, out);

  for (const Remark &remark : remarksOf(finding, style)) {
    paint(out, raw_ostream::CYAN, formatv("  {0,-5} ", remark.label).str());
    out << remark.text << "\n";
  }
}

void writeBankMaps(const Finding &finding, raw_ostream &out) {
  for (const auto &[caption, conflict] : requestsToDraw(finding))
    writeBankMap(caption, conflict, out);
}

void writeText(const Report &report, Sources &sources, bool showsBanks, raw_ostream &out) {
  const std::vector<const Finding *> ordered = worstFirst(report);
  for (const Finding &finding : make_pointee_range(ordered)) {
    writeFinding(finding, sources, displayPath, out);
    if (showsBanks)
      writeBankMaps(finding, out);
    out << "\n";
  }
}

void writeSummary(const Report &report, bool showsUnchecked, raw_ostream &out) {
  const auto isListed = [&](const KernelEntry &kernel) {
    return kernel.failsRun || kernel.isChanged.value_or(showsUnchecked || kernel.isSkipped);
  };
  for (const std::string &line : gapLinesOf(report, displayPath, isListed))
    out << line << "\n";
  if (const size_t missing = report.missingHeaders.size()) {
    const std::vector<std::string> names(report.missingHeaders.begin(), report.missingHeaders.end());
    out << "cudalint: headers not found, and skipped: "
        << printable(join(ArrayRef(names).take_front(kMostListedHeaders), ", "))
        << (missing > kMostListedHeaders ? formatv(" and {0} more", missing - kMostListedHeaders).str() : "") << "\n";
  }
  for (const std::string &line : assumptionLinesOf(report))
    out << "cudalint: " << line << "\n";
  if (!report.search.whyNotTracked.empty())
    out << "cudalint: ignored files were left out even if git tracks them, since git failed: "
        << printable(report.search.whyNotTracked) << "\n";
  for (const Problem &problem : report.problems)
    out << "cudalint: error: " << printable(displayPath(problem.file) + ": " + problem.reason) << "\n";
  for (const std::string &line : appliedLinesOf(report, displayPath))
    out << line << "\n";
  if (report.wasInterrupted)
    out << "cudalint: error: interrupted; the report has the verdicts so far\n";
  if (report.run)
    out << runTotalsOf(report) << "\n";
  for (const std::string &line : runTablesOf(report, displayPath))
    out << line << "\n";
  if (const std::string totals = verdictTotals(report.findings); !totals.empty())
    out << "verdicts: " << totals << "\n";
  if (const std::string hidden = hiddenTotalsOf(report); !hidden.empty())
    out << hidden << "\n";
  if (const std::string empty = emptyRunOf(report); !empty.empty())
    out << "cudalint: " << empty << "\n";
  const bool hasUnlisted = any_of(report.kernels, [&](const KernelEntry &kernel) {
    return !kernel.gaps.empty() && !kernel.isChanged && !isListed(kernel);
  });
  const std::string races = raceTotalsOf(report);
  if (!races.empty() || hasUnlisted)
    out << races << (!races.empty() && hasUnlisted ? "; " : "")
        << (hasUnlisted ? "--show-unchecked lists what was not checked" : "") << "\n";
  out << totalsOf(report) << "\n";
}

} // namespace cudalint
