// The files that are linted: those on the disk, and over them any that exist only in memory. Each is read once, so
// that the scan, the snippets and the fixes all see the same bytes.
#pragma once

#include "core/Paths.h"
#include "driver/workspace/EmbeddedProgram.h"
#include "driver/workspace/SourceFile.h"
#include "frontend/SourceScan.h"

#include <llvm/Support/VirtualFileSystem.h>

#include <set>

namespace cudalint {

/// By the path at which each is linted.
using EmbeddedPrograms = std::map<std::string, EmbeddedProgram>;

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

  /// Finds the programs inside all of these files at once, so that Python starts only once. Each can then be read.
  void findPrograms(const std::set<std::string> &hosts);
  const EmbeddedPrograms &programsIn(const std::string &host);
  /// Null unless the path is that of a program which has been found.
  const EmbeddedProgram *programAt(const std::string &path) const;
  /// The host of such a program. Any other path stays as it is.
  std::string hostOf(const std::string &path) const { return hosts_.contains(path) ? hosts_.at(path) : path; }
  /// The Python files whose constants are in any program that has been found.
  const std::set<std::string> &imported() const { return imported_; }
  /// Where a place in such a program is written. Any other place stays as it is.
  SourcePlace hostPlaceOf(const SourcePlace &place);
  /// The file's own, and those of its programs.
  const std::vector<WrittenKernel> &kernelsIn(const std::string &path);

private:
  SourceFile &load(const std::string &path);
  void forgetPrograms(const std::string &host);
  void addPrograms(const std::string &host, std::vector<EmbeddedProgram> programs);

  std::map<std::string, SourceFile> files_;
  std::map<std::string, SourceScan> scans_;
  std::map<std::string, std::vector<WrittenKernel>> kernels_;
  std::map<std::string, EmbeddedPrograms> programs_; ///< By their host.
  std::map<std::string, std::string> hosts_;         ///< By the path of each program.
  std::set<std::string> imported_;
  std::map<std::string, std::string> replaced_;
  llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> fileSystem_;
};

} // namespace cudalint
