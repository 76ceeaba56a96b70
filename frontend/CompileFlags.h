// The compiler flags that change what a CUDA file means, and their translation from nvcc's and Clang's commands.
#pragma once

#include "frontend/Architecture.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace cudalint {

struct CompileFlags {
  std::vector<std::string> macros; ///< `-DNAME=VALUE` and `-UNAME`, in order.
  std::vector<std::string> includeFolders;
  std::vector<std::string> systemFolders;
  std::vector<std::string> guessedFolders; ///< Searched last, so that they hide no system header.
  std::vector<std::string> forcedIncludes;
  std::string standard;     ///< Such as "c++17"; empty for the default.
  std::string architecture; ///< Such as "sm_90a"; empty for the default.
  bool usesFastMath = false;
  bool isRelocatable = false;
  bool isCuda = false; ///< The command compiles its input as CUDA, whatever its extension.
  /// nvcc's other options that choose its host compiler or change the device code, each with `=` before its value.
  std::vector<std::string> buildOptions;

  /// Adds `later`, which wins where only one value can hold.
  void append(const CompileFlags &later);
  Architecture architectureOrDefault() const;
};

constexpr llvm::StringLiteral kDefaultArchitecture = "sm_90";
constexpr llvm::StringLiteral kDefaultStandard = "c++17";

/// Reads one command line. Relative paths start from `folder`. Flags that do not affect the device side are dropped.
class FlagTranslator {
public:
  explicit FlagTranslator(std::string folder) : folder_(std::move(folder)) {}

  /// `command` starts with the compiler, or with a launcher such as ccache.
  CompileFlags translateCommand(llvm::ArrayRef<std::string> command);
  CompileFlags translateFlags(llvm::ArrayRef<std::string> flags);

private:
  void read(llvm::ArrayRef<std::string> flags, unsigned depth);
  void readHostOptions(llvm::ArrayRef<std::string> options, unsigned depth);
  void readFile(llvm::StringRef path, unsigned depth);
  void apply(llvm::StringRef option, llvm::StringRef value, unsigned depth);
  void keepForBuild(llvm::StringRef option, llvm::StringRef value);
  void readArchitecture(llvm::StringRef option, llvm::StringRef value);
  std::vector<std::string> listOf(llvm::StringRef value) const;
  std::string pathOf(llvm::StringRef path) const;

  std::string folder_;
  CompileFlags flags_;
  std::vector<std::string> openFiles_; ///< The options files that are being read.
  std::optional<Architecture> lastArchOption_, newestOfOthers_;
  bool splitsAtCommas_ = true; ///< As nvcc does, and Clang does not.
  bool isOfHostCompiler_ = false;
};

/// Splits the text as a shell would.
std::vector<std::string> wordsOfCommand(llvm::StringRef text);

/// Whether it is a name such as "sm_90a" that Clang can parse for.
bool isKnownArchitecture(llvm::StringRef name);

} // namespace cudalint
