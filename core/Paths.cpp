#include "core/Paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cudalint {

using namespace llvm;

std::string realPathOf(const Twine &path) {
  SmallString<256> real;
  if (!sys::fs::real_path(path, real))
    return real.str().str();
  path.toVector(real);
  std::ignore = sys::fs::make_absolute(real);
  if (const StringRef parent = sys::path::parent_path(real); !parent.empty()) {
    const std::string name = sys::path::filename(real).str();
    real = realPathOf(parent);
    sys::path::append(real, name);
  }
  sys::path::remove_dots(real, /*remove_dot_dot=*/true);
  return real.str().str();
}

bool isWithin(StringRef path, StringRef folder) {
  return !folder.empty() && path.consume_front(folder.rtrim('/')) && (path.empty() || path.starts_with("/"));
}

size_t sharedDepth(StringRef a, StringRef b) { return std::count(a.begin(), std::ranges::mismatch(a, b).in1, '/'); }

std::string displayPath(StringRef path) {
  static const std::string kWorkingFolder = realPathOf(".");
  return (isWithin(path, kWorkingFolder) && path != kWorkingFolder ? path.substr(kWorkingFolder.size()).ltrim('/')
                                                                   : path)
      .str();
}

} // namespace cudalint
