// Reads from a kernel's AST what its IR will not show.
#pragma once

#include "core/KernelSource.h"
#include "frontend/Helpers.h"

namespace cudalint {

class KernelDescriber {
public:
  using Mangler = std::function<std::string(const clang::NamedDecl &)>;

  /// `variables` counts the local variables that have been given an index.
  KernelDescriber(const TranslationUnit &unit, Mangler mangle, unsigned &variables)
      : unit_(unit), mangle_(std::move(mangle)), helpers_(unit), variables_(variables) {}

  /// All but `undefinedCallees`. It also annotates the local variables that it lists, so it must run before their
  /// functions are lowered.
  KernelSource describe(const Closure &closure);
  /// Adds to the description of a kernel, which may be another file's, the code in a closure of this file.
  void addCode(const Closure &closure, const clang::FunctionDecl &kernel, KernelSource &source);

private:
  struct FunctionFacts {
    std::map<unsigned, LocalVariable> variables;
    std::vector<Promotion> promotions;
    bool hasDisabledCode = false;
  };

  const FunctionFacts &factsOf(const clang::FunctionDecl &function);
  bool hasInactiveLines(const clang::FunctionDecl &function) const;
  std::vector<Parameter> parametersOf(const clang::FunctionDecl &kernel) const;
  SharedDeclaration declarationOf(const clang::VarDecl &variable) const;

  const TranslationUnit &unit_;
  Mangler mangle_;
  HelperSorter helpers_;
  std::map<const clang::FunctionDecl *, FunctionFacts> functions_;
  unsigned &variables_;
};

/// The kernel's name with its template arguments.
std::string instantiationName(const clang::FunctionDecl &kernel);

} // namespace cudalint
