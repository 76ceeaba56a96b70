// Reads from a kernel's AST what its IR will not show.
#pragma once

#include "core/KernelSource.h"
#include "frontend/Helpers.h"

namespace cudalint {

class KernelDescriber {
public:
  using Mangler = std::function<std::string(const clang::NamedDecl &)>;

  KernelDescriber(const TranslationUnit &unit, Mangler mangle)
      : unit_(unit), mangle_(std::move(mangle)), helpers_(unit) {}

  /// Also annotates the local variables that it lists, so it must run before their functions are lowered.
  KernelSource describe(const Closure &closure);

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
  unsigned variables_ = 0;
};

/// The kernel's name with its template arguments.
std::string instantiationName(const clang::FunctionDecl &kernel);

} // namespace cudalint
