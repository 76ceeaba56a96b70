// One self-contained page. It has no script, and its policy lets it load nothing.
#include "driver/report/Identity.h"
#include "driver/report/formats/BankMap.h"
#include "driver/report/formats/Figures.h"
#include "driver/report/formats/Formats.h"
#include "driver/report/formats/HtmlIndex.h"
#include "driver/report/formats/RunSummary.h"
#include "driver/report/formats/Unchecked.h"
#include "driver/report/formats/Verdicts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr unsigned kContextLines = 3;
constexpr size_t kLongestLine = 400;

constexpr StringLiteral kHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>cudalint report</title>
<style>
:root { color-scheme: light dark; --page: #fff; --ink: #1d2329; --dim: #59636e; --rule: #d5dbe1; --shade: #f2f4f7;
  --error: #c0262d; --warning: #945a00; --note: #0b62c4; --served: #1769aa; --waits: #c2410c; --mark: #ffe9a8;
  --added: #dcf5e3; --removed: #fde4e2; }
@media (prefers-color-scheme: dark) { :root { --page: #14181d; --ink: #e3e8ee; --dim: #9ba6b2; --rule: #363e48;
  --shade: #1f252c; --error: #ff8a85; --warning: #e8b04b; --note: #79b8ff; --mark: #5c4a12; --added: #17381f;
  --removed: #472022; } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--page); max-width: 72rem;
  margin: 0 auto; padding: 1rem 1.25rem 4rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; margin: .5rem 0; } h2 { font-size: 1.1rem; margin: 0; } a { color: var(--note); }
p { margin: .25rem 0; } p, dt, th, .number { color: var(--dim); }
code, pre { font: 13px/1.55 ui-monospace, monospace; }
article, section { border: 1px solid var(--rule); border-radius: 8px; padding: 1rem 1.25rem; margin: 1.25rem 0; }
article:target { border-color: var(--note); }
.error { color: var(--error); } .warning { color: var(--warning); } .note { color: var(--note); }
pre { background: var(--shade); border-radius: 6px; padding: .5rem 0; overflow-x: auto; }
pre > span { display: block; padding: 0 .75rem; min-width: max-content; min-height: 1.55em; }
.number { user-select: none; } mark { background: var(--mark); color: inherit; font-weight: 600; }
.added { background: var(--added); } .removed { background: var(--removed); }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .15rem .75rem; } dd { margin: 0; white-space: pre-wrap; }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(28rem, 100%), 1fr)); gap: 1rem; }
figure { margin: .5rem 0; } figcaption { font-weight: 600; } svg { width: 100%; fill: var(--dim); font-size: 8px; }
.timing svg { font-size: 11px; fill: var(--ink); } .end { text-anchor: end; } .middle, .lane { text-anchor: middle; }
.lane { fill: #fff; font-size: 7.5px; } .served { fill: var(--served); } .waits { fill: var(--waits); }
.idle { stroke: var(--shade); } .axis { stroke: var(--dim); } .interval { stroke: var(--ink); stroke-width: 2; }
</style></head><body>
<h1>cudalint report</h1>
)";

void writeSource(const SourcePlace &place, const SourceFile &file, raw_ostream &out) {
  out << "<pre class=\"source\">";
  for (unsigned number = std::max(place.line, kContextLines + 1) - kContextLines; number <= place.line + kContextLines;
       ++number) {
    if (!file.hasLine(number))
      continue;
    StringRef line = file.line(number);
    out << formatv(R"(<span><span class="number">{0,5}  </span>)", shownLineOf({place.file, number}));
    if (number == place.line) {
      const size_t start = std::max(place.column, 1U) - 1;
      const StringRef term = line.substr(start, lengthOfTermAt(line, place.column));
      out << escapeHtml(line.take_front(start).take_back(kLongestLine)) << "<mark>" << escapeHtml(term) << "</mark>";
      line = line.substr(start + term.size());
    }
    out << escapeHtml(line.take_front(kLongestLine)) << "</span>";
  }
  out << "</pre>\n";
}

