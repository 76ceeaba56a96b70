// Every kernel instantiation of a file, so that a fix can be judged in all that reach the code which it changes.
#pragma once

#include "frontend/LoweredUnit.h"
#include "rewrite/KernelSyntax.h"

#include <deque>

namespace cudalint {

/// One instantiation of a kernel.
struct User {
  const KernelSyntax *syntax = nullptr;
  const LoweredKernel *kernel = nullptr;
  const LoweredInstantiation *instantiation = nullptr;
  std::vector<Launch> launches; ///< All that are known, from any file.
};

class UnitSyntax {
public:
  UnitSyntax(const TranslationUnit &unit, const LoweredUnit &lowered, const LaunchHints &hints);

  /// The instantiation with this mangled name. Null if there is none.
  const KernelSyntax *find(llvm::StringRef symbol);
  /// The instantiations that reach the function or the shared variable, or a copy of it from the same template.
  std::vector<const User *> usersOf(const clang::Decl &subject);

  /// Where text that none of its users holds names the variable: an inactive branch, a type, or a kernel that was not
  /// analysed. Invalid if nothing does.
  clang::SourceLocation unseenUseOf(const clang::VarDecl &variable);
  /// The same for a helper, or for one of the helpers that call it. A prototype in another file counts as a use.
  clang::SourceLocation unseenCallOf(const clang::FunctionDecl &function);

private:
  struct Entry {
    Closure closure;
    User user;
  };

  const User &userOf(Entry &entry);
  clang::SourceLocation firstUnseen(const clang::NamedDecl &subject, llvm::ArrayRef<const Word *> words);

  const TranslationUnit &unit_;
  SourceWords words_;
  std::vector<Entry> entries_;
  llvm::StringMap<Entry *> bySymbol_;
  /// By the place of each function and variable that they reach, which the copies of a template share.
  llvm::DenseMap<clang::SourceLocation, llvm::SmallSetVector<Entry *, 1>> byUse_;
  std::deque<KernelSyntax> syntaxes_;
};

} // namespace cudalint
