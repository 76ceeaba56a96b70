// The instructions that a set of roots depends on, through values, branches and memory.
#pragma once

#include "analysis/ir/LoopCounts.h"
#include "analysis/ir/MemoryObjects.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>

namespace cudalint {

/// A flattened kernel and the analyses that every later stage needs.
struct KernelGraph {
  explicit KernelGraph(llvm::Function &kernel);

  llvm::Function &function;
  llvm::DominatorTree dominators;
  llvm::PostDominatorTree postDominators;
  llvm::LoopInfo loops;
  LoopCounts counts;
  MemoryObjects objects;
  /// The blocks whose branches decide whether a block runs.
  llvm::DenseMap<const llvm::BasicBlock *, llvm::SmallVector<const llvm::BasicBlock *, 2>> controllers;
  /// The instructions that may write each shared or local object.
  std::vector<std::vector<const llvm::Instruction *>> writers;
};

class Slice {
public:
  explicit Slice(const KernelGraph &graph) : graph_(graph), needsContents_(graph.objects.all().size()) {}

  /// Adds the instruction with all that it needs: its operands, and what it reads.
  void addWhole(const llvm::Instruction &instruction);
  /// Adds what decides whether an access runs and where it points, but not the data that it moves.
  void addAddress(const llvm::Instruction &access);
  void addContents(ObjectId object);

  bool hasWhole(const llvm::Instruction &instruction) const { return whole_.contains(&instruction); }
  bool hasContents(ObjectId object) const { return needsContents_[object]; }

private:
  void need(const llvm::Value *value);
  void needBlock(const llvm::BasicBlock &block);
  void needContents(ObjectId object);
  void close();

  const KernelGraph &graph_;
  llvm::DenseSet<const llvm::Instruction *> whole_;
  llvm::DenseSet<const llvm::BasicBlock *> blocks_;
  std::vector<bool> needsContents_;
  std::vector<const llvm::Instruction *> pending_;
};

} // namespace cudalint
