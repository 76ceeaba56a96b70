// SARIF 2.1.0, for code scanning and for editors.
#include "checks/Pages.h"
#include "core/Version.h"
#include "driver/report/Identity.h"
#include "driver/report/formats/Formats.h"
#include "driver/report/formats/Notes.h"
#include "driver/report/formats/Unchecked.h"
#include "driver/report/formats/Verdicts.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using namespace llvm;
using json::Array;
using json::Object;

Object plain(StringRef text) { return Object{{"text", validUtf8(text)}}; }

/// In a message, braces mark placeholders and "[a](b)" is a link.
Object message(StringRef text) {
  std::string escaped;
  for (const char each : text) {
    if (each == '{' || each == '}')
      escaped += each;
    else if (each == '(' && escaped.ends_with(']'))
      escaped += ' ';
    escaped += each;
  }
  return plain(escaped);
}

Object artifactOf(const std::string &file) {
  const std::string path = repositoryPath(file);
  std::string uri;
  for (const char each : path)
    uri += isAlnum(each) || StringRef("/-._~").contains(each) ? std::string(1, each) : "%" + toHex(StringRef(&each, 1));
  return path.starts_with('/') ? Object{{"uri", "file://" + uri}} : Object{{"uri", uri}, {"uriBaseId", "%SRCROOT%"}};
}

Object toJson(const Region &region) {
  return Object{{"startLine", region.line},
                {"startColumn", region.column},
                {"endLine", region.endLine},
                {"endColumn", region.endColumn}};
}

Object ruleOf(const CheckInfo &check) {
  const StringRef page = pageOf(check.id).trim().empty() ? StringRef(check.summary) : pageOf(check.id);
  return Object{{"id", check.name},
                {"shortDescription", plain(check.summary)},
                {"fullDescription", plain(check.summary.str() + ".")},
                {"help", Object{{"text", page}, {"markdown", page}}},
                {"defaultConfiguration", Object{{"level", nameOf(check.severity)}, {"enabled", check.isOnByDefault}}},
                {"properties",
                 Object{{"tags", Array{"cuda", check.severity == Severity::Error ? "correctness" : "performance"}}}}};
}

class SarifWriter {
public:
  explicit SarifWriter(Sources &sources) : sources_(sources) {}

  Object runOf(const Report &report) {
    Array results;
    for (const auto &[finding, fingerprint] : zip(report.findings, fingerprintsOf(report.findings, sources_)))
      results.push_back(resultOf(finding, fingerprint));
    Array rules;
    for (const CheckInfo &check : kCheckInfos)
      rules.push_back(ruleOf(check));
    Object driver{{"name", "cudalint"}, {"version", version()}, {"rules", std::move(rules)}};
    return Object{{"tool", Object{{"driver", std::move(driver)}}},
                  {"columnKind", "utf16CodeUnits"},
                  {"invocations", Array{invocationOf(report)}},
                  {"results", std::move(results)}};
  }

private:
  Object locationOf(const SourcePlace &place) {
    Object physical{{"artifactLocation", artifactOf(place.file)}};
    if (place.line)
      physical["region"] = toJson(regionOf(place, sources_));
    return Object{{"physicalLocation", std::move(physical)}};
  }

  Array relatedTo(const Finding &finding) {
    std::vector<Note> notes = notesOf(finding);
    notes.push_back({"'" + finding.buffer + "' is declared here", finding.bufferPlace});
    notes.push_back({"'" + finding.seenIn.kernel + "' is launched here", finding.seenIn.launch.place});
    Array related;
    for (const Note &note : notes)
      if (note.place.line && !note.place.onSameLine(finding.place)) {
        Object location = locationOf(note.place);
        location["id"] = related.size() + 1;
        location["message"] = message(printable(note.text));
        related.push_back(std::move(location));
      }
    return related;
  }

  Object replacementOf(const Edit &edit) {
    return Object{{"deletedRegion", toJson(regionOf(edit, sources_))}, {"insertedContent", plain(edit.text)}};
  }

  Object fixOf(const Fix &fix) {
    std::map<std::string, Array> replacements;
    for (const Edit &edit : std::set(fix.edits.begin(), fix.edits.end()))
      replacements[edit.file].push_back(replacementOf(edit));
    Array changes;
    for (auto &[file, each] : replacements)
      changes.push_back(Object{{"artifactLocation", artifactOf(file)}, {"replacements", std::move(each)}});
    return Object{{"description", message(printable(describeFix(fix)))},
                  {"artifactChanges", std::move(changes)},
                  {"properties", Object{{"safety", fix.isSafe() ? "safe" : "unsafe"}}}};
  }

  Object resultOf(const Finding &finding, const std::string &fingerprint) {
    Object location = locationOf(finding.place);
    if (!finding.seenIn.kernel.empty())
      location["logicalLocations"] = Array{Object{{"name", validUtf8(finding.seenIn.kernel)}, {"kind", "function"}}};
    Object result{{"ruleId", nameOf(finding.check)},
                  {"ruleIndex", static_cast<int>(finding.check)},
                  {"level", nameOf(finding.severity)},
                  {"message", message(fullMessageOf(finding, repositoryPath))},
                  {"locations", Array{std::move(location)}},
                  {"relatedLocations", relatedTo(finding)},
                  {"partialFingerprints", Object{{"cudalint/v1", fingerprint}}}};
    if (finding.fix && !finding.fix->edits.empty())
      result["fixes"] = Array{fixOf(*finding.fix)};
    if (finding.validation)
      result["properties"] = Object{{"validation", verdictJson(*finding.validation)}};
    return result;
  }

  Object invocationOf(const Report &report) {
    Array notices;
    const auto add = [&](const char *level, const SourcePlace &place, const std::string &text) {
      notices.push_back(Object{{"level", level},
                               {"message", message(printable(text))},
                               {"locations", place.file.empty() ? Array() : Array{locationOf(place)}}});
    };
    for (const Problem &problem : report.problems)
      add("error", {problem.file}, problem.reason);
    for (const KernelEntry &kernel : report.kernels)
      if (!kernel.gaps.empty())
        add(deservesAnnotation(kernel) ? "warning" : "note", kernel.place,
            std::string(nameOf(kernel.status())) + ": '" + kernel.name + "': " + kernel.reason());
    if (report.run && report.run->status)
      add("error", {}, "the program under --run ended with status " + std::to_string(report.run->status));
    if (report.run && !report.run->problem.empty())
      add("error", {}, "the program under --run could not be observed: " + report.run->problem);
    return Object{{"executionSuccessful", !report.hasFailed()}, {"toolExecutionNotifications", std::move(notices)}};
  }

  Sources &sources_;
};

} // namespace

void writeSarif(const Report &report, Sources &sources, raw_ostream &out) {
  json::OStream(out, 2).value(
      Object{{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Array{SarifWriter(sources).runOf(report)}}});
  out << "\n";
}

} // namespace cudalint
