// GitHub-flavoured Markdown, for a comment on a pull request or a job's summary.
#include "driver/report/Identity.h"
#include "driver/report/formats/Formats.h"
#include "driver/report/formats/RunSummary.h"
#include "driver/report/formats/Unchecked.h"
#include "driver/report/formats/Verdicts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Kept free for the lines that say what was left out.
constexpr size_t kReserve = 300;

std::string prose(StringRef text) {
  std::string escaped;
  for (const char each : printable(text))
    escaped += (StringRef("\\`*_[]<>&|~$#@!:").contains(each) ? "\\" : "") + std::string(1, each);
  return escaped;
}

/// More backticks than the text has in a row, so that it cannot end its own span or block.
std::string fenceFor(StringRef text, size_t shortest) {
  std::string fence(shortest, '`');
  while (text.contains(fence))
    fence += '`';
  return fence;
}

std::string codeInCell(StringRef text) {
  const std::string fence = fenceFor(text, 1);
  return fence + " " + join(split(text, '|'), "\\|") + " " + fence;
}

std::string block(StringRef language, StringRef text) {
  const std::string fence = fenceFor(text, 3);
  return formatv("{0}{1}\n{2}\n{0}\n\n", fence, language, text.rtrim('\n'));
}

std::string folded(const std::string &title, const std::string &body, bool isOpen = false) {
  return formatv("<details{0}><summary>{1}</summary>\n\n{2}</details>\n\n", isOpen ? " open" : "", escapeHtml(title),
                 body);
}

std::string rowOf(const Finding &finding, size_t rank, bool hasVerdicts) {
  return formatv("| {0} | {1} | {2} | {3} | {4} | {5} | {6} |{7}\n", rank, nameOf(finding.severity),
                 codeInCell(locationOf(finding.place, repositoryPath)), prose(finding.message), nameOf(finding.check),
                 shortShareOf(finding), shortFixOf(finding), hasVerdicts ? " " + shortVerdictOf(finding) + " |" : "");
}

std::string detailsOf(const Finding &finding, size_t rank, Sources &sources) {
  std::string text;
  raw_string_ostream out(text);
  writeFinding(finding, sources, repositoryPath, out);
  return folded(std::to_string(rank) + ". " + finding.message,
                block("text", text) +
                    (finding.fix ? block("diff", join(patchLinesOf(*finding.fix, sources), "\n")) : ""),
                rank == 1);
}

} // namespace

void writeMarkdown(const Report &report, Sources &sources, size_t mostBytes, raw_ostream &out) {
  std::string page = "## cudalint\n\n" + totalsOf(report) + "\n\n";
  const auto add = [&](const std::string &part) {
    const bool fits = page.size() + part.size() + kReserve <= mostBytes;
    page += fits ? part : "";
    return fits;
  };
  const std::string verdicts = verdictTotals(report.findings);
  for (const std::string &line :
       {raceTotalsOf(report), prose(emptyRunOf(report)), verdicts.empty() ? "" : "verdicts: " + verdicts,
        hiddenTotalsOf(report), prose(runTotalsOf(report))})
    add(line.empty() ? "" : line + "\n\n");
  if (const std::vector<std::string> tables = runTablesOf(report, repositoryPath); !tables.empty())
    add(block("text", join(tables, "\n")));
  std::string problems;
  for (const Problem &problem : report.problems)
    problems += printable(repositoryPath(problem.file) + ": " + problem.reason) + "\n";
  if (!problems.empty()) {
    add("**" + counted(report.problems.size(), "problem") + " kept the run from being complete.**\n\n");
    add(block("text", problems));
  }

  const std::vector<const Finding *> ranked = worstFirst(report);
  if (!ranked.empty())
    add(verdicts.empty()
            ? "| | Severity | Place | Finding | Check | Share | Fix |\n| --: | --- | --- | --- | --- | --: | --- |\n"
            : "| | Severity | Place | Finding | Check | Share | Fix | GPU |\n| --: | --- | --- | --- | --- | --: | --- "
              "| --- |\n");
  size_t rows = 0;
  while (rows < ranked.size() && add(rowOf(*ranked[rows], rows + 1, !verdicts.empty())))
    ++rows;
  page += rows > 0 ? "\n" : "";
  size_t details = 0;
  while (details < rows && add(detailsOf(*ranked[details], details + 1, sources)))
    ++details;
  if (details < ranked.size())
    page += formatv("To fit the size limit, {0} of {1} findings are listed and {2} explained. `--format html` has "
                    "them all.\n\n",
                    rows, ranked.size(), details);
  if (const std::vector<std::string> gaps = gapLinesOf(report, repositoryPath);
      !gaps.empty() && !add(folded("What was not checked", block("text", join(gaps, "\n")))))
    page += "The list of what was not checked does not fit. `--format html` has it.\n";
  out << page;
}

} // namespace cudalint
