#include "driver/report/Baseline.h"

#include "driver/workspace/JsonFile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr int kBaselineVersion = 1;
constexpr StringLiteral kVersionKey = "cudalint_baseline";

unsigned waysOf(const Finding &finding) { return finding.conflict ? finding.conflict->cost.ways : 0; }

} // namespace

Baseline::Baseline(ArrayRef<Finding> findings, Sources &sources) {
  for (const Finding &finding : findings)
    entries_.emplace(identityOf(finding, sources), waysOf(finding));
}

Expected<Baseline> Baseline::load(const std::string &path) {
  Expected<json::Object> file = readJsonObject(path);
  if (!file)
    return file.takeError();
  const std::optional<int64_t> version = file->getInteger(kVersionKey);
  const json::Array *findings = file->getArray("findings");
  if (version > kBaselineVersion)
    return createStringError(
        formatv("'{0}' is a baseline of version {1}, which needs a newer cudalint", path, *version));
  if (version != kBaselineVersion || !findings)
    return createStringError("'" + path + "' is not a baseline; make one with --write-baseline");

  Baseline baseline;
  for (const auto &[index, value] : enumerate(*findings)) {
    Identity identity;
    unsigned ways = 0;
    json::Path::Root root("finding");
    if (json::ObjectMapper entry(value, root);
        !entry || !entry.map("file", identity.file) || !entry.map("check", identity.check) ||
        !entry.map("kernel", identity.kernel) || !entry.map("code", identity.code) || !entry.mapOptional("ways", ways))
      return createStringError(formatv("'{0}', entry {1}: {2}", path, index + 1, toString(root.getError())));
    identity.code = withoutSpaces(identity.code);
    baseline.entries_.emplace(std::move(identity), ways);
  }
  return baseline;
}

void Baseline::write(raw_ostream &out) const {
  // One sorted line for each finding keeps diffs and merges small.
  out << "{\n  \"" << kVersionKey << "\": " << kBaselineVersion << ",\n  \"findings\": [";
  ListSeparator comma(",");
  for (const auto &[identity, ways] : entries_) {
    json::OStream line(out << comma << "\n    ");
    line.object([&] {
      line.attribute("file", identity.file);
      line.attribute("check", identity.check);
      line.attribute("kernel", identity.kernel);
      line.attribute("code", identity.code);
      if (ways)
        line.attribute("ways", ways);
    });
  }
  out << "\n  ]\n}\n";
}

std::vector<bool> Baseline::knows(ArrayRef<Finding> findings, Sources &sources) const {
  auto unused = entries_;
  std::vector<bool> known;
  for (const Finding &finding : findings) {
    const Identity identity = identityOf(finding, sources);
    const auto entry = unused.lower_bound({identity, waysOf(finding)});
    known.push_back(entry != unused.end() && entry->first == identity);
    if (known.back())
      unused.erase(entry);
  }
  return known;
}

} // namespace cudalint
