#include "frontend/LoweredUnit.h"

#include "frontend/CastAlignment.h"
#include "frontend/KernelDescription.h"
#include "frontend/TemplateGuesses.h"
#include "frontend/host/Launches.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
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
  // No file is below this folder, so the locations keep whole paths.
  options.DebugCompilationDir = "/.";
  return options;
}

/// Clang's own code generation refuses a unit with errors, so this one has its own diagnostics and sees only sound
/// code.
class Lowerer {
public:
  Lowerer(const TranslationUnit &unit, LoweredUnit &lowered)
      : unit_(unit), lowered_(lowered), index_(unit), closures_(unit, index_), options_(unoptimisedWithLocations()),
        diagnostics_(DiagnosticIDs::create(), diagnosticOptions_, new IgnoringDiagConsumer),
        generator_(CreateLLVMCodeGen(diagnostics_, "kernels", unit.compiler().getVirtualFileSystemPtr(),
                                     unit.compiler().getHeaderSearchOpts(), unit.compiler().getPreprocessorOpts(),
                                     options_, *lowered.context)),
        describer_(unit, [this](const NamedDecl &declaration) { return mangle(declaration); }) {
    diagnostics_.setSuppressAllDiagnostics(true);
    generator_->Initialize(unit.context());
  }

  void run(const std::function<bool(const SourcePlace &)> &isWanted,
           const std::function<void(const llvm::Twine &)> &begin) {
    begin("finding launches");
    launches_ = findLaunches(unit_, index_);
    for (const KernelDefinition &definition : index_.kernels)
      if (isWanted(unit_.placeOf(definition.written->getLocation()))) {
        begin("instantiating kernel '" + definition.written->getNameAsString() + "'");
        add(definition);
      }
    for (const auto &[kernel, launches] : launches_)
      if (!kernel->hasBody() && !kernel->isInvalidDecl() && kernel->isExternallyVisible())
        lowered_.foreignLaunches[mangle(*kernel)] = launches;

    begin("generating IR for " +
          (lowered_.kernels.size() == 1 ? "kernel '" + lowered_.kernels[0].name + "'" : "its kernels"));
    for (const Decl *declaration : needed_)
      if (const auto *function = dyn_cast<FunctionDecl>(declaration);
          function && unit_.isUserCode(function->getLocation()))
        trustCastAlignment(*function);
    for (const Decl *declaration : needed_)
      generator_->HandleTopLevelDecl(DeclGroupRef(const_cast<Decl *>(declaration)));
    for (const FunctionDecl *kernel : kernels_)
      generator_->GetAddrOfGlobal(kernel, /*isForDefinition=*/false);
    generator_->HandleTranslationUnit(unit_.context());
    lowered_.module = generator_->ReleaseModule();
    link();
  }

private:
  std::string mangle(const NamedDecl &declaration) { return generator_->GetMangledName(globalOf(declaration)).str(); }

  void add(const KernelDefinition &definition) {
    LoweredKernel kernel{.name = definition.written->getNameAsString(),
                         .place = unit_.placeOf(definition.written->getLocation())};
    std::vector<FunctionDecl *> instantiations = definition.instantiations;
    kernel.isLaunched = llvm::any_of(
        instantiations, [&](const FunctionDecl *each) { return launches_.count(each->getCanonicalDecl()); });
    if (const std::optional<ParseError> error = closures_.errorIn(*definition.written)) {
      kernel.problem = describeError(*error, unit_.record(), kernel.place.file);
      instantiations.clear();
    } else if (instantiations.empty()) {
      if (!isWithin(kernel.place.file, unit_.input().projectRoot))
        return;
      const TemplateGuesses guesses = guessInstantiations(unit_, closures_, *definition.written);
      instantiations = guesses.instantiations;
      kernel.isGuessed = true;
      kernel.hasArbitraryGuess = guesses.guessedIntegers > kMostGuessedIntegers;
      kernel.problem = instantiations.empty() ? guesses.problem : "";
    }
    for (const FunctionDecl *instance : instantiations)
      if (const Closure closure = closures_.of(*instance); !closure.error)
        addInstantiation(closure, kernel);
      else if (kernel.problem.empty())
        kernel.problem = describeError(*closure.error, unit_.record(), kernel.place.file);
    lowered_.kernels.push_back(std::move(kernel));
  }

