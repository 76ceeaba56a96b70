// The words of the user's files in every preprocessor branch, which tell what other builds may compile differently.
#pragma once

#include "frontend/TranslationUnit.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace cudalint {

struct Word {
  llvm::StringRef text; ///< Points into the file, so its address tells one occurrence from another.
  clang::SourceLocation location;
  bool isInactive = false;
  bool isDirective = false; ///< The word after a `#` that chooses or brings in code, such as `ifdef` or `include`.
};

bool hasWord(llvm::ArrayRef<const Word *> words, llvm::StringRef text);

class SourceWords {
public:
  explicit SourceWords(const TranslationUnit &unit);

  /// What to add to the words of a range: nothing, those of the macros among them, or also those of the declarations
  /// outside functions that they name. Every definition of a name counts, active or not.
  enum class Expansion : uint8_t { None, Macros, Declarations };
  std::vector<const Word *> in(clang::SourceRange range, Expansion expansion = Expansion::Macros) const;
  std::vector<const Word *> expand(std::vector<const Word *> words, Expansion expansion) const;
  llvm::ArrayRef<const Word *> occurrencesOf(llvm::StringRef text) const;

  bool isInInactiveCode(llvm::StringRef text) const;
  bool isMacro(llvm::StringRef name) const { return macros_.contains(name); }
  bool hasSeveralMacros(llvm::StringRef name) const { return macros_.lookup(name).size() > 1; }
  /// Whether inactive code defines a macro, constant or type that the range depends on.
  bool mayChange(clang::SourceRange range) const;
  /// A place at which another build may compile other code for the function, and not just other sizes or types.
  /// Invalid if there is none.
  clang::SourceLocation otherCodeIn(const clang::FunctionDecl &function) const;

private:
  using Definitions = llvm::StringMap<std::vector<clang::SourceRange>>;

  void addDeclaration(const clang::Decl &declaration);
  void read(clang::FileID file);

  const TranslationUnit &unit_;
  std::vector<Word> words_; ///< In the order of their addresses.
  llvm::StringMap<std::vector<const Word *>> occurrences_;
  Definitions macros_, declarations_;
  llvm::StringSet<> redefined_;
  llvm::StringSet<> macrosWithCode_; ///< Those with a definition that is more than a number or a type.
};

} // namespace cudalint
