// One parsed CUDA file. The parse survives missing headers and errors, and remembers which functions they spoiled.
#pragma once

#include "frontend/Environment.h"
#include "frontend/Invocation.h"
#include "frontend/ParseInput.h"

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseMap.h>

namespace clang {
class ASTContext;
class CompilerInstance;
class FrontendAction;
class FunctionDecl;
} // namespace clang

namespace cudalint {

class TranslationUnit {
public:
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

  llvm::Error run();
  const std::string &userPathOf(clang::SourceLocation location) const;

  ParseInput input_;
  Environment environment_;
  std::vector<std::string> libraryFolders_;
  ParseRecord record_;
  std::vector<clang::Decl *> declarations_;
  llvm::DenseMap<const clang::Decl *, ParseError> functionErrors_;
  mutable std::map<clang::FileID, std::string> userPaths_;
  Prelude prelude_ = Prelude::Common;
  bool mayUseAlgorithms_ = false, wantsAlgorithms_ = false;
  bool clashesWithPrelude_ = false;
  bool launchesFromDevice_ = false;
  bool hasFailedPrelude_ = false;
  std::unique_ptr<clang::CompilerInstance> compiler_;
  std::unique_ptr<clang::FrontendAction> action_;
};

} // namespace cudalint