  void addInstantiation(const Closure &closure, LoweredKernel &kernel) {
    const FunctionDecl *instance = closure.functions[0];
    kernel.instantiations.push_back(
        {describer_.describe(closure), nullptr, launches_.lookup(instance->getCanonicalDecl())});
    kernel.instantiations.back().source.hasGuessedTemplateArguments = kernel.isGuessed;
    kernels_.push_back(instance);
    needed_.insert_range(closure.functions);
    for (const VarDecl *variable : closure.variables)
      if (variable->isFileVarDecl())
        needed_.insert(variable);
  }

  /// Finds each instantiation's function, and tells it which files of the debug locations are the user's.
  void link() {
    std::map<std::string, std::string, std::less<>> userFiles;
    llvm::DenseSet<const llvm::DIFile *> seen;
    for (const llvm::Function &function : *lowered_.module)
      for (const llvm::Instruction &instruction : llvm::instructions(function))
        if (const llvm::DILocation *location = instruction.getDebugLoc();
            location && seen.insert(location->getFile()).second)
          if (const std::string path = realPathOf(location->getFilename()); unit_.record().userFiles.contains(path))
            userFiles[location->getFilename().str()] = path;

    for (LoweredKernel &kernel : lowered_.kernels) {
      for (LoweredInstantiation &instantiation : kernel.instantiations) {
        instantiation.function = lowered_.module->getFunction(instantiation.source.symbol);
        instantiation.source.userFiles = userFiles;
      }
      if (std::erase_if(kernel.instantiations, [](const LoweredInstantiation &each) {
            return !each.function || each.function->isDeclaration();
          }))
        kernel.problem = "Clang generated no code for it";
    }
  }

  const TranslationUnit &unit_;
  LoweredUnit &lowered_;
  UnitIndex index_;
  DeviceClosures closures_;
  CodeGenOptions options_;
  DiagnosticOptions diagnosticOptions_;
  DiagnosticsEngine diagnostics_;
  std::unique_ptr<CodeGenerator> generator_;
  KernelDescriber describer_;
  KernelLaunches launches_;
  llvm::SetVector<const Decl *> needed_;
  std::vector<const FunctionDecl *> kernels_;
};

} // namespace

LoweredUnit::LoweredUnit() : context(std::make_unique<llvm::LLVMContext>()) { context->setDiscardValueNames(true); }
LoweredUnit::LoweredUnit(LoweredUnit &&) noexcept = default;
LoweredUnit::~LoweredUnit() = default;

LoweredUnit lowerKernels(const TranslationUnit &unit, const std::function<bool(const SourcePlace &)> &isWanted,
                         const std::function<void(const llvm::Twine &)> &begin) {
  LoweredUnit lowered;
  Lowerer(unit, lowered).run(isWanted, begin);
  return lowered;
}

std::string describeError(const ParseError &error, const ParseRecord &record, const std::string &fromFile) {
  std::string text = error.message;
  if (error.place.line)
    text += " at " + lineName(error.place, fromFile);
  if (!record.missingHeaders.empty())
    return text + "; '" + *record.missingHeaders.begin() + "' was not found, so pass its folder with -I";
  if (StringRef name = error.message;
      name.consume_front("use of undeclared identifier '") || name.consume_front("unknown type name '"))
    if (name = name.split('\'').first; name.upper() == name)
      return text + "; pass -D" + name.str() + "=VALUE if the build defines it";
  return text;
}

} // namespace cudalint
