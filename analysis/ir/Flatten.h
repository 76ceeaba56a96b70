// Turns a kernel into one function of registers and simple loops, without removing any of its work.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/IR/Instruction.h>
#include <llvm/IR/PassManager.h>
#include <llvm/Support/Error.h>

#include <optional>

namespace cudalint {

/// A kernel that grows past this many instructions when its helpers are inlined is skipped.
constexpr unsigned kMaxKernelInstructions = 400'000;

/// The index of the source variable that `instruction` was assigned to, or that it allocates.
std::optional<unsigned> variableOf(const llvm::Instruction &instruction);

/// Flattens the kernels of one module. Each helper is simplified once, however many kernels call it.
class Flattener {
public:
  explicit Flattener(llvm::Module &module);

  llvm::Error flatten(llvm::Function &kernel);

private:
  enum class State : uint8_t { InProgress, Done, TooLarge };

  State prepare(llvm::Function &function);
  void simplify(llvm::Function &function);

  llvm::FunctionAnalysisManager analyses_;
  llvm::DenseMap<llvm::Function *, State> states_;
};

} // namespace cudalint