void writeLines(StringRef kind, ArrayRef<std::string> lines, raw_ostream &out) {
  out << "<pre class=\"" << kind << "\">";
  for (const StringRef line : lines) {
    const bool isChange = kind == "diff" && !line.starts_with("--- ") && !line.starts_with("+++ ");
    out << (isChange && line.starts_with("+")   ? "<span class=\"added\">"
            : isChange && line.starts_with("-") ? "<span class=\"removed\">"
                                                : "<span>")
        << escapeHtml(line) << "</span>";
  }
  out << "</pre>\n";
}

void writeFigures(const Finding &finding, raw_ostream &out) {
  out << "<div class=\"figures\">";
  if (const std::optional<Validation> &gpu = finding.validation) {
    if (gpu->timing)
      drawTiming("measured: " + gpu->timing->launch, *gpu->timing, out);
    if (gpu->fullTiming)
      drawTiming("on a full GPU: " + gpu->fullTiming->launch, *gpu->fullTiming, out);
  }
  out << "</div><div class=\"figures\">";
  for (const auto &[caption, conflict] : requestsToDraw(finding))
    drawBankMap(caption, conflict, out);
  out << "</div>\n";
  if (finding.conflict)
    out << "<p>Each row is a wavefront, and each cell holds the lane that its bank serves. Orange lanes had to wait."
           "</p>\n";
}

void writeArticle(const Finding &finding, size_t rank, Sources &sources, raw_ostream &out) {
  out << formatv(R"(<article id="finding-{0}" class="{3}"><h2>{0}. <span class="{1}">{1}:</span> {2}</h2>)", rank,
                 nameOf(finding.severity), escapeHtml(finding.message), filterClassesOf(finding))
      << "\n<p><code class=\"place\">" << escapeHtml(locationOf(finding.place, repositoryPath)) << "</code> · "
      << nameOf(finding.check) << "</p>\n";
  writeSource(finding.place, sources.file(finding.place.file), out);
  out << "<dl>";
  for (const Remark &remark : remarksOf(finding, repositoryPath))
    out << "<dt>" << remark.label << "<dd>" << escapeHtml(remark.text);
  out << "</dl>\n";
  if (finding.fix)
    writeLines("diff", patchLinesOf(*finding.fix, sources), out);
  writeFigures(finding, out);
  out << "</article>\n";
}

void writeSection(StringRef title, ArrayRef<std::string> lines, raw_ostream &out) {
  if (lines.empty())
    return;
  out << "<section><h2>" << title << "</h2>";
  writeLines("list", lines, out);
  out << "</section>\n";
}

} // namespace

void writeHtml(const Report &report, Sources &sources, raw_ostream &out) {
  const std::string verdicts = verdictTotals(report.findings);
  out << kHead;
  for (const std::string &line : {totalsOf(report), verdicts.empty() ? "" : "verdicts: " + verdicts,
                                  hiddenTotalsOf(report), escapeHtml(runTotalsOf(report))})
    if (!line.empty())
      out << "<p>" << line << "</p>\n";
  std::vector<std::string> problems;
  problems.reserve(report.problems.size());
  for (const Problem &problem : report.problems)
    problems.push_back(repositoryPath(problem.file) + ": " + problem.reason);
  writeSection("Problems that kept the run from being complete", problems, out);
  writeSection("The program's GPU time", runTablesOf(report, repositoryPath), out);

  const std::vector<const Finding *> ranked = worstFirst(report);
  if (ranked.empty())
    out << "<section><h2>No findings</h2></section>\n";
  else
    writeHtmlIndex(ranked, out);
  for (const auto &[index, finding] : enumerate(ranked))
    writeArticle(*finding, index + 1, sources, out);
  writeSection("What was not checked", gapLinesOf(report, repositoryPath), out);
  out << "</body></html>\n";
}

} // namespace cudalint
