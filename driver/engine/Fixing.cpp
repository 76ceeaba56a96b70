#include "driver/engine/Fixing.h"

#include "core/Edit.h"
#include "core/Files.h"
#include "driver/engine/Patch.h"

namespace cudalint {
namespace {

using namespace llvm;

/// Each round removes findings and adds none, so this is only a backstop.
constexpr unsigned kMostRounds = 16;

} // namespace

bool Fixer::applyRound(const Report &report, FixFilter accepts) {
  std::vector<Edit> edits;
  std::map<SourcePlace, const Fix *> fixed;
  std::vector<const Finding *> worstFirst;
  for (const Finding &finding : report.findings)
    if (finding.fix && accepts(finding))
      worstFirst.push_back(&finding);
  stable_sort(worstFirst, [](const Finding *a, const Finding *b) { return a->severity > b->severity; });
  for (const Finding *finding : worstFirst) {
    // A fix was checked by itself, so each kernel, buffer and access gets one a round. Several findings may share it.
    const std::array subjects{finding->seenIn.kernelPlace, finding->bufferPlace, lineOnly(finding->frames[0])};
    if (overlap(finding->fix->edits, edits) || any_of(subjects, [&](const SourcePlace &subject) {
          return fixed.contains(subject) && fixed[subject]->edits != finding->fix->edits;
        }))
      continue;
    if (none_of(subjects, [&](const SourcePlace &subject) { return fixed.contains(subject); }))
      append_range(edits, finding->fix->edits);
    for (const SourcePlace &subject : subjects)
      if (subject.line)
        fixed[subject] = &*finding->fix;
    ++applied_;
  }
  std::set<std::string> files;
  for (const Edit &edit : edits)
    files.insert(edit.file);
  for (const std::string &file : files) {
    originals_.try_emplace(file, sources_.file(file).text);
    sources_.replace(file, applyEdits(file, sources_.file(file).text, edits));
  }
  return !files.empty();
}

Expected<Report> Fixer::fix(Report report, FixFilter accepts, Relint relint) {
  for (unsigned round = 0; round < kMostRounds && applyRound(report, accepts); ++round)
    if (Error error = relint().moveInto(report))
      return error;
  return report;
}

std::vector<Problem> Fixer::save() const {
  std::vector<Problem> problems;
  for (const auto &[path, original] : originals_) {
    const auto isUnchanged = [&] {
      return Sources().file(path).text == original ? Error::success()
                                                   : createStringError("it has changed since it was read");
    };
    if (Error error = replaceFile(path, sources_.file(path).text, isUnchanged))
      problems.push_back({path, "the fixes were not saved: " + toString(std::move(error))});
  }
  return problems;
}

void Fixer::writePatch(raw_ostream &out) const {
  for (const auto &[path, original] : originals_)
    out << unifiedDiff(displayPath(path), original, sources_.file(path).text);
}

} // namespace cudalint
