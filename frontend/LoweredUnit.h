// The front end's result for one file: each kernel in IR with its launches, or the reason why it is not.
#pragma once

#include "core/KernelSource.h"
#include "core/Launch.h"
#include "frontend/ParseInput.h"

#include <llvm/ADT/Twine.h>

#include <functional>
#include <memory>

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace cudalint {

class TranslationUnit;

struct LoweredInstantiation {
  KernelSource source;
  llvm::Function *function = nullptr;
  std::vector<Launch> launches;
};

struct LoweredKernel {
  std::string name;
  SourcePlace place;
  std::vector<LoweredInstantiation> instantiations;
  std::set<SourcePlace> functionEnds; ///< Of the user's functions that it runs, itself too.
  bool isLaunched = false;            ///< By this file.
  bool isGuessed = false;             ///< The instantiations are alternative guesses, and a finding must hold in each.
  bool hasArbitraryGuess = false;     ///< Too much was guessed for any finding to mean something.
  std::string problem;                ///< Why an instantiation, or the whole kernel, is missing.
};

struct LoweredUnit {
  LoweredUnit();
  LoweredUnit(LoweredUnit &&) noexcept;
  ~LoweredUnit();

  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module;
  std::vector<LoweredKernel> kernels;
  LaunchMap foreignLaunches;            ///< Of kernels that this file only declares.
  std::set<std::string> undefinedNames; ///< Of the device functions that its kernels call and no linked file defines.
};

/// Lowers the kernels whose place `isWanted` accepts. It annotates the AST, so each unit is lowered only once.
/// `begin` is told of each stage, in words such as "finding launches".
LoweredUnit lowerKernels(
    TranslationUnit &unit, const std::function<bool(const SourcePlace &)> &isWanted,
    const std::function<void(const llvm::Twine &)> &begin = [](const llvm::Twine &) {});

} // namespace cudalint
