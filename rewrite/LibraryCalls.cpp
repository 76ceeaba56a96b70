#include "rewrite/LibraryCalls.h"

#include "frontend/UnitIndex.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/Builtins.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cudalint {
namespace {

using namespace clang;

Behaviour behaviourOfBuiltIn(const FunctionDecl &function) {
  StringRef name = function.getIdentifier() ? function.getName() : "";
  if (name.consume_front("__nvvm_read_ptx_sreg_"))
    return name.starts_with("tid_")                                    ? Behaviour::ReadsThreadIndex
           : name.starts_with("ctaid_") || name.starts_with("nctaid_") ? Behaviour::ReadsBlockIndex
           : name.starts_with("ntid_") || name == "warpsize"           ? Behaviour::Computes
                                                                       : Behaviour::Opaque;
  const Builtin::Context &builtIns = function.getASTContext().BuiltinInfo;
  const unsigned id = function.getBuiltinID();
  const bool isArithmetic =
      function.hasAttr<ConstAttr>() || (id && (builtIns.isConst(id) || builtIns.isConstWithoutErrnoAndExceptions(id)));
  name.consume_front("__builtin_");
  return (isArithmetic && !name.contains("activemask")) || name.starts_with("__nv_") ||
                 name.starts_with("__nvvm_ldg") || llvm::is_contained({"memcpy", "memset", "assume"}, name)
             ? Behaviour::Computes
             : Behaviour::Opaque;
}

/// Adds the function that the statement calls to `callees`.
Behaviour behaviourOfStep(const Stmt &statement, llvm::SetVector<const FunctionDecl *> &callees) {
  if (const auto *assembly = dyn_cast<AsmStmt>(&statement))
    return behaviourOf(*assembly);
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement))
    callees.insert(construction->getConstructor());
  if (const auto *call = dyn_cast<CallExpr>(&statement); call && call->getDirectCallee())
    callees.insert(call->getDirectCallee());
  else if (call || isa<AtomicExpr, CXXNewExpr, CXXDeleteExpr, CXXBindTemporaryExpr>(statement))
    return Behaviour::Opaque;
  const auto *name = dyn_cast<DeclRefExpr>(&statement);
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return variable && variable->hasGlobalStorage() &&
                 !variable->getASTContext().getBaseElementType(variable->getType()).isConstQualified()
             ? Behaviour::Opaque
             : Behaviour::Computes;
}

} // namespace

Behaviour behaviourOf(const FunctionDecl &function) {
  llvm::SetVector<const FunctionDecl *> functions;
  functions.insert(&function);
  Behaviour behaviour = Behaviour::Computes;
  const auto visit = [&](const Stmt &step) { behaviour = std::max(behaviour, behaviourOfStep(step, functions)); };
  for (size_t next = 0; next < functions.size() && behaviour != Behaviour::Opaque; ++next) {
    const FunctionDecl *definition = functions[next];
    if (definition->isTrivial())
      continue;
    if (!definition->hasBody(definition)) {
      behaviour = std::max(behaviour, behaviourOfBuiltIn(*definition));
      continue;
    }
    forEachStatement(definition->getBody(), visit);
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(definition))
      for (const CXXCtorInitializer *initialiser : constructor->inits())
        forEachStatement(initialiser->getInit(), visit);
  }
  return behaviour;
}

Behaviour behaviourOf(const AsmStmt &assembly) {
  static const llvm::Regex kArithmetic(
      "^(\\.reg|mov|cvt|add|sub|mul|mad|fma|div|neg|abs|min|max|set|setp|selp|and|or|xor|not|shl|shr|prmt|lop3|bfe|bfi|"
      "ex2|lg2|rcp|sqrt|rsqrt|sin|cos|tanh)[. ]");
  static const llvm::Regex kSpecialRegister("%[a-z]");
  const auto *written = dyn_cast<GCCAsmStmt>(&assembly);
  const std::string text = written ? written->getAsmString() : "";
  SmallVector<StringRef> instructions;
  llvm::SplitString(text, instructions, ";");
  const auto computes = [](StringRef instruction) {
    instruction = instruction.ltrim(" \t\n{}");
    return instruction.empty() || (kArithmetic.match(instruction) && !kSpecialRegister.match(instruction));
  };
  return written && assembly.getNumOutputs() > 0 && assembly.getNumClobbers() == 0 &&
                 llvm::all_of(instructions, computes)
             ? Behaviour::Computes
             : Behaviour::Opaque;
}

} // namespace cudalint
