#include "driver/workspace/IgnoreRules.h"

#include "core/Paths.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using namespace llvm;

bool matches(ArrayRef<std::optional<GlobPattern>> parts, StringRef path) {
  if (parts.empty() || path.empty())
    return parts.empty() && path.empty();
  const auto [first, rest] = path.split('/');
  if (const std::optional<GlobPattern> &part = parts[0])
    return part->match(first) && matches(parts.drop_front(), rest);
  return parts.size() == 1 || matches(parts.drop_front(), path) || matches(parts, rest);
}

} // namespace

void IgnoreRules::add(StringRef folder, StringRef lines) {
  lines.consume_front("\xEF\xBB\xBF");
  for (StringRef line : split(lines, '\n')) {
    line = line.rtrim();
    if (line.empty() || line.starts_with("#"))
      continue;
    Rule &rule = rules_.emplace_back();
    rule.folder = folder.rtrim('/').str();
    rule.isNegated = line.consume_front("!");
    rule.needsFolder = line.consume_back("/");
    rule.text = line.contains('/') ? line.ltrim('/').str() : "**/" + line.str();
    for (const StringRef part : split(rule.text, '/'))
      if (part == "**") {
        rule.parts.emplace_back();
      } else if (std::optional<GlobPattern> pattern = expectedToOptional(GlobPattern::create(part))) {
        rule.parts.push_back(std::move(pattern));
      } else {
        rules_.pop_back(); // Git too lets a malformed pattern match nothing.
        break;
      }
  }
}

bool IgnoreRules::ignores(StringRef path, bool isFolder) const {
  for (const Rule &rule : reverse(rules_))
    if ((isFolder || !rule.needsFolder) && isWithin(path, rule.folder) &&
        matches(rule.parts, path.substr(rule.folder.size() + 1)))
      return !rule.isNegated;
  return false;
}

} // namespace cudalint
