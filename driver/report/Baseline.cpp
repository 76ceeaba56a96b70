#include "driver/report/Baseline.h"

#include "driver/workspace/JsonFile.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr int kBaselineVersion = 1;
constexpr StringLiteral kVersionKey = "cudalint_baseline";

unsigned waysOf(const Finding &finding) { return finding.conflict ? finding.conflict->cost.ways : 0; }

} // namespace

Baseline::Subject Baseline::subjectOf(const Finding &finding, Sources &sources) {
  Subject subject{identityAt(finding.place, finding.check, sources), validUtf8(finding.buffer)};
  subject.identity.kernel = validUtf8(finding.seenIn.kernel);
  return subject;
}

Baseline::Baseline(ArrayRef<Finding> findings, Sources &sources) {
  for (const Finding &finding : findings)
    entries_.emplace(subjectOf(finding, sources), waysOf(finding));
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
    Subject subject;
    Identity &identity = subject.identity;
    unsigned ways = 0;
    json::Path::Root root("finding");
    if (json::ObjectMapper entry(value, root);
        !entry || !entry.map("file", identity.file) || !entry.map("check", identity.check) ||
        !entry.map("kernel", identity.kernel) || !entry.map("code", identity.code) ||
        !entry.map("buffer", subject.buffer) || !entry.mapOptional("ways", ways))
      return createStringError(formatv("'{0}', entry {1}: {2}", path, index + 1, toString(root.getError())));
    identity.code = withoutSpaces(identity.code);
    baseline.entries_.emplace(std::move(subject), ways);
  }
  return baseline;
}

void Baseline::write(raw_ostream &out) const {
  // One sorted line for each finding keeps diffs and merges small.
  out << "{\n  \"" << kVersionKey << "\": " << kBaselineVersion << ",\n  \"findings\": [";
  ListSeparator comma(",");
  for (const auto &[subject, ways] : entries_) {
    const Identity &identity = subject.identity;
    json::OStream line(out << comma << "\n    ");
    line.object([&] {
      line.attribute("file", identity.file);
      line.attribute("check", identity.check);
      line.attribute("kernel", identity.kernel);
      if (subject.buffer)
        line.attribute("buffer", *subject.buffer);
      line.attribute("code", identity.code);
      if (ways)
        line.attribute("ways", ways);
    });
  }
  out << "\n  ]\n}\n";
}

std::vector<bool> Baseline::knows(ArrayRef<Finding> findings, Sources &sources) const {
  auto unused = entries_;
  const auto take = [&](const Subject &subject, unsigned ways) {
    const auto entry = unused.lower_bound({subject, ways});
    const bool isFound = entry != unused.end() && entry->first == subject;
    if (isFound)
      unused.erase(entry);
    return isFound;
  };
  // The worst choose first, so that a line's entry has room for all that follow.
  auto order = to_vector(seq(findings.size()));
  stable_sort(order, [&](size_t a, size_t b) { return waysOf(findings[a]) > waysOf(findings[b]); });
  std::vector<bool> known(findings.size());
  std::set<std::pair<SourcePlace, CheckId>> knownLines;
  for (const size_t index : order) {
    const Finding &finding = findings[index];
    const std::pair line(lineOnly(finding.frames[0]), finding.check);
    if (!knownLines.contains(line) && take({identityAt(line.first, line.second, sources)}, waysOf(finding)))
      knownLines.insert(line);
    known[index] = knownLines.contains(line) || take(subjectOf(finding, sources), waysOf(finding));
  }
  return known;
}

} // namespace cudalint
