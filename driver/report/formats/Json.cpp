#include "driver/report/Identity.h"
#include "driver/report/Repeats.h"
#include "driver/report/formats/Formats.h"
#include "driver/report/formats/Notes.h"
#include "driver/report/formats/Verdicts.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <cmath>

namespace cudalint {
namespace {

using namespace llvm;

constexpr int kFormatVersion = 1;

class JsonWriter {
public:
  JsonWriter(Sources &sources, raw_ostream &out) : sources_(sources), json_(out, 2) {}

  void write(const Report &report, const json::Value &shard) {
    json_.object([&] {
      json_.attribute("version", kFormatVersion);
      const std::vector<const Finding *> findings = inReportOrder(report);
      list("findings", make_pointee_range(findings));
      list("kernels", report.kernels);
      list("errors", report.problems);
      list("missing_headers", report.missingHeaders);
      list("assumed_flags", report.assumedFlags);
      if (report.run)
        json_.attributeObject("run", [&] { members(*report.run); });
      if (!report.applied.empty())
        json_.attributeArray("applied", [&] {
          for (const Finding &finding : report.applied)
            json_.object([&] { membersOfApplied(finding); });
        });
      if (report.wasInterrupted)
        json_.attribute("interrupted", true);
      if (!shard.getAsNull())
        json_.attribute("shard", shard);
    });
  }

private:
  void text(StringRef key, StringRef value) { json_.attribute(key, validUtf8(value)); }

  template <typename Range> void list(StringRef key, const Range &items) {
    json_.attributeArray(key, [&] {
      for (const auto &item : items)
        if constexpr (std::is_convertible_v<decltype(item), StringRef>)
          json_.value(validUtf8(item));
        else
          json_.object([&] { members(item); });
    });
  }

  void fileAndLine(const SourcePlace &place) {
    text("file", displayPath(place.file));
    if (cellOf(place))
      json_.attribute("cell", cellOf(place));
    json_.attribute("line", shownLineOf(place));
  }

  void members(const SourcePlace &place) {
    fileAndLine(place);
    json_.attribute("column", place.column);
  }

  void members(const Problem &problem) {
    text("file", displayPath(problem.file));
    text("reason", problem.reason);
  }

  void members(const std::pair<const std::string, std::vector<std::string>> &assumedFlags) {
    text("file", displayPath(assumedFlags.first));
    list("flags", assumedFlags.second);
  }

  void rounded(StringRef key, double number) {
    json_.attributeBegin(key);
    json_.rawValue(formatv("{0:f3}", number).str());
    json_.attributeEnd();
  }

  void members(const KernelTime &kernel) {
    text("name", kernel.name);
    fileAndLine(kernel.place);
    json_.attribute("calls", kernel.calls);
    rounded("gpu_us", kernel.microseconds);
  }

  void members(const ProgramRun &run) {
    json_.attribute("status", run.status);
    if (!run.problem.empty())
      text("problem", run.problem);
    json_.attribute("calls", run.calls);
    rounded("gpu_us", run.microseconds);
    list("kernels", run.kernels);
  }

  void members(const KernelEntry &kernel) {
    text("name", kernel.name);
    fileAndLine(kernel.place);
    text("status", nameOf(kernel.status()));
    text("reason", kernel.reason());
    json_.attribute("uses_shared_memory", kernel.usesSharedMemory);
    if (kernel.isChanged)
      json_.attribute("changed", *kernel.isChanged);
    json_.attributeArray("unchecked", [&] {
      for (const Gap &gap : kernel.gaps)
        for (const CheckId check : kernel.checksTouchedBy(gap))
          json_.object([&] {
            text("check", nameOf(check));
            fileAndLine(gap.place);
            text("reason", reasonOf(gap, kernel.place.file));
          });
    });
  }

  void members(const Note &note) {
    text("message", note.text);
    if (note.place.line)
      members(note.place);
  }

  void members(const Edit &edit) {
    const auto [line, column] = sources_.file(edit.file).shownPositionOf(edit.offset);
    members(SourcePlace{edit.file, line, column});
    json_.attribute("offset", edit.offset);
    json_.attribute("length", edit.length);
    text("text", edit.text);
  }

  void members(const Fix &fix) {
    text("safety", fix.isSafe() ? "safe" : "unsafe");
    text("description", fix.description);
    if (!fix.isSafe())
      text("condition", fix.condition);
    if (fix.speedup)
      rounded("expected_speedup", *fix.speedup);
    list("edits", fix.edits);
  }

  /// Its place is in the text as it was, so it has no edits.
  void membersOfApplied(const Finding &finding) {
    text("check", nameOf(finding.check));
    members(finding.place);
    text("kernel", finding.seenIn.kernel);
    text("description", finding.fix->description);
    json_.attribute("validation", verdictJson(*finding.validation));
  }

  void members(const Finding &finding) {
    text("check", nameOf(finding.check));
    text("severity", nameOf(finding.severity));
    members(finding.place);
    text("kernel", finding.seenIn.kernel);
    text("instantiation", finding.seenIn.instantiation);
    text("message", finding.message);
    if (!finding.buffer.empty())
      text("buffer", finding.buffer);
    if (finding.conflict) {
      json_.attribute("ways", finding.conflict->cost.ways);
      json_.attribute("wavefronts", finding.conflict->cost.wavefronts);
      json_.attribute("ideal", finding.conflict->cost.ideal);
      if (finding.conflict->lineWavefronts)
        json_.attribute("line_wavefronts", std::llround(*finding.conflict->lineWavefronts));
    }
    if (finding.share)
      rounded("share", *finding.share);
    if (!finding.seenIn.launch.chosen.empty())
      json_.attributeObject("witness", [&] {
        for (const auto &[name, value] : finding.seenIn.launch.chosen)
          json_.attribute(validUtf8(name), value);
      });
    text("cause", causeOf(finding));
    list("notes", notesOf(finding));
    text("advice", finding.advice);
    list("assumptions", finding.assumptions);
    if (finding.fix)
      json_.attributeObject("fix", [&] { members(*finding.fix); });
    else if (!finding.whyNoFix.empty())
      text("no_fix_reason", finding.whyNoFix);
    if (finding.validation)
      json_.attribute("validation", verdictJson(*finding.validation));
  }

  Sources &sources_;
  json::OStream json_;
};

} // namespace

void writeJson(const Report &report, Sources &sources, const json::Value &shard, raw_ostream &out) {
  JsonWriter(sources, out).write(report, shard);
  out << "\n";
}

} // namespace cudalint
