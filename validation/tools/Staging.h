// Copies the user's sources to a private folder, for one run of nvcc.
//
// nvcc hands its arguments to a shell, so none of the user's text may be among them unless it is plain. Folders go in
// as numbered links, and the unit and unusual macros through a file that includes it.
#pragma once

#include "validation/tools/Nvcc.h"

namespace cudalint {

/// Whether no shell could take it for more than one word.
bool isPlainWord(llvm::StringRef text);

class Staging {
public:
  Staging(const BuildRequest &request, std::string folder) : request_(request), folder_(std::move(folder)) {}

  /// Adds the options that the request's flags stand for in every step of a build.
  llvm::Error addBuildOptions(std::vector<std::string> &command);
  /// Writes the files, and adds the options that find them and, last, the file to compile.
  llvm::Error write(std::vector<std::string> &command);
  std::string withUsersPaths(std::string message) const;

private:
  std::string copyOf(const std::string &path) const { return folder_ + "/copy" + path; }
  std::string linkTo(const std::string &path, bool isCopy);
  void addFolders(llvm::StringRef option, llvm::StringRef prefix, llvm::ArrayRef<std::string> folders,
                  std::vector<std::string> &command);
  std::string includeOf(const std::string &file);
  std::string macros(std::vector<std::string> &command) const;

  const BuildRequest &request_;
  std::string folder_;
  std::map<std::string, std::string> links_;
  std::error_code failure_;
};

} // namespace cudalint
