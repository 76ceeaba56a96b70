#include "checks/Wording.h"

namespace cudalint {
namespace {

/// The one that the access starts with, or else all that its call is given.
std::set<std::string> partsAt(const KernelSource &source, const InlinedPlace &where) {
  std::set<std::string> names;
  for (const SourcePlace &frame : where.frames) {
    for (auto next = source.carvedNames.lower_bound(frame);
         next != source.carvedNames.end() && next->first.onSameLine(frame); ++next) {
      if (next->first == frame)
        return {next->second};
      names.insert(next->second);
    }
    if (!names.empty())
      break;
  }
  return names;
}

} // namespace

std::string bufferName(const KernelFacts &kernel, const SharedAccess &access, const SharedAccess *other) {
  const SharedDeclaration &buffer = kernel.bufferOf(access).declaration;
  if (!buffer.isDynamic)
    return buffer.name;
  std::set<std::string> names = partsAt(*kernel.source, access.where);
  if (const auto theirs = other ? partsAt(*kernel.source, other->where) : names; names.size() > 1)
    std::erase_if(names, [&](const std::string &name) { return !theirs.contains(name); });
  else if (names.empty())
    names = theirs;
  return names.size() == 1 ? *names.begin() : buffer.name;
}

const char *verbOf(AccessKind kind) {
  return kind == AccessKind::Read ? "reads" : kind == AccessKind::Write ? "writes" : "updates";
}

const char *participleOf(AccessKind kind) {
  return kind == AccessKind::Read ? "reading" : kind == AccessKind::Write ? "writing" : "updating";
}

std::string threadName(Dim3 block, unsigned thread, WhichBlock which) {
  const unsigned x = thread % block.x;
  const unsigned y = thread / block.x % block.y;
  const std::string index = block.z > 1   ? llvm::formatv("({0}, {1}, {2})", x, y, thread / block.x / block.y).str()
                            : block.y > 1 ? llvm::formatv("({0}, {1})", x, y).str()
                                          : std::to_string(x);
  return "thread " + index +
         (which == WhichBlock::Last    ? " of the last block"
          : which == WhichBlock::Inner ? " of a middle block"
                                       : "");
}

std::string threadName(const KernelFacts &kernel, const GridThread &thread) {
  const Dim3 grid = kernel.launch.grid.value_or(Dim3());
  const auto [x, y, z] = thread.block;
  const std::string block = grid.z > 1   ? llvm::formatv("({0}, {1}, {2})", x, y, z).str()
                            : grid.y > 1 ? llvm::formatv("({0}, {1})", x, y).str()
                                         : std::to_string(x);
  return threadName(kernel.block, thread.thread) + (grid.count() > 1 ? " of block " + block : "");
}

std::string bufferName(const ThreadAccess &access) {
  return access.buffer.empty() ? "global memory" : "'" + access.buffer + "'";
}

std::string describe(const KernelFacts &kernel, const ThreadAccess &access) {
  return llvm::formatv("{0}{1} {2} {3} byte{4} at offset {5}", access.needsData ? "with some data, " : "",
                       threadName(kernel, access.by), verbOf(access.kind), access.bytes, access.bytes == 1 ? "" : "s",
                       access.offset);
}

std::string detourName(const Detour &detour, const SourcePlace &from) {
  return (detour.isReturn ? "the return at " : "the test at ") + lineName(detour.place, from.file);
}

std::string elementName(const SharedDeclaration &buffer, int64_t offset) {
  const auto size = static_cast<int64_t>(buffer.elementBytes);
  if (!buffer.isArray && offset == 0)
    return "'" + buffer.name + "'";
  if (!buffer.isArray || (buffer.isDynamic && size == 1) || offset % size != 0)
    return llvm::formatv("byte {0} of '{1}'", offset, buffer.name);
  std::string indices;
  int64_t index = offset / size;
  for (const uint64_t extent : llvm::reverse(buffer.innerExtents)) {
    indices.insert(0, llvm::formatv("[{0}]", index % static_cast<int64_t>(extent)));
    index /= static_cast<int64_t>(extent);
  }
  return llvm::formatv("'{0}[{1}]{2}'", buffer.name, index, indices);
}

std::string shortName(llvm::StringRef instantiation) {
  constexpr size_t kLongest = 80;
  if (instantiation.size() <= kLongest)
    return instantiation.str();
  std::string name;
  int depth = 0;
  for (const char each : instantiation) {
    depth -= each == '>' ? 1 : 0;
    if (depth <= 1)
      name += each;
    if (each == '<' && ++depth == 2)
      name += "...";
  }
  const size_t comma = name.rfind(", ", kLongest);
  return name.size() <= kLongest || comma == std::string::npos ? name : name.substr(0, comma) + ", ...>";
}

} // namespace cudalint
