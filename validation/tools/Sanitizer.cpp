#include "validation/tools/Sanitizer.h"

#include "validation/tools/Programs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace cudalint {

using namespace llvm;

const char *sanitizerToolFor(CheckId check) {
  switch (infoOf(check).evidence) {
  case Evidence::Racecheck: return "racecheck";
  case Evidence::Synccheck: return "synccheck";
  case Evidence::Memcheck: return "memcheck";
  case Evidence::Timing:
  case Evidence::RoundedTiming:
  case Evidence::Wavefronts:
  case Evidence::Sectors:
  case Evidence::Poison:
  case Evidence::Refusal:
  case Evidence::Repetition:
  case Evidence::StackFrame:
  case Evidence::DeadCode: break;
  }
  return nullptr;
}

std::vector<std::string> sanitizerOptions(StringRef tool) {
  std::vector<std::string> options{"--tool", tool.str(), "--report-api-errors", "no", "--show-backtrace", "device"};
  // Otherwise an overrun may land unseen in the next allocation.
  if (tool == "memcheck")
    append_values(options, "--padding", "65536");
  // It reports each thread, and the last ones of a block may wait on another line.
  if (tool == "synccheck")
    append_values(options, "--print-limit", "1024");
  return options;
}

bool SanitizerReport::names(const SourcePlace &line) const {
  const SourcePlace named{sys::path::filename(line.file).str(), line.line};
  return faults.contains(named) || callers.contains(named);
}

Expected<SanitizerReport> readSanitizerLog(StringRef log) {
  SmallVector<StringRef, 2> summary;
  SanitizerReport report;
  for (const StringRef row : split(log, '\n')) {
    const auto [file, rest] = row.rsplit(" in ").second.rsplit(':');
    if (SourcePlace line{sys::path::filename(file).str()}; to_integer(rest.take_while(isDigit), line.line))
      (row.contains(" Frame:") ? report.callers : report.faults).insert(line);
  }
  // Thousands of faults at once can take the process down, after they are reported.
  const size_t deaths = report.faults.empty() ? 0 : log.count("========= Error: process didn't terminate");
  if (log.count("========= Error: ") > log.count("========= Error: Race reported") + deaths ||
      !Regex("========= [A-Z]+ SUMMARY: ([0-9]+) ").match(log, &summary) || !to_integer(summary[1], report.total))
    return createStringError("compute-sanitizer could not watch the kernel: " +
                             StringRef(firstLineWith(log, "error")).ltrim("= "));
  return report;
}

} // namespace cudalint
