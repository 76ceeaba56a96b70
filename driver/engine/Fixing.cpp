#include "driver/engine/Fixing.h"

#include "core/Files.h"
#include "core/Paths.h"
#include "driver/engine/Patch.h"

namespace cudalint {
namespace {

using namespace llvm;

/// A fix may uncover another finding of its kind. Past this many more, two fixes are taken to undo each other.
constexpr size_t kSpareTries = 4;

std::set<std::string> filesOf(const Fix &fix) {
  std::set<std::string> files;
  for (const Edit &edit : fix.edits)
    files.insert(edit.file);
  return files;
}

} // namespace

Fixer::Subject Fixer::subjectOf(const Finding &finding) {
  return {finding.seenIn.kernelPlace.file, finding.seenIn.kernel, finding.check, finding.buffer};
}

std::vector<const Finding *> Fixer::chooseRound(const Report &report, FixFilter accepts) {
  std::vector<const Finding *> worstFirst;
  std::map<Subject, size_t> counts;
  for (const Finding &finding : report.findings) {
    ++counts[subjectOf(finding)];
    if (finding.fix && accepts(finding))
      worstFirst.push_back(&finding);
  }
  for (const auto &[subject, count] : counts)
    history_.try_emplace(subject, History{.mostTries = count + kSpareTries});
  stable_sort(worstFirst, [](const Finding *a, const Finding *b) { return a->severity > b->severity; });

  std::vector<const Finding *> round;
  EditSet edits;
  std::map<SourcePlace, const Fix *> fixed;
  const Fix *suspect = nullptr;
  for (const Finding *finding : worstFirst) {
    const Fix &fix = *finding->fix;
    const History &history = history_[subjectOf(*finding)];
    // A fix was checked by itself, so each kernel, buffer and access gets one a round. Several findings may share it.
    const bool isOfOneLine = infoOf(finding->check).scope == Scope::Source;
    const std::array places{isOfOneLine ? SourcePlace() : finding->seenIn.kernelPlace, finding->bufferPlace,
                            lineOnly(finding->frames[0])};
    if (!history.harm.empty() || history.tries >= history.mostTries || edits.overlaps(fix.edits) ||
        (history.needsOwnRound && suspect && suspect->edits != fix.edits) ||
        any_of(places,
               [&](const SourcePlace &place) { return fixed.contains(place) && fixed[place]->edits != fix.edits; }))
      continue;
    edits.add(fix.edits);
    for (const SourcePlace &place : places)
      if (place.line)
        fixed[place] = &fix;
    suspect = history.needsOwnRound ? &fix : suspect;
    round.push_back(finding);
  }
  return round;
}

std::map<std::string, std::string> Fixer::apply(ArrayRef<const Finding *> round) {
  std::vector<Edit> edits;
  for (const Finding *finding : round)
    append_range(edits, finding->fix->edits);
  std::map<std::string, std::string> texts;
  for (const Edit &edit : edits)
    texts.try_emplace(edit.file, sources_.file(edit.file).text);
  for (const auto &[file, text] : texts)
    sources_.replace(file, applyEdits(file, text, edits));
  return texts;
}

bool Fixer::blame(ArrayRef<const Finding *> round, const Report &before, const Report &after) {
  bool isWorse = false;
  for (const auto &[unit, health] : before.health) {
    const auto now = after.health.find(unit);
    const std::string harm = now == after.health.end() ? "" : harmBetween(health, now->second);
    if (harm.empty())
      continue;
    isWorse = true;
    auto suspects = to_vector(make_filter_range(round, [&, &health = health](const Finding *finding) {
      return any_of(finding->fix->edits, [&](const Edit &edit) { return health.files.contains(edit.file); });
    }));
    // A launch in one file can change what is found in another.
    if (suspects.empty())
      suspects.assign(round.begin(), round.end());
    const bool isOneFix =
        all_of(suspects, [&](const Finding *each) { return each->fix->edits == suspects[0]->fix->edits; });
    for (const Finding *finding : suspects) {
      History &history = history_[subjectOf(*finding)];
      history.needsOwnRound = true;
      if (isOneFix)
        history.harm = "it was undone, as it caused " + harm + " in " + displayPath(unit);
    }
  }
  return isWorse;
}

Expected<Report> Fixer::fix(Report report, FixFilter accepts, Relint relint) {
  for (std::vector<const Finding *> round; !report.wasInterrupted && !(round = chooseRound(report, accepts)).empty();) {
    const std::map<std::string, std::string> texts = apply(round);
    Expected<Report> next = relint();
    if (!next)
      return next;
    if (blame(round, report, *next)) {
      for (const auto &[file, text] : texts)
        sources_.replace(file, text);
      continue;
    }
    originals_.insert(texts.begin(), texts.end());
    for (const Finding *finding : round) {
      ++history_[subjectOf(*finding)].tries;
      applied_.push_back(*finding);
    }
    report = std::move(*next);
  }
  for (Finding &finding : report.findings)
    if (const std::string &harm = history_[subjectOf(finding)].harm; finding.fix && !harm.empty()) {
      finding.fix.reset();
      finding.whyNoFix = harm;
    }
  return report;
}

Fixer::Files Fixer::filesSavedWith(const std::string &file) const {
  Files group{file};
  for (size_t size = 0; std::exchange(size, group.size()) != group.size();)
    for (const Finding &finding : applied_)
      if (const Files files = filesOf(*finding.fix);
          any_of(files, [&](const std::string &each) { return group.contains(each); }))
        group.insert(files.begin(), files.end());
  return group;
}

Error Fixer::saveAll(const Files &files, std::string &failed) const {
  std::function<Error(Files::const_iterator)> saveFrom = [&](Files::const_iterator file) -> Error {
    // Every copy is whole, and every file has been found unchanged, before the first is renamed.
    return file == files.end() ? Error::success()
                               : replaceFile(failed = *file, sources_.file(*file).text, [&]() -> Error {
                                   if (SourceFile::read(*file).text != originals_.at(*file))
                                     return createStringError("it has changed since it was read");
                                   if (Error error = saveFrom(std::next(file)))
                                     return error;
                                   failed = *file;
                                   return Error::success();
                                 });
  };
  return saveFrom(files.begin());
}

std::vector<Problem> Fixer::save() {
  std::vector<Problem> problems;
  Files done;
  for (const auto &[path, original] : originals_) {
    if (done.contains(path))
      continue;
    const Files group = filesSavedWith(path);
    done.insert(group.begin(), group.end());
    std::string failed;
    if (Error error = saveAll(group, failed)) {
      problems.push_back({failed, "the fixes were not saved: " + toString(std::move(error))});
      for (const std::string &file : group)
        sources_.replace(file, originals_.at(file));
      std::erase_if(applied_, [&](const Finding &finding) { return group.contains(finding.fix->edits[0].file); });
    }
  }
  return problems;
}

std::string Fixer::takePatch() {
  std::string patch;
  for (const auto &[path, original] : originals_) {
    patch += unifiedDiff(displayPath(path), original, sources_.file(path).text);
    sources_.replace(path, original);
  }
  return patch;
}

} // namespace cudalint
