#include "frontend/LoweredUnit.h"

#include "frontend/Linking.h"
#include "frontend/TemplateGuesses.h"
#include "frontend/host/Launches.h"

#include <clang/AST/ASTContext.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace cudalint {
namespace {

using namespace clang;

class Lowerer {
public:
  Lowerer(TranslationUnit &unit, LoweredUnit &lowered)
      : unit_(unit), lowered_(lowered), linking_(unit, *lowered.context), code_(linking_.own()) {}

  void run(const std::function<bool(const SourcePlace &)> &isWanted,
           const std::function<void(const llvm::Twine &)> &begin) {
    begin("finding launches");
    if (const std::unique_ptr<TranslationUnit> hostSide = unit_.takeHostSide()) {
      llvm::LLVMContext unused;
      unsigned variables = 0;
      UnitCode hostCode(*hostSide, unused, variables, "");
      addLaunches(hostCode);
    } else {
      addLaunches(code_);
    }
    for (const KernelDefinition &definition : code_.index.kernels)
      if (isWanted(unit_.placeOf(definition.written->getLocation()))) {
        begin("instantiating kernel '" + definition.written->getNameAsString() + "'");
        add(definition);
      }
    lowered_.undefinedNames = linking_.undefinedNames();

    begin("generating IR for " +
          (lowered_.kernels.size() == 1 ? "kernel '" + lowered_.kernels[0].name + "'" : "its kernels"));
    lowered_.module = linking_.generate();
    findFunctions();
  }

private:
  /// By their symbols, since the code may be of another parse than the kernels.
  void addLaunches(UnitCode &code) {
    for (const auto &[kernel, launches] : findLaunches(code.unit, code.index)) {
      if (kernel->isInvalidDecl())
        continue;
      const std::string symbol = code.symbolOf(*kernel);
      launches_[symbol] = launches;
      if (!kernel->isDefined() && kernel->isExternallyVisible())
        lowered_.foreignLaunches[symbol] = launches;
    }
  }

  std::vector<Launch> launchesOf(const FunctionDecl &instance) {
    const auto found = instance.isInvalidDecl() ? launches_.end() : launches_.find(code_.symbolOf(instance));
    return found == launches_.end() ? std::vector<Launch>() : found->second;
  }

  void add(const KernelDefinition &definition) {
    LoweredKernel kernel{.name = definition.written->getNameAsString(),
                         .place = unit_.placeOf(definition.written->getLocation())};
    std::vector<FunctionDecl *> instantiations = definition.instantiations;
    kernel.isLaunched = llvm::any_of(
        instantiations, [&](const FunctionDecl *each) { return each->isInvalidDecl() || !launchesOf(*each).empty(); });
    unsigned guessedIntegers = 0;
    if (const std::optional<ParseError> error = code_.closures.errorIn(*definition.written)) {
      kernel.problem = describeError(*error, kernel.place.file);
      instantiations.clear();
    } else if (instantiations.empty()) {
      if (!isWithin(kernel.place.file, unit_.input().projectRoot))
        return;
      const TemplateGuesses guesses = guessInstantiations(unit_, code_.closures, *definition.written);
      instantiations = guesses.instantiations;
      kernel.isGuessed = true;
      guessedIntegers = guesses.guessedIntegers;
      kernel.hasArbitraryGuess = guessedIntegers > kMostGuessedIntegers;
      kernel.problem = instantiations.empty() ? guesses.problem : "";
    }
    for (const FunctionDecl *instance : instantiations)
      if (const Closure closure = code_.closures.of(*instance); !closure.error)
        addInstantiation(closure, kernel);
      else if (kernel.problem.empty())
        kernel.problem = describeError(*closure.error, kernel.place.file);
    for (LoweredInstantiation &instantiation : kernel.instantiations)
      instantiation.source.hasGuessedTemplateNumbers = guessedIntegers > 0;
    lowered_.kernels.push_back(std::move(kernel));
  }

  void addInstantiation(const Closure &closure, LoweredKernel &kernel) {
    for (const FunctionDecl *function : closure.functions)
      kernel.functionEnds.insert(unit_.placeOf(function->getEndLoc()));
    kernel.instantiations.push_back({linking_.addKernel(closure), nullptr, launchesOf(*closure.functions[0])});
    kernel.instantiations.back().source.hasGuessedTemplateArguments = kernel.isGuessed;
  }

  /// Finds each instantiation's function, and tells it which files of the debug locations are the user's.
  void findFunctions() {
    std::set<std::string> paths = unit_.record().userFiles;
    for (const std::unique_ptr<TranslationUnit> &linked : unit_.linkedUnits())
      paths.insert(linked->record().userFiles.begin(), linked->record().userFiles.end());
    std::map<std::string, std::string, std::less<>> userFiles;
    llvm::DenseSet<const llvm::DIFile *> seen;
    for (const llvm::Function &function : *lowered_.module)
      for (const llvm::Instruction &instruction : llvm::instructions(function))
        if (const llvm::DILocation *location = instruction.getDebugLoc();
            location && seen.insert(location->getFile()).second)
          if (const std::string path = realPathOf(location->getFilename()); paths.contains(path))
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

  TranslationUnit &unit_;
  LoweredUnit &lowered_;
  Linking linking_;
  UnitCode &code_;
  LaunchMap launches_;
};

} // namespace

LoweredUnit::LoweredUnit() : context(std::make_unique<llvm::LLVMContext>()) {}
LoweredUnit::LoweredUnit(LoweredUnit &&) noexcept = default;
LoweredUnit::~LoweredUnit() = default;

LoweredUnit lowerKernels(TranslationUnit &unit, const std::function<bool(const SourcePlace &)> &isWanted,
                         const std::function<void(const llvm::Twine &)> &begin) {
  LoweredUnit lowered;
  Lowerer(unit, lowered).run(isWanted, begin);
  return lowered;
}

} // namespace cudalint
