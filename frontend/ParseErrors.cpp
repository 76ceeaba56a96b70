#include "frontend/ParseErrors.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr size_t kMostNamedHeaders = 3;
constexpr size_t kShortestTellingWord = 3;

/// How much of the header's name is in the missing name and its namespace, as `nccl.h` is in `ncclComm_t`.
size_t likenessOf(StringRef header, const ParseError &error) {
  const std::string names = (error.missingName + " " + StringRef(error.message).split("namespace '").second).str();
  SmallVector<StringRef> words;
  SplitString(header.drop_back(sys::path::extension(header).size()), words, "/_-.");
  size_t likeness = 0;
  for (const StringRef word : words)
    if (word.size() >= kShortestTellingWord && !word.equals_insensitive("cuda") &&
        StringRef(names).contains_insensitive(word))
      likeness += word.size();
  return likeness;
}

} // namespace

std::vector<std::string> headersToBlame(const ParseError &error, ArrayRef<MissingInclude> missed) {
  // A class that has parsed has all of its members.
  const StringRef message = error.message;
  if (error.missingName.empty() || message.contains("' in '"))
    return {};
  const auto rank = [&](const MissingInclude &each) {
    return std::pair(likenessOf(each.name, error), each.includer == error.place.file);
  };
  const MissingInclude *best =
      max_element(missed, [&](const MissingInclude &a, const MissingInclude &b) { return rank(a) < rank(b); });
  std::vector<std::string> headers;
  // A reserved name is the compiler's, unless it says whose it is.
  if (missed.empty() || (error.missingName.starts_with("__") && !likenessOf(best->name, error)))
    return headers;
  for (const MissingInclude &each : missed)
    if (rank(each) == rank(*best) && !is_contained(headers, each.name))
      headers.push_back(each.name);
  return headers;
}

std::string describeError(const ParseError &error, const std::string &fromFile) {
  const std::string text = error.message + (error.place.line ? " at " + lineName(error.place, fromFile) : "");
  const std::vector<std::string> &headers = error.suspectedHeaders;
  const bool mayBeMacro = !error.missingName.empty() && StringRef(error.missingName).upper() == error.missingName &&
                          !StringRef(error.message).contains(" named '") &&
                          (headers.empty() || !likenessOf(headers[0], error));
  const std::string define = "pass -D" + error.missingName + "=VALUE if the build defines it";
  if (headers.empty())
    return mayBeMacro ? text + "; " + define : text;
  const ArrayRef<std::string> named = ArrayRef(headers).take_front(kMostNamedHeaders);
  return text + "; '" + join(named, "', '") + "'" +
         (headers.size() > named.size() ? " and " + std::to_string(headers.size() - named.size()) + " more" : "") +
         (headers.size() == 1 ? " was not found, so pass its folder" : " were not found, so pass their folders") +
         " with -I" + (mayBeMacro ? ", or " + define : "");
}

} // namespace cudalint
