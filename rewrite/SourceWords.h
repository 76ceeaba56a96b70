// The words of the user's files, in every preprocessor branch and in the headers that only inactive branches include.
#pragma once

#include "frontend/TranslationUnit.h"

#include <clang/Basic/TokenKinds.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

namespace clang {
class Expr;
class NamedDecl;
class Token;
} // namespace clang

namespace cudalint {

struct Word {
  llvm::StringRef text; ///< Points into the file, so its address tells one occurrence from another.
  clang::SourceLocation location;
  clang::tok::TokenKind next = {}; ///< The token after it.
  bool isInactive : 1 = false;
  bool isDirective : 1 = false;   ///< It follows a `#`, and chooses or brings in code, as `ifdef` and `include` do.
  bool endsStatement : 1 = false; ///< A semicolon comes before the next word.
  bool opensLaunch : 1 = false;   ///< `<<<` does.
  bool continuesInactiveCode : 1 = false; ///< Inactive code just before it ends in the middle of a declaration.
};
using Words = std::vector<const Word *>;

bool hasWord(llvm::ArrayRef<const Word *> words, llvm::StringRef text);

struct Macro {
  clang::SourceRange body; ///< Invalid if it is empty.
  bool isInactive = false;
  bool isArithmetic = false; ///< It has only words, numbers and operators that compute a value.
};

class SourceWords {
public:
  explicit SourceWords(const TranslationUnit &unit);

  /// What to add to the words of a range: nothing, those of the macros among them, or also those of the declarations
  /// outside functions that they name. Every definition of a macro counts, active or not.
  enum class Expansion : uint8_t { None, Macros, Declarations };
  Words in(clang::SourceRange range, Expansion expansion = Expansion::Macros) const;
  Words expand(Words words, Expansion expansion) const;
  /// From the word to the next semicolon.
  Words restOfStatement(const Word &word) const;

  llvm::ArrayRef<const Word *> occurrencesOf(llvm::StringRef text) const { return find(occurrences_, text); }
  llvm::ArrayRef<Macro> macrosNamed(llvm::StringRef name) const { return find(macros_, name); }
  /// The active ones outside functions and classes.
  llvm::ArrayRef<const clang::NamedDecl *> declarationsNamed(llvm::StringRef name) const {
    return find(declarations_, name);
  }
  /// The one of those whose text holds the word, or null.
  const clang::NamedDecl *declarationAround(const Word &word) const;
  bool hasInactiveCode() const { return !unit_.record().inactiveRegions.empty(); }

  /// The answers so far to whether a word's value may change, and whether a command line may change it. Each takes a
  /// long search, and every instantiation asks again.
  mutable llvm::DenseMap<const Word *, bool> changing, defaulted;
  /// Those to `constantOf`, which may have to run `constexpr` functions.
  mutable llvm::DenseMap<const clang::Expr *, std::optional<int64_t>> constants;

private:
  template <typename Value>
  static llvm::ArrayRef<Value> find(const llvm::StringMap<std::vector<Value>> &map, llvm::StringRef name) {
    const auto found = map.find(name);
    return found == map.end() ? llvm::ArrayRef<Value>() : llvm::ArrayRef(found->second);
  }

  void addDeclaration(const clang::Decl &declaration);
  /// Returns the headers that its inactive code includes.
  std::vector<std::string> read(clang::FileID file, bool isWhollyInactive);
  void readHeader(const std::string &name, clang::FileID includer);
  const char *addressOf(clang::SourceLocation location) const;

  const TranslationUnit &unit_;
  std::vector<Word> words_; ///< In the order of their addresses.
  std::set<std::string> files_;
  std::vector<std::pair<const char *, size_t>> readFiles_; ///< The first word of each, and how many it has.
  llvm::StringMap<Words> occurrences_;
  llvm::StringMap<std::vector<Macro>> macros_;
  llvm::StringMap<std::vector<const clang::NamedDecl *>> declarations_;
  std::map<const char *, const clang::NamedDecl *> declarationsByEnd_;
};

} // namespace cudalint
