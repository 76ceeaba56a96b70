#include "validation/tools/Profiler.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Every cell is quoted. Source text may hold quotes and commas, so the columns after it are counted from the end.
SmallVector<StringRef> cellsOf(StringRef row) {
  SmallVector<StringRef> cells;
  if (row = row.rtrim('\r'); row.consume_front("\"") && row.consume_back("\""))
    row.split(cells, "\",\"");
  return cells;
}

double numberIn(ArrayRef<StringRef> cells, ArrayRef<StringRef> header, StringRef column) {
  const size_t fromEnd = header.end() - find(header, column);
  std::string digits = fromEnd && fromEnd <= cells.size() ? cells[cells.size() - fromEnd].str() : "";
  std::erase(digits, ',');
  double number = 0;
  return to_float(digits, number) ? number : 0;
}

constexpr const char *kExecuted = "inst_executed", *kWavefronts = "memory_l1_wavefronts_shared",
                     *kSectors = "memory_l2_theoretical_sectors_global";

std::optional<RequestCost> worstRequestOn(StringRef table, StringRef build, const SourcePlace &line, Traffic traffic,
                                          bool &hasCode) {
  const std::string column = traffic == Traffic::SharedWavefronts ? kWavefronts : kSectors;
  std::optional<RequestCost> worst;
  SmallVector<StringRef> header;
  bool isInFile = false;
  unsigned current = 0;
  double total = 0;
  for (const StringRef row : split(table, '\n')) {
    const SmallVector<StringRef> cells = cellsOf(row);
    if (cells.size() < 2)
      continue;
    if (cells[0] == "File Path") {
      isInFile = cells[1].contains(build) && sys::path::filename(cells[1]) == sys::path::filename(line.file);
    } else if (cells[0] == "Line No") {
      header = cells;
    } else if (!to_integer(cells[0], current) && cells[0].empty() && isInFile && current == line.line) {
      // A source line's row is followed by one for each of its instructions.
      hasCode = true;
      const double ideal = numberIn(cells, header, column + "_ideal");
      // An instruction counts as executed even when no lane takes part, but a real request costs at least one.
      const double requests = std::min(numberIn(cells, header, kExecuted), ideal);
      const RequestCost cost{numberIn(cells, header, column) / requests, ideal / requests};
      if (requests > 0 && (!worst || cost.measured / cost.ideal > worst->measured / worst->ideal))
        worst = cost;
      total += numberIn(cells, header, column);
    }
  }
  if (worst)
    worst->lineTotal = total;
  return worst;
}

} // namespace

std::vector<std::string> profilerOptions() {
  // A whole section would take more passes, and start the profiler's Python.
  const std::string metrics = formatv("{0},{1},{1}_ideal,{2},{2}_ideal", kExecuted, kWavefronts, kSectors);
  return {"--clock-control", "none",   "--cache-control", "none",      "--metrics", metrics,
          "--page",          "source", "--print-source",  "cuda,sass", "--csv"};
}

std::optional<RequestCost> worstRequestAt(StringRef table, StringRef build, const SourcePlace &line, Traffic traffic) {
  bool hasCode = false;
  for (unsigned back = 0; back < std::min(line.line, kLongestStatement) && !hasCode; ++back)
    if (const std::optional<RequestCost> worst =
            worstRequestOn(table, build, {line.file, line.line - back}, traffic, hasCode))
      return worst;
  return std::nullopt;
}

} // namespace cudalint
