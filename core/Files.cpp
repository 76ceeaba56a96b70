#include "core/Files.h"

#include "core/Paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <unistd.h>

namespace cudalint {
namespace {

using namespace llvm;

/// With `isDurable`, it waits until the text is on the disk.
Error writeAll(int descriptor, StringRef text, bool isDurable) {
  raw_fd_ostream out(descriptor, /*shouldClose=*/false);
  out << text;
  out.flush();
  const std::error_code error = out.has_error()                       ? out.error()
                                : isDurable && fsync(descriptor) != 0 ? errnoAsErrorCode()
                                                                      : std::error_code();
  out.clear_error();
  return errorCodeToError(error);
}

/// Renaming would part the file from its other hard links, so such a file is overwritten, once a whole copy is safe.
Error overwriteInPlace(const std::string &path, StringRef text) {
  int descriptor = -1;
  if (const std::error_code error = sys::fs::openFileForWrite(path, descriptor, sys::fs::CD_OpenExisting))
    return errorCodeToError(error);
  Error error = writeAll(descriptor, text, /*isDurable=*/true);
  error = error ? std::move(error) : errorCodeToError(sys::fs::resize_file(descriptor, text.size()));
  close(descriptor);
  return error;
}

} // namespace

Expected<std::string> readWholeFile(const std::string &path) {
  const auto buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    return createStringError("cannot read '" + path + "': " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

Error replaceFile(const std::string &path, StringRef text, function_ref<Error()> mayReplace) {
  const std::string real = realPathOf(path);
  sys::fs::file_status old;
  const bool exists = !sys::fs::status(real, old);
  if (exists && (!(old.permissions() & sys::fs::all_write) || !sys::fs::can_write(real)))
    return createStringError("it is read-only");
  Expected<sys::fs::TempFile> copy = sys::fs::TempFile::create(sys::path::parent_path(real) + "/.cudalint-%%%%%%%%");
  if (!copy)
    return copy.takeError();
  Error error = writeAll(copy->FD, text, /*isDurable=*/exists);
  if (!error && exists) {
    // Only a privileged user can give a file away, and anyone else already owns what they may replace.
    std::ignore = sys::fs::changeFileOwnership(copy->FD, old.getUser(), old.getGroup());
    error = errorCodeToError(sys::fs::setPermissions(copy->FD, old.permissions()));
  }
  if (!error && mayReplace)
    error = mayReplace();
  if (error)
    return joinErrors(std::move(error), copy->discard());
  if (!exists || old.getLinkCount() == 1)
    return copy->keep(real);
  if (Error failure = overwriteInPlace(real, text)) {
    const std::string kept = copy->TmpName;
    return joinErrors(createStringError(toString(std::move(failure)) + "; the new text is in " + kept), copy->keep());
  }
  return copy->discard();
}

Error writeWholeFile(const std::string &path, StringRef text) {
  const std::error_code noFolder = sys::fs::create_directories(sys::path::parent_path(path));
  Error error = noFolder ? errorCodeToError(noFolder) : replaceFile(path, text);
  return error ? createFileError(path, std::move(error)) : Error::success();
}

bool isFolder(vfs::FileSystem &files, const Twine &path) {
  const ErrorOr<vfs::Status> status = files.status(path);
  return status && status->isDirectory();
}

bool isRegularFile(vfs::FileSystem &files, const Twine &path) {
  const ErrorOr<vfs::Status> status = files.status(path);
  return status && status->isRegularFile();
}

} // namespace cudalint
