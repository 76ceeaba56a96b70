// A temporary folder in which a test saves files and runs the real cudalint command.
#pragma once

#include <llvm/Support/JSON.h>

#include <string>
#include <vector>

namespace cudalint::test {

struct CommandResult {
  int status = -1;
  std::string out, err;

  /// Standard output as JSON. The test fails if it is not valid.
  llvm::json::Object json() const;
  /// From a JSON report: "file:line check" for each finding, and "name status" for each kernel.
  std::vector<std::string> findings() const;
  std::vector<std::string> kernels() const;
};

class Scratch {
public:
  Scratch();
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;
  ~Scratch();

  std::string path(const std::string &name = "") const { return name.empty() ? root_ : root_ + "/" + name; }
  void write(const std::string &name, const std::string &text) const;
  std::string read(const std::string &name) const;

  /// Runs a shell command in the folder, with the built cudalint first on the PATH.
  CommandResult shell(const std::string &command) const;
  /// Runs `cudalint ARGUMENTS --format json` with the built-in headers, so that no toolkit is needed.
  CommandResult lint(const std::string &arguments = "") const;
  /// Commits every file of the folder, which becomes a git repository if it is none.
  void commitAll(const std::string &folder = ".") const;

private:
  std::string root_;
};

std::string readFile(const std::string &path);
/// The path of a file in `test-inputs`.
std::string inputPath(const std::string &name);
/// One cache serves all tests, so that the prelude is precompiled once.
std::string testCache();

} // namespace cudalint::test
