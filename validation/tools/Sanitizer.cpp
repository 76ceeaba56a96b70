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
  return {"--tool", tool.str(), "--report-api-errors", "no", "--show-backtrace", "device"};
}

Expected<SanitizerReport> readSanitizerLog(StringRef log, const SourcePlace &line) {
  SmallVector<StringRef, 2> summary;
  SanitizerReport report;
  if (log.count("========= Error: ") > log.count("========= Error: Race reported") ||
      !Regex("========= [A-Z]+ SUMMARY: ([0-9]+) ").match(log, &summary) || !to_integer(summary[1], report.total))
    return createStringError("compute-sanitizer could not watch the kernel: " +
                             StringRef(firstLineWith(log, "error")).ltrim("= "));
  const std::string place = Regex::escape(sys::path::filename(line.file)) + ":" + utostr(line.line);
  report.namesLine = Regex("[ /]" + place + "([^0-9]|$)").match(log);
  return report;
}

} // namespace cudalint
