#include "core/Files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace cudalint {

using namespace llvm;

Expected<std::string> readWholeFile(const std::string &path) {
  const auto buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    return createStringError("cannot read '" + path + "': " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

Error writeWholeFile(const std::string &path, StringRef text) {
  if (const std::error_code error = sys::fs::create_directories(sys::path::parent_path(path)))
    return createFileError(path, error);
  return writeToOutput(path, [&](raw_ostream &out) {
    out << text;
    return Error::success();
  });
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
