#include "driver/report/Suppressions.h"

#include "driver/report/Identity.h"
#include "driver/workspace/Choices.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/GlobPattern.h>

namespace cudalint {
namespace {

using namespace llvm;

/// A name this near to a check's is a slip, and not another tool's check.
constexpr unsigned kMostTypos = 2;

struct Comment {
  SourcePlace place;
  std::vector<std::string> patterns;
  unsigned firstLine = 0, lastLine = 0;
  CheckSet usedFor;

  bool covers(unsigned line, CheckId check) const {
    return firstLine <= line && line <= lastLine && any_of(patterns, [&](const std::string &pattern) {
             const std::optional<GlobPattern> glob = expectedToOptional(GlobPattern::create(pattern));
             return glob && glob->match(nameOf(check));
           });
  }
};

/// `rest` follows the keyword. Without a list, a comment is about every check.
std::vector<std::string> patternsIn(StringRef rest) {
  rest = rest.take_front(rest.find_first_of("\r\n"));
  if (!rest.consume_front("(") || !rest.contains(')'))
    return {"*"};
  SmallVector<StringRef> names;
  SplitString(rest.split(')').first, names, ", \t");
  return {names.begin(), names.end()};
}

std::vector<Comment> commentsIn(const std::string &path, const SourceFile &file, std::vector<Problem> &problems) {
  const auto complain = [&](const Comment &comment, const char *has, const char *lacks) {
    // One that names no check of ours is there for another tool, which can complain for itself.
    if (any_of(comment.patterns, [](const std::string &name) { return findCheck(name); }))
      problems.push_back(
          {path, formatv("{0}: this {1} has no {2} with the same checks", lineName(comment.place, path), has, lacks)});
  };
  std::vector<Comment> comments;
  std::vector<Comment> open;
  const StringRef text = file.text;
  for (size_t at = text.find("NOLINT"); at != StringRef::npos; at = text.find("NOLINT", at + 1)) {
    const StringRef word = text.substr(at).take_while(isAlnum);
    const auto [line, column] = file.shownPositionOf(at);
    if (!line)
      continue;
    Comment comment{{path, line, column}, patternsIn(text.substr(at + word.size())), line, line};
    if (word == "NOLINT" || word == "NOLINTNEXTLINE") {
      comment.firstLine = comment.lastLine = word == "NOLINT" ? line : line + 1;
      comments.push_back(comment);
    } else if (word == "NOLINTBEGIN") {
      open.push_back(comment);
    } else if (word == "NOLINTEND") {
      const auto begin = find_if(reverse(open), [&](const Comment &each) { return each.patterns == comment.patterns; });
      if (begin == open.rend()) {
        complain(comment, "NOLINTEND", "NOLINTBEGIN");
        continue;
      }
      comments.emplace_back(*begin).lastLine = line;
      open.erase(std::next(begin).base());
    }
  }
  for (const Comment &comment : open)
    complain(comment, "NOLINTBEGIN", "NOLINTEND");
  return comments;
}

/// Whether the check passed over part of a kernel that might have had a finding there.
bool isInDoubt(const Comment &comment, CheckId check, const Report &report, Sources &sources) {
  const WrittenKernel *around = kernelAround({comment.place.file, comment.firstLine}, sources);
  return any_of(report.kernels, [&](const KernelEntry &kernel) {
    return !kernel.hasChecked(check) &&
           (!around || (kernel.place.file == comment.place.file && kernel.place.line == around->line));
  });
}

void reportUnused(const Comment &comment, const CheckSet &enabled, Report &report, Sources &sources) {
  for (const std::string &name : comment.patterns) {
    Finding finding{.check = CheckId::UnusedNolint, .place = comment.place, .frames = {comment.place}};
    const CheckInfo *check = findCheck(name);
    if (!check && nearestCheck(name).edit_distance(name) <= kMostTypos && !StringRef(name).contains('*')) {
      finding.message = "'" + name + "' is not a check, so this comment suppresses nothing";
      finding.advice = "write '" + nearestCheck(name).str() + "'";
    } else if (check && enabled.contains(check->id) && !comment.usedFor.contains(check->id) &&
               !isInDoubt(comment, check->id, report, sources)) {
      finding.message = "this comment suppresses no '" + name + "' finding";
      finding.advice = "remove '" + name + "' from it";
    } else {
      continue;
    }
    if (const WrittenKernel *kernel = kernelAround(comment.place, sources))
      finding.seenIn.kernel = finding.seenIn.instantiation = kernel->name;
    finding.seenIn.kernelPlace = comment.place;
    report.findings.push_back(std::move(finding));
  }
}

} // namespace

void applySuppressions(Report &report, Sources &sources, bool reportsUnused) {
  std::map<std::string, std::vector<Comment>> comments;
  const auto commentsOf = [&](const std::string &file) -> std::vector<Comment> & {
    if (!comments.contains(file))
      comments[file] = commentsIn(file, sources.file(file), report.problems);
    return comments[file];
  };
  report.hidden.byComments = std::erase_if(report.findings, [&](const Finding &finding) {
    bool isCovered = false;
    for (const SourcePlace &frame : finding.frames)
      for (Comment &comment : commentsOf(frame.file))
        if (comment.covers(frame.line, finding.check)) {
          comment.usedFor.insert(finding.check);
          isCovered = true;
        }
    return isCovered;
  });
  if (reportsUnused)
    for (const auto &[file, enabled] : report.checksByFile)
      for (const Comment &comment : commentsOf(file))
        reportUnused(comment, enabled, report, sources);
  keepWorstOfEachPlace(report.findings);
}

} // namespace cudalint
