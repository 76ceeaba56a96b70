#include "validation/run/Recording.h"

#include "core/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace cudalint {
namespace {

using namespace llvm;

struct Words {
  StringRef rest;

  std::string next() {
    const StringRef word = rest.split(' ').first;
    rest = rest.split(' ').second;
    return word == observer::kNoWord ? "" : word.str();
  }
  uint64_t number() {
    uint64_t value = 0;
    return to_integer(next(), value, 10) ? value : 0;
  }
  observer::Shape shape() {
    observer::Shape shape{next()};
    for (uint32_t &size : concat<uint32_t>(shape.grid, shape.block))
      size = number();
    shape.sharedBytes = number();
    return shape;
  }
  observer::Parameters parameters() {
    const std::string word = next();
    observer::Parameters all;
    for (const StringRef digits : drop_begin(split(word, ':'), word.empty() ? 0 : 1))
      all.push_back(fromHex(digits));
    return word.empty() ? observer::Parameters() : all;
  }
};

} // namespace

void Recording::addLog(StringRef text, const std::string &folder) {
  usedCuda = true;
  for (const StringRef line : split(text.take_front(text.rfind('\n') + 1), '\n')) {
    Words words{line};
    const std::string kind = words.next();
    if (kind == "problem")
      problem = words.rest;
    if (kind == "problem" || kind.empty())
      continue;
    const observer::Shape shape = words.shape();
    LaunchGroup others;
    LaunchGroup &group = shape.symbol.empty() ? others : groups.try_emplace(shape, LaunchGroup{shape}).first->second;
    if (kind == "ran") {
      const uint64_t count = words.number();
      group.callsInGraphs += words.number();
      const double time = static_cast<double>(words.number()) / 1e3;
      group.calls += count;
      group.microseconds += time;
      calls += count;
      microseconds += time;
    } else if (kind == "arguments") {
      group.arguments.push_back(words.parameters());
    } else if (kind == "cluster") {
      group.cluster.emplace();
      for (uint32_t *size : {&group.cluster->x, &group.cluster->y, &group.cluster->z})
        *size = words.number();
    } else if (kind == "refusal") {
      group.refusal = words.rest;
    } else if (!group.snapshot) {
      group.snapshot = Snapshot{words.parameters(), folder + "/" + words.next()};
      while (!words.rest.empty())
        group.snapshot->regions.push_back({words.number(), words.number(), words.next()});
    }
  }
}

Recording Recording::read(const std::string &folder) {
  std::set<std::string> files;
  std::error_code error;
  for (sys::fs::directory_iterator entry(folder, error), end; entry != end && !error; entry.increment(error))
    files.insert(entry->path());
  Recording recording;
  for (const std::string &file : files) {
    const auto text = [&] { return expectedToOptional(readWholeFile(file)).value_or(""); };
    if (file.ends_with(observer::kLogEnding))
      recording.addLog(text(), folder);
    if (file.ends_with(observer::kCubinEnding))
      recording.cubins.push_back(file);
    if (const std::string maps = file.ends_with(observer::kMapsEnding) ? text() : ""; !maps.empty())
      for (const StringRef line : split(maps, '\n'))
        recording.mappedFiles.insert(line.substr(line.find('/')).str());
  }
  return recording;
}

std::vector<std::string> Recording::symbols() const {
  std::vector<std::string> all;
  for (const observer::Shape &shape : make_first_range(groups))
    if (all.empty() || all.back() != shape.symbol)
      all.push_back(shape.symbol);
  return all;
}

LaunchGroups Recording::groupsOf(const std::set<std::string> &symbols) const {
  LaunchGroups found;
  for (const auto &[shape, group] : groups)
    if (symbols.contains(shape.symbol))
      found.push_back(&group);
  stable_sort(found, [](const LaunchGroup *a, const LaunchGroup *b) { return a->microseconds > b->microseconds; });
  return found;
}

double microsecondsOf(const LaunchGroups &groups) {
  return sum_of(map_range(groups, [](const LaunchGroup *group) { return group->microseconds; }), 0.0);
}

uint64_t callsOf(const LaunchGroups &groups) {
  return sum_of(map_range(groups, [](const LaunchGroup *group) { return group->calls; }), uint64_t{0});
}

} // namespace cudalint
