#include "driver/engine/Fixing.h"

#include "core/Edit.h"
#include "driver/engine/Patch.h"

#include <llvm/Support/FileSystem.h>

#include <unistd.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Each round removes findings and adds none, so this is only a backstop.
constexpr unsigned kMostRounds = 16;

Error writeAll(int descriptor, StringRef text) {
  raw_fd_ostream out(descriptor, /*shouldClose=*/false);
  out << text;
  out.flush();
  const std::error_code error = out.has_error()          ? out.error()
                                : fsync(descriptor) != 0 ? errnoAsErrorCode()
                                                         : std::error_code();
  out.clear_error();
  return errorCodeToError(error);
}

/// Renaming would part the file from its other hard links, so such a file is overwritten, once a whole copy is safe.
Error overwriteInPlace(const std::string &path, StringRef text) {
  int descriptor = -1;
  if (const std::error_code error = sys::fs::openFileForWrite(path, descriptor, sys::fs::CD_OpenExisting))
    return errorCodeToError(error);
  Error error = writeAll(descriptor, text);
  error = error ? std::move(error) : errorCodeToError(sys::fs::resize_file(descriptor, text.size()));
  close(descriptor);
  return error;
}

/// `path` is a real path, so symbolic links to it stay as they are.
Error replaceFile(const std::string &path, StringRef original, StringRef text) {
  sys::fs::file_status status;
  if (const std::error_code error = sys::fs::status(path, status))
    return errorCodeToError(error);
  if (!(status.permissions() & sys::fs::all_write) || !sys::fs::can_write(path))
    return createStringError("it is read-only");
  Expected<sys::fs::TempFile> copy = sys::fs::TempFile::create(path + ".cudalint-%%%%%%");
  if (!copy)
    return copy.takeError();
  // Only a privileged user can give a file away, and anyone else already owns what they may replace.
  std::ignore = sys::fs::changeFileOwnership(copy->FD, status.getUser(), status.getGroup());
  Error error =
      joinErrors(writeAll(copy->FD, text), errorCodeToError(sys::fs::setPermissions(copy->FD, status.permissions())));
  if (!error && Sources().file(path).text != original)
    error = createStringError("it has changed since it was read");
  if (error)
    return joinErrors(std::move(error), copy->discard());
  if (status.getLinkCount() == 1)
    return copy->keep(path);
  if (Error failure = overwriteInPlace(path, text)) {
    const std::string kept = copy->TmpName;
    return joinErrors(createStringError(toString(std::move(failure)) + "; the fixed text is in " + kept), copy->keep());
  }
  return copy->discard();
}

} // namespace

bool Fixer::applyRound(const Report &report, FixFilter accepts) {
  std::vector<Edit> edits;
  std::map<SourcePlace, const Fix *> fixedKernels;
  std::vector<const Finding *> worstFirst;
  for (const Finding &finding : report.findings)
    if (finding.fix && accepts(finding))
      worstFirst.push_back(&finding);
  stable_sort(worstFirst, [](const Finding *a, const Finding *b) { return a->severity > b->severity; });
  for (const Finding *finding : worstFirst) {
    // A fix was checked by itself, so each kernel gets one a round. Several findings may share it.
    if (overlap(finding->fix->edits, edits))
      continue;
    const auto [first, isNew] = fixedKernels.try_emplace(finding->seenIn.kernelPlace, &*finding->fix);
    if (isNew)
      append_range(edits, finding->fix->edits);
    applied_ += first->second->edits == finding->fix->edits ? 1 : 0;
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
  for (const auto &[path, original] : originals_)
    if (Error error = replaceFile(path, original, sources_.file(path).text))
      problems.push_back({path, "the fixes were not saved: " + toString(std::move(error))});
  return problems;
}

void Fixer::writePatch(raw_ostream &out) const {
  for (const auto &[path, original] : originals_)
    out << unifiedDiff(displayPath(path), original, sources_.file(path).text);
}

} // namespace cudalint
