#include "frontend/Preamble.h"

#include "core/Files.h"
#include "core/Paths.h"
#include "frontend/Checksums.h"
#include "frontend/RawTokens.h"
#include "frontend/Records.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {

using namespace llvm;

CUDALINT_RECORD(MissingInclude, a, b)
CUDALINT_RECORD(ParseSigns, a, b, c, d, e, f, g, h)
CUDALINT_RECORD(Preamble, a, b, c, d, e, f)

/// Whether it is a directive or a declaration of a namespace's name, but gives no macro a value.
static bool fitsPreamble(ArrayRef<RawToken> line) {
  if (line.size() < 2)
    return false;
  if (line[0].startsDirective())
    return line[1].text == "define"
               ? line.size() == 3
               : is_contained({"include", "pragma", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif"},
                              line[1].text);
  return (line[0].text == "namespace" || line[1].text == "namespace") && line.back().text == ";" &&
         all_of(line.drop_back(),
                [](const RawToken &each) { return each.isWord || each.text == "=" || each.text == "::"; });
}

StringRef preambleOf(StringRef text) {
  constexpr size_t kLongest = 16 << 10;
  const std::string start = text.take_front(kLongest).str();
  const std::vector<RawToken> tokens = rawTokensOf(start);
  size_t size = 0;
  int depth = 0;
  bool hasNewInclude = false;
  for (ArrayRef<RawToken> rest = tokens; !rest.empty();) {
    const ArrayRef<RawToken> line =
        rest.take_front(rest.drop_front().take_until([](const RawToken &each) { return each.startsLine; }).size() + 1);
    rest = rest.drop_front(line.size());
    // The last line may have been cut.
    if (rest.empty() || !fitsPreamble(line))
      break;
    const StringRef directive = line[0].startsDirective() ? line[1].text : "";
    depth += directive.starts_with("if") ? 1 : directive == "endif" ? -1 : 0;
    hasNewInclude |= directive == "include";
    if (depth == 0 && std::exchange(hasNewInclude, false))
      size = line.back().text.end() - start.data();
  }
  return text.take_front(size);
}

struct PreambleEntry::Stored {
  State state = State::Unknown;
  DependencyStates dependencies;
  std::optional<Preamble> preamble;

  friend auto fieldsOf(Stored &each) { return std::tie(each.state, each.dependencies, each.preamble); }
};

PreambleEntry::PreambleEntry(const std::string &cache, StringRef key,
                             const std::map<std::string, std::string> &overlays)
    : stem_(cacheEntry(cache, key)), overlays_(overlays) {
  const std::string bytes = expectedToOptional(readWholeFile(stem_ + ".preamble")).value_or("");
  Stored stored = expectedToOptional(deserialize<Stored>(bytes)).value_or(Stored());
  if (any_of(stored.dependencies, [](const auto &each) { return each.first.state() != each.second; }))
    return;
  if (isOverlaid(stored.dependencies)) {
    state_ = State::Unusable;
    return;
  }
  dependencies_ = std::move(stored.dependencies);
  state_ = stored.preamble && stored.preamble->path != pathFor(hashOfFile(stored.preamble->path)) ? State::Seen
                                                                                                  : stored.state;
  if (state_ == State::Made)
    preamble_ = std::move(stored.preamble);
}

bool PreambleEntry::isOverlaid(const DependencyStates &dependencies) const {
  return any_of(make_first_range(overlays_), [&](const std::string &file) {
    return any_of(dependencies, [&](const auto &each) {
      return each.first.path == file || (each.first.kind == Dependency::Kind::Target && each.second.empty() &&
                                         realPathOf(each.first.path) == file);
    });
  });
}

void PreambleEntry::write(State state, const ParseRecord &record) {
  Stored stored{state, {}, preamble_};
  // A state from before the parse is kept, so that a file which was saved meanwhile makes the entry stale.
  for (const Dependency &each : dependenciesOf(record))
    stored.dependencies[each] = dependencies_.contains(each) ? dependencies_.at(each) : each.state();
  // A cache that cannot be written only makes the next run slower.
  if (!isOverlaid(stored.dependencies))
    consumeError(writeWholeFile(stem_ + ".preamble", serialize(stored)));
}

void PreambleEntry::noteParsed(ParseRecord record, const std::string &file) {
  record.userFiles.erase(file);
  record.lookups.erase(file);
  if (state_ == State::Unknown)
    write(State::Seen, record);
}

void PreambleEntry::store(Preamble preamble, StringRef bytes) {
  preamble.path = pathFor(utohexstr(xxh3_64bits(bytes)));
  state_ = bytes.empty() || errorToBool(writeWholeFile(preamble.path, bytes)) ? State::Unusable : State::Made;
  if (state_ == State::Made)
    preamble_ = preamble;
  write(state_, preamble.record);
}

} // namespace cudalint
