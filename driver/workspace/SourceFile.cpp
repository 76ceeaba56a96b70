#include "driver/workspace/SourceFile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

using namespace llvm;

std::string whyTooLarge(const std::string &path, uint64_t bytes) {
  return bytes > mostBytesOf(path) ? "it is larger than the limit of " + std::to_string(mostBytesOf(path) >> 20) + " MB"
                                   : "";
}

} // namespace

uint64_t mostBytesOf(const std::string &path) { return uint64_t{isNotebook(path) ? 256U : 16U} << 20; }

SourceFile::SourceFile(const std::string &path, StringRef bytes) : problem(whyTooLarge(path, bytes.size())) {
  if (problem.empty() && bytes.contains('\0'))
    problem = "it holds null bytes, so it is binary or UTF-16; save it as UTF-8";
  if (problem.empty()) {
    text = bytes;
    hash = xxh3_64bits(bytes);
  }
}

SourceFile SourceFile::read(const std::string &path) {
  SourceFile file;
  sys::fs::file_status status;
  std::error_code error = sys::fs::status(path, status);
  if (!error)
    file.problem = sys::fs::is_regular_file(status) ? whyTooLarge(path, status.getSize()) : "it is not a regular file";
  if (!error && file.problem.empty()) {
    const auto buffer = MemoryBuffer::getFile(path);
    if (buffer)
      return {path, (*buffer)->getBuffer()};
    error = buffer.getError();
  }
  if ((file.isUnreadable = static_cast<bool>(error)))
    file.problem = error.message();
  return file;
}

/// A line ends with CR LF, LF or CR.
const std::vector<uint64_t> &SourceFile::lineStarts() const {
  if (lineStarts_.empty())
    for (size_t start = 0; start != std::string::npos;) {
      lineStarts_.push_back(start);
      if ((start = StringRef(text).find_first_of("\r\n", start)) != std::string::npos)
        start += StringRef(text).substr(start).starts_with("\r\n") ? 2 : 1;
    }
  return lineStarts_;
}

const CellLine *SourceFile::cellLine(unsigned number) const {
  const auto found = std::ranges::lower_bound(cellLines, number, {}, &CellLine::number);
  return found != cellLines.end() && found->number == number ? &*found : nullptr;
}

bool SourceFile::hasLine(unsigned number) const {
  return cellLines.empty() ? number >= 1 && number <= positionOf(StringRef(text).rtrim("\r\n").size()).first
                           : cellLine(number) != nullptr;
}

uint64_t SourceFile::offsetOf(unsigned line, unsigned column) const {
  const CellLine *own = cellLine(line);
  const size_t index = std::max(line, 1U) - 1;
  return (own                           ? own->offset
          : index < lineStarts().size() ? lineStarts()[index]
                                        : text.size()) +
         std::max(column, 1U) - 1;
}

StringRef SourceFile::line(unsigned number) const {
  if (const CellLine *own = cellLine(number))
    return own->text;
  const StringRef rest = StringRef(text).substr(offsetOf(number, 1));
  return rest.take_front(rest.find_first_of("\r\n"));
}

std::string SourceFile::lines(unsigned first, unsigned last) const {
  std::string joined;
  for (unsigned number = first; number <= last; ++number)
    joined.append(line(number)).push_back('\n');
  return joined;
}

std::pair<unsigned, unsigned> SourceFile::positionOf(uint64_t offset) const {
  const auto next = upper_bound(lineStarts(), offset);
  return {next - lineStarts().begin(), std::min<uint64_t>(offset, text.size()) - next[-1] + 1};
}

std::pair<unsigned, unsigned> SourceFile::shownPositionOf(uint64_t offset) const {
  if (cellLines.empty())
    return positionOf(offset);
  const auto next = std::ranges::upper_bound(cellLines, offset, {}, &CellLine::offset);
  // Only what lies in a line of code reads as the start of that line's string.
  if (next != cellLines.begin())
    if (const auto before =
            expectedToOptional(json::parse('"' + text.substr(next[-1].offset, offset - next[-1].offset) + '"')))
      return {next[-1].number, before->getAsString().value_or("").size() + 1};
  return {};
}

} // namespace cudalint
