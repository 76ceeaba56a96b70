// Generates the IR of chosen functions of one parsed file.
#pragma once

#include "frontend/KernelDescription.h"

#include <clang/Basic/CodeGenOptions.h>
#include <clang/Basic/Diagnostic.h>

namespace clang {
class CodeGenerator;
} // namespace clang

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace cudalint {

/// Clang's own code generation refuses a unit with errors, so this one has its own diagnostics and sees only sound
/// code.
class UnitCode {
public:
  /// The code of several files can be linked if they share `context` and `variableCount`, and each has its own `suffix`
  /// for the symbols of its shared variables that other files cannot name.
  UnitCode(const TranslationUnit &unit, llvm::LLVMContext &context, unsigned &variableCount, std::string suffix);
  UnitCode(const UnitCode &) = delete;
  UnitCode &operator=(const UnitCode &) = delete;
  ~UnitCode();

  std::string symbolOf(const clang::NamedDecl &declaration);
  /// The function that this file offers to others under the symbol, or null.
  const clang::FunctionDecl *definitionOf(llvm::StringRef symbol);
  /// Asks for the IR of a closure that has no error.
  void add(const Closure &closure);
  /// Call it once.
  std::unique_ptr<llvm::Module> generate();

  const TranslationUnit &unit;
  const UnitIndex index;
  DeviceClosures closures;
  KernelDescriber describer;

private:
  std::string suffix_;
  clang::CodeGenOptions options_;
  clang::DiagnosticOptions diagnosticOptions_;
  clang::DiagnosticsEngine diagnostics_;
  std::unique_ptr<clang::CodeGenerator> generator_;
  std::optional<llvm::StringMap<const clang::FunctionDecl *>> definitions_;
  llvm::SetVector<const clang::Decl *> needed_;
  llvm::SetVector<const clang::FunctionDecl *> roots_;
  llvm::SetVector<const clang::VarDecl *> buffers_;
};

} // namespace cudalint
