// The files that are linted: those on the disk, and over them any that exist only in memory. Each is read once, so
// that the scan, the snippets and the fixes all see the same bytes.
#pragma once

#include "core/Paths.h"
#include "core/SourcePlace.h"
#include "frontend/SourceScan.h"

#include <llvm/Support/VirtualFileSystem.h>

#include <map>

namespace cudalint {

constexpr uint64_t kMaxFileBytes = uint64_t{16} << 20;

struct SourceFile {
  std::string text;
  std::string problem; ///< Why it cannot be used; `text` is then empty.
  uint64_t hash = 0;
  bool isUnreadable = false; ///< The problem is one of access, and not of its contents.

  /// Without its line end. Lines count from 1.
  llvm::StringRef line(unsigned number) const;
  /// With the line ends between them.
  llvm::StringRef lines(unsigned first, unsigned last) const {
    return {line(first).begin(), static_cast<size_t>(line(last).end() - line(first).begin())};
  }
  /// The line and column of a byte.
  std::pair<unsigned, unsigned> positionOf(uint64_t offset) const;
};

class Sources {
public:
  const SourceFile &file(const std::string &path);
  const SourceScan &scan(const std::string &path);
  /// Uses `text` for the file from now on, whether or not the disk has such a file. `path` is a real path.
  void replace(const std::string &path, std::string text);
  /// The text of each replaced file.
  const std::map<std::string, std::string> &replaced() const { return replaced_; }
  /// For finding files and folders. It is valid until the next `replace`.
  llvm::vfs::FileSystem &fileSystem();

private:
  std::map<std::string, SourceFile> files_;
  std::map<std::string, SourceScan> scans_;
  std::map<std::string, std::string> replaced_;
  llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> fileSystem_;
};

} // namespace cudalint
