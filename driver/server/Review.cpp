#include "driver/server/Review.h"

#include "driver/report/Identity.h"
#include "driver/report/formats/Formats.h"
#include "driver/report/formats/Notes.h"
#include "driver/report/formats/Unchecked.h"

namespace cudalint {
namespace {

using namespace llvm;
using json::Array;
using json::Object;
using lsp::DiagnosticSeverity;

lsp::Range rangeOf(const Region &region) {
  const auto position = [](unsigned line, unsigned column) {
    return lsp::Position(static_cast<int>(std::max(line, 1U)) - 1, static_cast<int>(column) - 1);
  };
  return {position(region.line, region.column), position(region.endLine, region.endColumn)};
}

Object diagnosticOf(const lsp::Range &range, DiagnosticSeverity severity, StringRef code, const std::string &message) {
  return Object{{"range", range},
                {"severity", static_cast<int>(severity)},
                {"source", "cudalint"},
                {"code", code},
                {"message", message}};
}

Mark markOfFailure(const std::string &reason) {
  return {.diagnostic = diagnosticOf({}, DiagnosticSeverity::Warning, "failure", printable(reason))};
}

class Reviewer {
public:
  Reviewer(const std::string &path, const lsp::URIForFile &uri, Sources &sources)
      : path_(path), uri_(uri), sources_(sources) {}

  /// A finding in a header is shown at the call that leads there.
  std::optional<Mark> markOf(const Finding &finding) const {
    const auto isHere = [&](const SourcePlace &place) { return place.file == path_; };
    const auto frame = std::find_if(find(finding.frames, finding.place), finding.frames.end(), isHere);
    const auto callee = find_if(finding.frames, isHere);
    if (callee == finding.frames.end())
      return std::nullopt;
    Mark mark{rangeOf(regionOf(frame == finding.frames.end() ? *callee : *frame, sources_))};
    Object diagnostic = diagnosticOf(mark.range,
                                     finding.severity == Severity::Error     ? DiagnosticSeverity::Error
                                     : finding.severity == Severity::Warning ? DiagnosticSeverity::Warning
                                                                             : DiagnosticSeverity::Information,
                                     nameOf(finding.check), fullMessageOf(finding, displayPath));
    diagnostic["relatedInformation"] = relatedTo(finding);
    mark.diagnostic = std::move(diagnostic);
    if (finding.fix)
      mark.action = actionOf(*finding.fix, mark.diagnostic);
    if (finding.conflict) {
      raw_string_ostream out(mark.hover);
      writeBankMaps(finding, out << "```text\n");
      out << "```";
    }
    return mark;
  }

  /// So that silence is not taken for a clean kernel.
  Mark markOf(const KernelEntry &kernel) const {
    const size_t name =
        sources_.file(path_).line(kernel.place.line).find(kernel.name, std::max(kernel.place.column, 1U) - 1);
    const lsp::Range range = rangeOf(
        regionOf(SourcePlace{path_, kernel.place.line, name == StringRef::npos ? 1 : static_cast<unsigned>(name) + 1},
                 sources_));
    return {range, diagnosticOf(range, kernel.isSkipped ? DiagnosticSeverity::Information : DiagnosticSeverity::Hint,
                                "unchecked", annotationOf(kernel))};
  }

private:
  std::string uriOf(const std::string &file) const {
    return (file == path_ ? uri_ : expectedToOptional(lsp::URIForFile::fromFile(file)).value_or(uri_)).uri().str();
  }

  Array relatedTo(const Finding &finding) const {
    std::vector<Note> notes = notesOf(finding);
    if (finding.place.file != path_)
      notes.push_back({"the access", finding.place});
    Array related;
    for (const Note &note : notes)
      if (note.place.line)
        related.push_back(Object{
            {"message", printable(note.text)},
            {"location", Object{{"uri", uriOf(note.place.file)}, {"range", rangeOf(regionOf(note.place, sources_))}}}});
    return related;
  }

  Object actionOf(const Fix &fix, const json::Value &diagnostic) const {
    Object changes;
    for (const Edit &edit : std::set(fix.edits.begin(), fix.edits.end()))
      changes.try_emplace(uriOf(edit.file), Array())
          .first->second.getAsArray()
          ->push_back(lsp::TextEdit{rangeOf(regionOf(edit, sources_)), validUtf8(edit.text)});
    return Object{{"title", printable(describeFix(fix))},
                  {"kind", "quickfix"},
                  {"isPreferred", fix.isSafe()},
                  {"diagnostics", Array{diagnostic}},
                  {"edit", Object{{"changes", std::move(changes)}}}};
  }

  const std::string &path_;
  const lsp::URIForFile &uri_;
  Sources &sources_;
};

} // namespace

Review reviewOf(const Report &report, const std::string &path, const lsp::URIForFile &uri, Sources &sources) {
  const Reviewer reviewer(path, uri, sources);
  Review review;
  append_range(review.files, map_range(report.sourceFiles, validUtf8));
  std::set<std::tuple<lsp::Range, CheckId, std::string>> shown;
  for (const Finding *finding : worstFirst(report))
    if (std::optional<Mark> mark = reviewer.markOf(*finding);
        mark && shown.emplace(mark->range, finding->check, finding->message).second)
      review.marks.push_back(std::move(*mark));
  for (const KernelEntry &kernel : report.kernels)
    if (kernel.place.file == path && !kernel.gaps.empty())
      review.marks.push_back(reviewer.markOf(kernel));
  for (const Problem &problem : report.problems)
    review.marks.push_back(markOfFailure(displayPath(problem.file) + ": " + problem.reason));
  return review;
}

Review reviewOf(Error failure) { return {{markOfFailure(toString(std::move(failure)))}}; }

json::Value toJSON(const Mark &mark) {
  return Object{{"range", mark.range}, {"diagnostic", mark.diagnostic}, {"action", mark.action}, {"hover", mark.hover}};
}

json::Value toJSON(const Review &review) { return Object{{"marks", review.marks}, {"files", review.files}}; }

bool fromJSON(const json::Value &value, Mark &mark, json::Path path) {
  json::ObjectMapper fields(value, path);
  if (!fields || !fields.map("range", mark.range) || !fields.map("hover", mark.hover))
    return false;
  Object members = *value.getAsObject();
  mark.diagnostic = std::move(members["diagnostic"]);
  mark.action = std::move(members["action"]);
  return true;
}

bool fromJSON(const json::Value &value, Review &review, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("marks", review.marks) && fields.map("files", review.files);
}

} // namespace cudalint
