#include "frontend/UnitCode.h"

#include "frontend/CastAlignment.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/IR/Module.h>

namespace cudalint {
namespace {

using namespace clang;

GlobalDecl globalOf(const NamedDecl &declaration) {
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&declaration))
    return {constructor, Ctor_Complete};
  if (const auto *destructor = dyn_cast<CXXDestructorDecl>(&declaration))
    return {destructor, Dtor_Complete};
  if (const auto *function = dyn_cast<FunctionDecl>(&declaration))
    return function;
  return cast<VarDecl>(&declaration);
}

CodeGenOptions unoptimisedWithLocations() {
  CodeGenOptions options;
  options.setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
  options.DebugColumnInfo = 1;
  options.DisableO0ImplyOptNone = 1;
  options.DisableLifetimeMarkers = 1;
  options.DiscardValueNames = 1;
  // No file is below this folder, so the locations keep whole paths.
  options.DebugCompilationDir = "/.";
  return options;
}

bool isPrivateBuffer(const NamedDecl &declaration) {
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  return variable && variable->hasAttr<CUDASharedAttr>() && !variable->hasExternalStorage() &&
         variable->getASTContext().GetGVALinkageForVariable(variable) == GVA_Internal;
}

} // namespace

UnitCode::UnitCode(const TranslationUnit &unit, llvm::LLVMContext &context, unsigned &variableCount, std::string suffix)
    : unit(unit), index(unit), closures(unit, index),
      describer(
          unit, [this](const NamedDecl &declaration) { return symbolOf(declaration); }, variableCount),
      suffix_(std::move(suffix)), options_(unoptimisedWithLocations()),
      diagnostics_(DiagnosticIDs::create(), diagnosticOptions_, new IgnoringDiagConsumer),
      generator_(CreateLLVMCodeGen(diagnostics_, "kernels", unit.compiler().getVirtualFileSystemPtr(),
                                   unit.compiler().getHeaderSearchOpts(), unit.compiler().getPreprocessorOpts(),
                                   options_, context)) {
  diagnostics_.setSuppressAllDiagnostics(true);
  generator_->Initialize(unit.context());
}

UnitCode::~UnitCode() = default;

std::string UnitCode::symbolOf(const NamedDecl &declaration) {
  return generator_->GetMangledName(globalOf(declaration)).str() + (isPrivateBuffer(declaration) ? suffix_ : "");
}

const FunctionDecl *UnitCode::definitionOf(StringRef symbol) {
  if (!definitions_) {
    definitions_.emplace();
    for (const FunctionDecl *function : index.deviceFunctions)
      if (!function->isInvalidDecl() && function->isExternallyVisible())
        (*definitions_)[symbolOf(*function)] = function;
  }
  return definitions_->lookup(symbol);
}

void UnitCode::add(const Closure &closure) {
  roots_.insert(closure.functions[0]);
  needed_.insert_range(closure.functions);
  for (const VarDecl *variable : closure.variables) {
    if (variable->isFileVarDecl())
      needed_.insert(variable);
    if (isPrivateBuffer(*variable))
      buffers_.insert(variable);
  }
}

std::unique_ptr<llvm::Module> UnitCode::generate() {
  for (const Decl *declaration : needed_)
    if (const auto *function = dyn_cast<FunctionDecl>(declaration);
        function && unit.isUserCode(function->getLocation()))
      trustCastAlignment(*function);
  for (const Decl *declaration : needed_)
    generator_->HandleTopLevelDecl(DeclGroupRef(const_cast<Decl *>(declaration)));
  for (const FunctionDecl *root : roots_)
    generator_->GetAddrOfGlobal(globalOf(*root), /*isForDefinition=*/false);
  generator_->HandleTranslationUnit(unit.context());
  // Without `-rdc`, Clang hides an explicit instantiation from other files.
  for (const FunctionDecl *root : roots_)
    if (llvm::Function *function = isKernel(*root) ? nullptr : generator_->GetModule()->getFunction(symbolOf(*root)))
      function->setLinkage(llvm::GlobalValue::ExternalLinkage);
  for (const VarDecl *buffer : buffers_)
    if (llvm::GlobalValue *global = generator_->GetModule()->getNamedValue(generator_->GetMangledName(buffer)))
      global->setName(symbolOf(*buffer));
  return std::unique_ptr<llvm::Module>(generator_->ReleaseModule());
}

} // namespace cudalint
