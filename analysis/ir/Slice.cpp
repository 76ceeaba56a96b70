#include "analysis/ir/Slice.h"

#include "analysis/ptx/Calls.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cudalint {

using namespace llvm;

KernelGraph::KernelGraph(Function &kernel)
    : function(kernel), dominators(kernel), postDominators(kernel), loops(dominators),
      counts(countLoops(kernel, dominators, loops)), objects(kernel), writers(objects.all().size()) {
  for (const BasicBlock &block : kernel) {
    if (block.getTerminator()->getNumSuccessors() < 2)
      continue;
    const DomTreeNode *rejoin = postDominators[&block]->getIDom();
    for (const BasicBlock *successor : successors(&block))
      for (const DomTreeNode *node = postDominators[successor]; node && node != rejoin; node = node->getIDom())
        controllers[node->getBlock()].push_back(&block);
  }
  for (const Instruction &instruction : instructions(kernel))
    if (const Value *pointer = memoryOperandsOf(instruction).writes) {
      for (const ObjectId id : objects.targetsOf(*pointer))
        if (objects[id].space != Space::Global)
          writers[id].push_back(&instruction);
    }
}

void Slice::need(const Value *value) {
  if (const auto *instruction = dyn_cast_or_null<Instruction>(value); instruction && whole_.insert(instruction).second)
    pending_.push_back(instruction);
}

void Slice::needBlock(const BasicBlock &block) {
  if (const auto found = graph_.controllers.find(&block);
      blocks_.insert(&block).second && found != graph_.controllers.end())
    for (const BasicBlock *controller : found->second)
      need(controller->getTerminator());
}

void Slice::needContents(ObjectId object) {
  if (needsContents_[object])
    return;
  needsContents_[object] = true;
  for (const Instruction *writer : graph_.writers[object])
    need(writer);
}

void Slice::close() {
  while (!pending_.empty()) {
    const Instruction &instruction = *pending_.back();
    pending_.pop_back();
    needBlock(*instruction.getParent());
    for (const Value *operand : instruction.operand_values())
      need(operand);
    if (const auto *phi = dyn_cast<PHINode>(&instruction))
      for (const BasicBlock *from : phi->blocks())
        need(from->getTerminator());
    if (const Value *pointer = memoryOperandsOf(instruction).reads)
      for (const ObjectId id : graph_.objects.targetsOf(*pointer))
        needContents(id);
  }
}

void Slice::addWhole(const Instruction &instruction) {
  need(&instruction);
  close();
}

void Slice::addAddress(const Instruction &access) {
  const MemoryOperands operands = memoryOperandsOf(access);
  need(operands.reads);
  need(operands.writes);
  if (const auto *bulk = dyn_cast<MemIntrinsic>(&access))
    need(bulk->getLength());
  needBlock(*access.getParent());
  close();
}

void Slice::addContents(ObjectId object) {
  needContents(object);
  close();
}

} // namespace cudalint
