#include "frontend/Linking.h"

#include "core/Assert.h"

#include <clang/AST/DeclCXX.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

namespace cudalint {
namespace {

using namespace clang;

/// The word that comes before the parameters, or for an operator the one before its sign.
std::string writtenNameOf(const FunctionDecl &function) {
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(function))
    return cast<CXXMethodDecl>(function).getParent()->getName().str();
  return function.getIdentifier() ? function.getName().str() : "operator";
}

} // namespace

Linking::Linking(const TranslationUnit &unit, llvm::LLVMContext &context) {
  files_.emplace_back(unit, context, variableCount_, "");
  for (const std::unique_ptr<TranslationUnit> &linked : unit.linkedUnits())
    files_.emplace_back(*linked, context, variableCount_, ".file" + std::to_string(files_.size()));
}

KernelSource Linking::addKernel(const Closure &closure) {
  KernelSource source = own().describer.describe(closure);
  own().add(closure);
  std::vector<std::pair<UnitCode *, const FunctionDecl *>> pending;
  for (const FunctionDecl *callee : closure.undefined)
    pending.emplace_back(&own(), callee);
  for (llvm::StringSet<> seen; !pending.empty();) {
    const auto [caller, callee] = pending.back();
    pending.pop_back();
    const std::string symbol = caller->symbolOf(*callee);
    if (!seen.insert(symbol).second)
      continue;
    SmallVector<UnitCode *> definers;
    for (UnitCode &file : files_)
      if (&file != caller && file.definitionOf(symbol))
        definers.push_back(&file);
    if (definers.empty())
      undefinedNames_.insert(writtenNameOf(*callee));
    const Closure linked =
        definers.size() == 1 ? definers[0]->closures.of(*definers[0]->definitionOf(symbol)) : Closure();
    if (linked.functions.empty() || linked.error) {
      source.undefinedCallees.push_back(symbol);
      continue;
    }
    definers[0]->describer.addCode(linked, *closure.functions[0], source);
    definers[0]->add(linked);
    for (const FunctionDecl *next : linked.undefined)
      pending.emplace_back(definers[0], next);
  }
  return source;
}

std::unique_ptr<llvm::Module> Linking::generate() {
  std::unique_ptr<llvm::Module> module = own().generate();
  for (UnitCode &file : llvm::drop_begin(files_)) {
    std::unique_ptr<llvm::Module> other = file.generate();
    // The linker refuses two definitions of one symbol, and files with different flags. Neither matters here.
    for (llvm::GlobalValue &global : other->global_values())
      if (global.hasExternalLinkage() && !global.isDeclaration())
        global.setLinkage(llvm::GlobalValue::WeakODRLinkage);
    if (llvm::NamedMDNode *flags = other->getModuleFlagsMetadata())
      other->eraseNamedMetadata(flags);
    const bool hasFailed = llvm::Linker::linkModules(*module, std::move(other));
    CUDALINT_ASSERT(!hasFailed);
  }
  return module;
}

} // namespace cudalint
