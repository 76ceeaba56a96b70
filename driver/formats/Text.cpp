#include "driver/formats/Formats.h"
#include "driver/formats/Verdicts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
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

std::string locationOf(const SourcePlace &place) {
  return formatv("{0}:{1}:{2}", printable(displayPath(place.file)), place.line, place.column);
}

size_t widthOf(StringRef text) { return std::max(sys::unicode::columnWidthUTF8(printable(text)), 0); }

void writeSnippet(const SourcePlace &place, Sources &sources, raw_ostream &out) {
  const StringRef line = sources.file(place.file).line(place.line);
  const size_t start = std::min<size_t>(std::max(place.column, 1U) - 1, line.size());
  const StringRef before = line.take_front(start).take_back(kLongestSnippet / 2).ltrim("\xEF\xBB\xBF");
  const StringRef term = line.substr(start, std::min(lengthOfTermAt(line, place.column), kLongestSnippet / 2));
  out << formatv("{0,5} | ", place.line) << printable(before) << printable(line.substr(start, kLongestSnippet))
      << "\n      | ";
  out.indent(widthOf(before));
  paint(out, raw_ostream::GREEN, "^" + std::string(std::max<size_t>(widthOf(term), 1) - 1, '~'));
  out << "\n";
}

void writeFinding(const Finding &finding, Sources &sources, raw_ostream &out) {
  paint(out, raw_ostream::SAVEDCOLOR, locationOf(finding.place) + ": ");
  paint(out,
        finding.severity == Severity::Error     ? raw_ostream::RED
        : finding.severity == Severity::Warning ? raw_ostream::MAGENTA
                                                : raw_ostream::CYAN,
        std::string(nameOf(finding.severity)) + ": ");
  paint(out, raw_ostream::SAVEDCOLOR, printable(finding.message));
  out << " [" << finding.check << "]\n";
  writeSnippet(finding.place, sources, out);

  const auto remark = [&](StringRef label, const Twine &text) {
    paint(out, raw_ostream::CYAN, formatv("  {0,-5} ", label).str());
    out << printable(text.str()) << "\n";
  };
  for (const Note &note : finding.notes)
    remark("note:", note.place.line ? note.text + ": " + locationOf(note.place) : note.text);
  for (const std::string &assumption : finding.assumptions)
    remark("note:", assumption);
  if (finding.fix)
    remark("fix:", finding.fix->description +
                       (finding.fix->isSafe() ? "" : " (unsafe: right only if " + finding.fix->condition + ")"));
  else
    remark("help:", finding.advice + (finding.whyNoFix.empty() ? "" : " (no automatic fix: " + finding.whyNoFix + ")"));
  if (finding.validation) {
    remark("gpu:", verdictLine(*finding.validation));
    for (const std::string &detail : verdictDetails(*finding.validation))
      remark("", detail);
  }
}

std::string counted(size_t count, StringRef noun) { return formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s"); }

} // namespace

std::string printable(StringRef text) {
  const std::string valid = json::isUTF8(text) ? text.str() : json::fixUTF8(text);
  std::string shown;
  for (size_t index = 0; index < valid.size(); ++index) {
    const auto byte = static_cast<unsigned char>(valid[index]);
    const bool isWideControl = byte == 0xC2 && static_cast<unsigned char>(valid[index + 1]) < 0xA0;
    if (byte == '\t')
      shown += "    ";
    else if (byte < ' ' || byte == 0x7F || isWideControl)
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

void writeText(const Report &report, Sources &sources, raw_ostream &out) {
  for (const Finding &finding : report.findings) {
    writeFinding(finding, sources, out);
    out << "\n";
  }
}

void writeSummary(const Report &report, raw_ostream &out) {
  for (const KernelEntry &kernel : report.kernels)
    if (kernel.status != KernelStatus::Analysed)
      out << printable(formatv("{0}:{1}: {2}: '{3}': {4}", displayPath(kernel.place.file), kernel.place.line,
                               nameOf(kernel.status), kernel.name, kernel.reason)
                           .str())
          << "\n";
  if (const size_t missing = report.missingHeaders.size()) {
    const std::vector<std::string> names(report.missingHeaders.begin(), report.missingHeaders.end());
    out << "cudalint: headers not found, and skipped: "
        << printable(join(ArrayRef(names).take_front(kMostListedHeaders), ", "))
        << (missing > kMostListedHeaders ? formatv(" and {0} more", missing - kMostListedHeaders).str() : "") << "\n";
  }
  for (const Problem &problem : report.problems)
    out << "cudalint: error: " << printable(displayPath(problem.file) + ": " + problem.reason) << "\n";
  if (const std::string totals = verdictTotals(report.findings); !totals.empty())
    out << "verdicts: " << totals << "\n";
  out << formatv("{0}: {1} analysed, {2} partial, {3} skipped; {4}, {5}, {6}\n",
                 counted(report.kernels.size(), "kernel"), report.count(KernelStatus::Analysed),
                 report.count(KernelStatus::Partial), report.count(KernelStatus::Skipped),
                 counted(report.count(Severity::Error), "error"), counted(report.count(Severity::Warning), "warning"),
                 counted(report.count(Severity::Note), "note"));
}

} // namespace cudalint
