// All that a kernel reaches: the functions that it calls and the variables that they use, and whether it all parsed.
#pragma once

#include "frontend/UnitIndex.h"

namespace cudalint {

struct Closure {
  llvm::SetVector<const clang::FunctionDecl *> functions; ///< Definitions; the kernel is the first.
  llvm::SetVector<const clang::VarDecl *> variables;      ///< Shared, static and global ones.
  llvm::SetVector<const clang::FunctionDecl *> undefined; ///< The user's functions that have no body here.
  std::optional<ParseError> error;                        ///< Why the kernel cannot be trusted to mean what it says.
};

class DeviceClosures {
public:
  DeviceClosures(const TranslationUnit &unit, const UnitIndex &index) : unit_(unit), index_(index) {}

  Closure of(const clang::FunctionDecl &kernel);
  /// The first error that bears on the function's own text.
  std::optional<ParseError> errorIn(const clang::FunctionDecl &function) const;

private:
  struct Uses {
    llvm::SmallSetVector<const clang::Decl *, 4> declarations;
    std::optional<ParseError> error;
  };

  const Uses &usesOf(const clang::Decl &declaration);
  void collect(const clang::Stmt &statement, Uses &uses) const;
  void collectType(clang::QualType type, clang::SourceLocation where, Uses &uses) const;
  ParseError causeOf(const clang::NamedDecl &invalid) const;

  const TranslationUnit &unit_;
  const UnitIndex &index_;
  std::map<const clang::Decl *, Uses> uses_;
};

/// The words of a declaration's text, in all preprocessor branches, without comments.
std::vector<llvm::StringRef> wordsOf(const clang::ASTContext &context, clang::SourceRange range);

} // namespace cudalint
