#include "driver/engine/Patch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <vector>

namespace cudalint {
namespace {

using namespace llvm;

constexpr size_t kContext = 3;

struct Line {
  char mark = ' ';
  StringRef text;
};

std::vector<StringRef> linesOf(StringRef text) {
  std::vector<StringRef> lines;
  for (; !text.empty(); text = text.drop_front(lines.back().size()))
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

/// A blank line or a lone brace matches too much to end a change by itself.
bool startAlike(ArrayRef<StringRef> before, ArrayRef<StringRef> after) {
  const size_t lines = !before.empty() && before[0].trim().size() > 1 ? 1 : 2;
  return before.take_front(lines) == after.take_front(lines);
}

/// The fewest lines to drop from each side so that they agree again. Fixes are local, so this is quick.
std::pair<size_t, size_t> nextAgreement(ArrayRef<StringRef> before, ArrayRef<StringRef> after) {
  for (size_t distance = 1;; ++distance)
    for (size_t removed = distance - std::min(distance, after.size()); removed <= std::min(distance, before.size());
         ++removed)
      if (startAlike(before.drop_front(removed), after.drop_front(distance - removed)))
        return {removed, distance - removed};
}

std::vector<Line> compare(ArrayRef<StringRef> before, ArrayRef<StringRef> after) {
  std::vector<Line> lines;
  const auto move = [&](ArrayRef<StringRef> &from, size_t count, char mark) {
    for (; count > 0; --count)
      lines.push_back({mark, from.consume_front()});
  };
  while (!before.empty() || !after.empty())
    if (!before.empty() && !after.empty() && before[0] == after[0]) {
      move(before, 1, ' ');
      after.consume_front();
    } else {
      const auto [removed, added] = nextAgreement(before, after);
      move(before, removed, '-');
      move(after, added, '+');
    }
  return lines;
}

/// Git reads a name with unusual bytes as a C string, and ends any other at a tab.
std::string headerName(const std::string &name) {
  if (none_of(name, [](unsigned char byte) { return byte < ' ' || byte == '"' || byte == '\\' || byte == 0x7F; }))
    return StringRef(name).contains(' ') ? name + "\t" : name;
  std::string quoted = "\"";
  raw_string_ostream(quoted).write_escaped(name) << '"';
  return quoted;
}

} // namespace

std::string unifiedDiff(StringRef name, StringRef before, StringRef after) {
  if (before == after)
    return "";
  const std::vector<Line> lines = compare(linesOf(before), linesOf(after));
  const auto isNearChange = [&](size_t index) {
    const size_t first = index - std::min(index, kContext);
    return any_of(ArrayRef(lines).drop_front(first).take_front(index - first + kContext + 1),
                  [](const Line &line) { return line.mark != ' '; });
  };
  std::string patch =
      "--- " + headerName("a/" + name.ltrim('/').str()) + "\n+++ " + headerName("b/" + name.ltrim('/').str()) + "\n";
  size_t oldLine = 1;
  size_t newLine = 1;
  for (size_t index = 0; index < lines.size(); ++index, ++oldLine, ++newLine) {
    const std::pair start{oldLine, newLine};
    std::string hunk;
    for (; index < lines.size() && isNearChange(index); ++index) {
      const Line &line = lines[index];
      hunk += line.mark + line.text.str() + (line.text.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
      oldLine += line.mark == '+' ? 0 : 1;
      newLine += line.mark == '-' ? 0 : 1;
    }
    if (!hunk.empty())
      patch +=
          formatv("@@ -{0},{1} +{2},{3} @@\n", start.first, oldLine - start.first, start.second, newLine - start.second)
              .str() +
          hunk;
  }
  return patch;
}

} // namespace cudalint
