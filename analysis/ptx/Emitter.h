// Reads and writes the operands of PTX statements, while the IR for one `asm` statement is built.
#pragma once

#include "analysis/ptx/Syntax.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>

namespace cudalint::ptx {

constexpr unsigned kSharedAddressSpace = 3;

/// Registers are variables in memory, which the later simplification turns into values. An operand that cannot be read
/// or written spoils the whole function, so the callers need not test each one.
class Emitter : public llvm::IRBuilder<> {
public:
  /// `function` takes the inputs of the `asm` statement and returns its outputs.
  /// `constants` has the value of each input that is a constant, and null for the others.
  Emitter(llvm::Function &function, const Assembly &assembly, const llvm::InlineAsm::ConstraintInfoVector &constraints,
          llvm::ArrayRef<llvm::ConstantInt *> constants);

  /// As an integer of the type's size. A narrower operand is extended as the type says.
  llvm::Value *read(const Operand &operand, ScalarType type);
  llvm::Value *readWord(const Operand &operand) { return read(operand, {32}); }
  llvm::Value *readPredicate(const Operand &operand) { return read(operand, {1}); }
  /// Of an operand in square brackets.
  llvm::Value *address(const Operand &operand, bool isShared);
  /// A register that is wider than the value gets it extended.
  void write(const Operand &operand, llvm::Value *value, bool isSigned = false);
  /// The type of an argument or a declared register. Null for any other operand.
  llvm::Type *typeOf(const Operand &operand) const;
  /// An argument or a declared register, in its own type.
  llvm::Value *contentsOf(const Operand &operand);

  /// Calls the intrinsic `llvm.nvvm.NAME`. Null if there is none that takes such arguments.
  llvm::Value *callIntrinsic(const llvm::Twine &name, llvm::ArrayRef<llvm::Value *> arguments);
  /// Runs what `body` emits only where the condition holds.
  void emitIf(llvm::Value *condition, llvm::function_ref<void()> body);
  llvm::BasicBlock *newBlock();
  /// The block that starts at a label.
  llvm::BasicBlock *blockAt(const Operand &label);
  /// Begins a statement, or the end of the text. `isLabelled` says whether a branch leads there.
  void moveTo(size_t statement, bool isLabelled);
  /// Returns the outputs. False if the function is spoilt.
  bool finish();
  void spoil() { isSpoilt_ = true; }

private:
  struct Variable {
    llvm::AllocaInst *storage = nullptr;
    llvm::ConstantInt *immediate = nullptr; ///< The compiler writes it into the text as a signed number.
  };

  Variable variableOf(const Operand &operand) const;
  llvm::Value *convert(llvm::Value *value, llvm::Type *type, bool isSigned);
  llvm::Value *pointerOf(const Operand &operand, llvm::Type *type);
  llvm::Value *compute(const Operand &operand, ScalarType type);
  llvm::Value *unreadable(llvm::Type *type);

  llvm::Function &function_;
  std::vector<Variable> arguments_, registers_;
  llvm::DenseMap<uint64_t, llvm::BasicBlock *> labels_;
  unsigned outputs_ = 0;
  bool isSpoilt_ = false;
};

} // namespace cudalint::ptx
