// One parsed CUDA file. The parse survives missing headers and errors, and remembers which functions they spoiled.
#pragma once

#include "frontend/Environment.h"
#include "frontend/ImplicitKeywords.h"
#include "frontend/Invocation.h"
#include "frontend/Preamble.h"
#include "frontend/Respelling.h"

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>

namespace clang {
class ASTContext;
class ASTWriter;
class CompilerInstance;
class FrontendAction;
class FunctionDecl;
} // namespace clang

namespace cudalint {

/// Which of nvcc's two readings of a file the preprocessor follows in the user's code.
enum class Side : uint8_t { Device, Host };

class TranslationUnit {
public:
  /// If the file has errors, it tries C++20 and the macros that guard the missing declarations. `input()` then has the
  /// flags that helped, and a parse of it assumes no more.
  static llvm::Expected<std::unique_ptr<TranslationUnit>> parse(ParseInput input, const Environment &environment);

  TranslationUnit(ParseInput input, Environment environment);
  TranslationUnit(const TranslationUnit &) = delete;
  TranslationUnit &operator=(const TranslationUnit &) = delete;
  ~TranslationUnit();

  clang::CompilerInstance &compiler() const { return *compiler_; }
  clang::ASTContext &context() const;
  const ParseInput &input() const { return input_; }
  const ParseRecord &record() const { return record_; }
  /// The top-level declarations in the user's files.
  llvm::ArrayRef<clang::Decl *> userDeclarations() const { return declarations_; }
  /// The user's files by their paths, each as it was first entered.
  const auto &userFiles() const { return userFiles_; }
  /// Where the user's code expands `__LINE__`.
  const std::set<SourcePlace> &lineUses() const { return lineUses_; }
  /// Sorts the specializations of a template into the order of their making, which a precompiled header does not keep.
  size_t rankOf(const clang::Decl &specialization) const;
  /// The file as the host compiler sees it, without the bodies of device code. Null if the host code is the same here.
  /// It is given away, since it takes about as much memory as this side and is needed only once.
  std::unique_ptr<TranslationUnit> takeHostSide() { return std::move(hostSide_); }
  /// Those of `input().linked` that Clang could start on.
  llvm::ArrayRef<std::unique_ptr<TranslationUnit>> linkedUnits() const { return linkedUnits_; }

  bool isUserCode(clang::SourceLocation location) const { return !userPathOf(location).empty(); }
  /// For a macro, where it is used. Empty outside the user's files.
  SourcePlace placeOf(clang::SourceLocation location) const;
  /// The first error in the function, or in the template that it comes from.
  const ParseError *errorIn(const clang::FunctionDecl &function) const;

private:
  class Action;
  class Consumer;
  class ErrorRecorder;
  class LookupRecorder;
  class PreprocessorRecorder;

  struct Attempt {
    Side side = Side::Device;
    bool isLinked = false; ///< To another unit.
    std::vector<std::string> assumedFlags;
    size_t errorsToBeat = SIZE_MAX;  ///< The parse is given up at this many.
    std::set<WrittenName> typenames; ///< Gains those that this parse missed.
  };

  struct LoadedPreamble : Preamble {
    unsigned bytes = 0;                             ///< Of the file's text that it stands for.
    clang::SourceLocation::UIntTy preludeStart = 0; ///< Its own locations lie below.
    llvm::DenseMap<uint64_t, size_t> ranks{0};
  };

  // ParseAttempts.cpp
  static llvm::Expected<std::unique_ptr<TranslationUnit>> parseWithFlags(ParseInput input, Environment environment,
                                                                         Attempt attempt);
  static void assumeFlags(std::unique_ptr<TranslationUnit> &unit);
  /// Replaces the unit if the flags cure some of its errors and lose no kernel.
  static void tryFlags(std::unique_ptr<TranslationUnit> &unit, const std::vector<std::string> &flags);
  void dependOn(const TranslationUnit &other);

  // PreambleParse.cpp
  /// Has the invocation load the precompiled preamble, if there is one or it is time to make one.
  std::optional<PreambleEntry> usePreamble(clang::CompilerInvocation &invocation);
  void precompile(ParseInput input, PreambleEntry &entry) const;
  void resumeAfterPreamble();
  void addDeclarationsOfPreamble();

  Compilation compilation() const;
  llvm::Error run();
  bool testsSideOutsideDeviceCode() const;
  /// Whether it is quicker to load them than to parse them.
  bool hasLargeHeaders() const { return headerBytes_ >= 32 << 10; }
  const std::string &userPathOf(clang::SourceLocation location) const;

  ParseInput input_;
  Environment environment_;
  std::vector<std::string> libraryFolders_;
  ParseRecord record_;
  std::vector<clang::Decl *> declarations_;
  llvm::DenseMap<const clang::Decl *, ParseError> functionErrors_;
  mutable std::map<clang::FileID, std::string> userPaths_;
  llvm::MapVector<std::string, clang::FileID, std::map<std::string, unsigned>> userFiles_;
  ParseSigns signs_;
  std::vector<clang::SourceLocation> sideTests_;     ///< Uses of `__CUDA_ARCH__` and its like in the user's files.
  std::vector<const clang::Decl *> deviceFunctions_; ///< The user's functions that the host cannot run.
  std::unique_ptr<TranslationUnit> hostSide_;
  std::vector<std::unique_ptr<TranslationUnit>> linkedUnits_;
  Attempt attempt_;
  size_t errorCount_ = 0;
  size_t headerBytes_ = 0;
  Prelude prelude_ = Prelude::Common;
  bool wantsAlgorithms_ = false;
  bool clashesWithPrelude_ = false;
  bool launchesFromDevice_ = false;
  bool hasFailedPrelude_ = false;
  int openPragmas_ = 0;       ///< Pushed and not yet popped. A precompiled header does not keep those stacks.
  bool usesBaseFile_ = false; ///< `__BASE_FILE__`, which differs between the files that share a preamble.
  std::set<SourcePlace> lineUses_;
  std::optional<LoadedPreamble> preamble_;
  /// Set in a parse that precompiles a preamble.
  std::function<clang::ASTWriter *(clang::CompilerInstance &)> makeWriter_;
  std::unique_ptr<clang::CompilerInstance> compiler_;
  std::unique_ptr<clang::FrontendAction> action_;
};

} // namespace cudalint
