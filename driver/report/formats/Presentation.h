// What the report formats say alike: the order of findings, the remarks under each, its patch, and the totals.
#pragma once

#include "driver/engine/Report.h"

namespace cudalint {

/// `displayPath` for a terminal, and `repositoryPath` for a code host.
using PathStyle = std::string (*)(llvm::StringRef);

/// Errors first. Then by the time that the fix saves in a run of the program, by severity, by the time that it saves in
/// one launch, by the kernel's time in the program, and by the share.
std::vector<const Finding *> worstFirst(const Report &report);
/// For JSON: by place or, after a run of the program, the worst first.
std::vector<const Finding *> inReportOrder(const Report &report);

struct Remark {
  llvm::StringRef label; ///< "note:", "cost:", "fix:", "help:" or "gpu:". Empty for one that continues the last.
  std::string text;
};
std::vector<Remark> remarksOf(const Finding &finding, PathStyle style);
/// The message, and under it a line for each remark. Each line is printable.
std::string fullMessageOf(const Finding &finding, PathStyle style);
/// The fix's description, with its condition.
std::string describeFix(const Fix &fix);

/// Printable, and safe at the start of a line of a log.
std::string shownPath(const std::string &file, PathStyle style);
/// "file:line:column", printable.
std::string locationOf(const SourcePlace &place, PathStyle style);
/// The lines of a unified diff, each printable.
std::vector<std::string> patchLinesOf(const Fix &fix, Sources &sources);

/// Cells of a table, each empty where there is nothing to say: "31%", "safe, 1.40×", and the verdict with its speed-up.
std::string shortShareOf(const Finding &finding);
std::string shortFixOf(const Finding &finding);
std::string shortVerdictOf(const Finding &finding);

/// Part of the file's own text, even in a notebook. Columns count UTF-16 code units from 1, as editors and browsers do.
struct Region {
  unsigned line = 0, column = 0, endLine = 0, endColumn = 0;
};
Region regionOf(const Edit &edit, Sources &sources);
/// Of the term at a place.
Region regionOf(const SourcePlace &place, Sources &sources);

/// Printable, and safe in an element or a quoted attribute.
std::string escapeHtml(llvm::StringRef text);

std::string counted(size_t count, llvm::StringRef noun);
/// Such as "3 kernels: 3 analysed, 0 partial, 0 skipped; 0 errors, 1 warning, 0 notes".
std::string totalsOf(const Report &report);
/// Such as "not shown: 2 by NOLINT, 40 in the baseline". Empty when nothing is hidden.
std::string hiddenTotalsOf(const Report &report);

} // namespace cudalint
