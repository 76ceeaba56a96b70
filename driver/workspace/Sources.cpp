#include "driver/workspace/Sources.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

using namespace llvm;

SourceFile read(const std::string &path) {
  sys::fs::file_status status;
  if (const std::error_code error = sys::fs::status(path, status))
    return {.problem = error.message(), .isUnreadable = true};
  if (!sys::fs::is_regular_file(status))
    return {.problem = "it is not a regular file"};
  if (status.getSize() > kMaxFileBytes)
    return {.problem = "it is larger than the limit of " + std::to_string(kMaxFileBytes >> 20) + " MB"};
  const auto buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    return {.problem = buffer.getError().message(), .isUnreadable = true};
  const StringRef text = (*buffer)->getBuffer();
  if (text.contains('\0'))
    return {.problem = "it holds null bytes, so it is binary or UTF-16; save it as UTF-8"};
  return {text.str(), "", xxh3_64bits(text)};
}

/// The text after the first line's end, which is CR LF, LF or CR.
StringRef afterFirstLine(StringRef text) {
  text = text.substr(text.find_first_of("\r\n"));
  return text.substr(text.starts_with("\r\n") ? 2 : 1);
}

} // namespace

StringRef SourceFile::line(unsigned number) const {
  StringRef rest = text;
  for (; number > 1 && !rest.empty(); --number)
    rest = afterFirstLine(rest);
  return rest.take_front(rest.find_first_of("\r\n"));
}

std::pair<unsigned, unsigned> SourceFile::positionOf(uint64_t offset) const {
  unsigned line = 1;
  StringRef rest = StringRef(text).take_front(offset);
  for (; rest.find_first_of("\r\n") != StringRef::npos; rest = afterFirstLine(rest))
    ++line;
  return {line, rest.size() + 1};
}

const SourceFile &Sources::file(const std::string &path) {
  const auto [entry, isNew] = files_.try_emplace(path);
  if (isNew)
    entry->second = read(path);
  return entry->second;
}

const SourceScan &Sources::scan(const std::string &path) {
  const auto [entry, isNew] = scans_.try_emplace(path);
  if (isNew)
    entry->second = scanSource(file(path).text);
  return entry->second;
}

void Sources::replace(const std::string &path, std::string text) {
  files_[path] = {text, "", xxh3_64bits(text)};
  scans_.erase(path);
  fileSystem_.reset();
  replaced_[path] = std::move(text);
}

vfs::FileSystem &Sources::fileSystem() {
  if (!fileSystem_) {
    const auto memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    for (const auto &[path, text] : replaced_)
      memory->addFile(path, 0, MemoryBuffer::getMemBuffer(text, path));
    fileSystem_ = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(vfs::getRealFileSystem());
    fileSystem_->pushOverlay(memory);
  }
  return *fileSystem_;
}

} // namespace cudalint
