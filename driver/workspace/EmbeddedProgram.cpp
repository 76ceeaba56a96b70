#include "driver/workspace/EmbeddedProgram.h"

#include "frontend/RawTokens.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace cudalint {
namespace {

using namespace llvm;

/// A piece, and where it lies in the program's text.
struct Span {
  const Piece *piece = nullptr;
  uint64_t start = 0, end = 0;

  bool isVerbatim() const { return piece->quoting && piece->length == piece->text.size(); }
  /// Empty inside an escape sequence or a hole.
  std::optional<uint64_t> hostOffsetOf(uint64_t offset) const {
    if (offset == end)
      return piece->offset + piece->length;
    return offset == start || isVerbatim() ? std::optional(piece->offset + offset - start) : std::nullopt;
  }
};

std::vector<Span> spansOf(ArrayRef<Piece> pieces) {
  std::vector<Span> spans;
  for (const Piece &piece : pieces) {
    const uint64_t start = spans.empty() ? 0 : spans.back().end;
    spans.push_back({&piece, start, start + piece.text.size()});
  }
  return spans;
}

/// Leaves out what the edit would write again.
Edit trimmed(Edit edit, StringRef program) {
  StringRef old = program.substr(edit.offset, edit.length), text = edit.text;
  for (; !old.empty() && !text.empty() && old.front() == text.front(); ++edit.offset)
    old = old.drop_front(), text = text.drop_front();
  while (!old.empty() && !text.empty() && old.back() == text.back())
    old = old.drop_back(), text = text.drop_back();
  return {edit.file, edit.offset, old.size(), text.str()};
}

Expected<std::string> quote(StringRef text, const Quoting &quoting) {
  std::string written;
  for (const char each : text) {
    const auto special = quoting.find(std::string(1, each));
    const std::optional<std::string> form = special == quoting.end() ? std::string(1, each) : special->second;
    if (!form)
      return createStringError("the quoting of the string cannot hold it");
    written += *form;
  }
  return written;
}

/// For an edit with no hole in it.
Expected<Edit> editOfLiteral(const Edit &edit, ArrayRef<Span> spans, ArrayRef<Quoting> quotings) {
  const uint64_t end = edit.offset + edit.length;
  auto touched = to_vector(make_filter_range(spans, [&](const Span &span) {
    return edit.length ? span.start < end && edit.offset < span.end
                       : span.start <= end && end <= span.end && span.piece->quoting;
  }));
  touched.truncate(edit.length ? touched.size() : std::min<size_t>(touched.size(), 1));
  const auto first = touched.empty() ? std::nullopt : touched.front().hostOffsetOf(edit.offset);
  const auto last = touched.empty() ? std::nullopt : touched.back().hostOffsetOf(end);
  const std::optional<uint64_t> quoting = touched.empty() ? std::nullopt : touched[0].piece->quoting;
  if (!first || !last || !quoting || any_of(touched, [](const Span &span) { return !span.piece->quoting; }))
    return createStringError("it would change a value that is filled into the string");
  for (const auto &[span, next] : zip(touched, drop_begin(touched)))
    if (span.piece->offset + span.piece->length != next.piece->offset)
      return createStringError("it would span two strings");
  Expected<std::string> text = quote(edit.text, quotings[*quoting]);
  if (!text)
    return text.takeError();
  return Edit{edit.file, *first, *last - *first, *text};
}

} // namespace

std::string EmbeddedProgram::text() const {
  std::string joined;
  for (const Piece &piece : pieces)
    joined += piece.text;
  return joined;
}

void EmbeddedProgram::renameOwnLibraryTypes() {
  static const Regex kLibraryType("^(u?int(8|16|32|64|ptr)|s?size|ptrdiff)_t$");
  const std::string program = text();
  // Such a program keeps its own definitions for NVRTC alone, or is for nvcc.
  if (StringRef(program).contains("__CUDACC_RTC__") || StringRef(program).contains("<torch/"))
    return;
  const std::vector<RawToken> tokens = rawTokensOf(program);
  std::string renames;
  StringRef opening;
  for (const auto &[token, next] : zip(tokens, drop_begin(tokens))) {
    opening = is_contained({"typedef", "using", ";"}, token.text) ? token.text : opening;
    const bool isDefined = (opening == "typedef" && next.text == ";") || (opening == "using" && next.text == "=");
    if (isDefined && kLibraryType.match(token.text))
      renames += ("#define " + token.text + " own_" + token.text + "\n").str();
  }
  if (!renames.empty())
    pieces.insert(pieces.begin(), {renames, pieces[0].offset});
}

uint64_t EmbeddedProgram::hostOffsetOf(uint64_t offset) const {
  for (const Piece &piece : pieces) {
    if (offset < piece.text.size())
      return piece.offset + (piece.quoting && piece.length == piece.text.size() ? offset : 0);
    offset -= piece.text.size();
  }
  return pieces.empty() ? 0 : pieces.back().offset;
}

Expected<std::vector<Edit>> EmbeddedProgram::hostEditsFor(const Edit &edit, const std::string &host) const {
  const std::string program = text();
  const std::vector<Span> spans = spansOf(pieces);
  std::vector<Edit> parts{{host, edit.offset, edit.length, edit.text}};
  // A hole stays where the new text has its value too.
  for (const Span &span : spans) {
    const Edit rest = parts.back();
    const size_t found = rest.text.find(span.piece->text);
    if (span.piece->quoting || span.start < rest.offset || span.end > rest.offset + rest.length ||
        found == StringRef::npos)
      continue;
    parts.back() = {host, rest.offset, span.start - rest.offset, rest.text.substr(0, found)};
    parts.push_back(
        {host, span.end, rest.offset + rest.length - span.end, rest.text.substr(found + span.piece->text.size())});
  }
  std::vector<Edit> edits;
  for (const Edit &part : parts)
    if (const Edit change = trimmed(part, program); change.length || !change.text.empty())
      if (Error error = editOfLiteral(change, spans, quotings).moveInto(edits.emplace_back()))
        return error;
  return edits;
}

size_t EmbeddedProgram::usesOf(const Edit &hostEdit) const {
  const auto countAt = [&](uint64_t byte) {
    return count_if(pieces, [&](const Piece &piece) {
      return piece.quoting && piece.offset <= byte && byte < piece.offset + piece.length;
    });
  };
  return std::max(countAt(hostEdit.offset), countAt(hostEdit.offset - 1));
}

EmbeddedProgram programAt(StringRef host, StringRef text, Quoting quoting) {
  return {.pieces = {{text.str(), static_cast<uint64_t>(text.data() - host.data()), text.size(), 0}},
          .quotings = {std::move(quoting)}};
}

} // namespace cudalint
