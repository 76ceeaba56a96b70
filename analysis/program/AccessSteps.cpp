// The part of `StepBuilder` that gives an instruction which touches memory its site and its step.
#include "analysis/program/StepBuilder.h"

#include "analysis/ir/Padding.h"
#include "analysis/program/AddressSpace.h"

#include <llvm/IR/IntrinsicInst.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Only as far as it bears on which bits stay undefined.
Operation operationOfAtomic(const Instruction &atomic) {
  const auto *update = dyn_cast<AtomicRMWInst>(&atomic);
  switch (update ? update->getOperation() : AtomicRMWInst::BAD_BINOP) {
  case AtomicRMWInst::Xchg: return Operation::Pick;
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub: return Operation::Add;
  case AtomicRMWInst::And: return Operation::And;
  case AtomicRMWInst::Or: return Operation::Or;
  case AtomicRMWInst::UMin:
  case AtomicRMWInst::UIncWrap:
  case AtomicRMWInst::UDecWrap: return Operation::UMin;
  default: return Operation::Opaque;
  }
}

} // namespace

SiteId StepBuilder::addSite(const Instruction &instruction, AccessKind kind, const Value &pointer, Align alignment,
                            Type *type) {
  const bool reads = memoryOperandsOf(instruction).reads == &pointer && kind != AccessKind::Write;
  const Loop *loop = graph_.loops.getLoopFor(instruction.getParent());
  program_.sites.push_back({
      .instruction = &instruction,
      .kind = kind,
      .targets = graph_.objects.targetsOf(pointer),
      .leaves = type ? leavesOf(type, layout_, kMaxLeaves) : SmallVector<Leaf, 1>(),
      .bytes = type ? static_cast<uint32_t>(layout_.getTypeStoreSize(type)) : 0,
      .alignment = static_cast<uint8_t>(std::min<uint64_t>(alignment.value(), 16)),
      .provableAlignment = static_cast<uint8_t>(compiler_.provableAlignment(pointer)),
      .paddedBytes = static_cast<uint16_t>(reads ? paddedBytesOf(instruction, graph_.objects) : 0),
      .origin = originOf(pointer),
      .isRecorded = isRecordedAccess(instruction, graph_, liveness_, program_.detail),
      .isVolatile = instruction.isVolatile(),
      .isPtx = instruction.hasMetadata(kPtxMark) || instruction.hasMetadata(kMatrixMark),
      .isMatrix = instruction.hasMetadata(kMatrixMark),
      .isAsync = instruction.hasMetadata(kAsyncMark),
      .isUnbanked = instruction.hasMetadata(kUnbankedMark),
      .isBulk = instruction.hasMetadata(kBulkMark),
      .isDescribed = instruction.hasMetadata(kDescribedMark),
      .mayReadLess = reads && instruction.hasMetadata(kPartialMark),
      .mayWait = unmodelled_.waits.contains(&instruction),
      .storesUniformValue = isa<StoreInst>(instruction) && !threads_.varies(*instruction.getOperand(0)),
      .isFixedInLoop = loop && compiler_.unrollingOf(*loop) != Unrolling::Full && compiler_.isInvariant(pointer, *loop),
  });
  return program_.sites.size() - 1;
}

void StepBuilder::translateAccess(const Instruction &instruction) {
  const bool isWhole = slice_.hasWhole(instruction);
  if (!isWhole && !isRecordedAccess(instruction, graph_, liveness_, program_.detail))
    return;
  const MemoryOperands operands = memoryOperandsOf(instruction);
  const Value &pointer = operands.writes ? *operands.writes : *operands.reads;
  Step step{.movesData = isWhole, .a = slotOf(pointer)};
  if (const auto *load = dyn_cast<LoadInst>(&instruction)) {
    step.kind = StepKind::Load;
    step.site = addSite(instruction, load->isAtomic() ? AccessKind::Atomic : AccessKind::Read, pointer,
                        load->getAlign(), load->getType());
  } else if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
    const Value *value = store->getValueOperand();
    step.kind = StepKind::Store;
    step.site = addSite(instruction, store->isAtomic() ? AccessKind::Atomic : AccessKind::Write, pointer,
                        store->getAlign(), value->getType());
    step.b = isWhole ? slotOf(*value) : kNoSlot;
    const auto *source =
        dyn_cast<LoadInst>(isa<BitCastInst, FreezeInst>(value) ? cast<Instruction>(value)->getOperand(0) : value);
    if (source && !source->isVolatile() && isRecordedAccess(*source, graph_, liveness_, program_.detail))
      step.c = slotOf(*source->getPointerOperand());
  } else if (const auto *bulk = dyn_cast<MemIntrinsic>(&instruction)) {
    const auto *copy = dyn_cast<MemTransferInst>(bulk);
    step.kind = copy ? StepKind::Copy : StepKind::Fill;
    step.site = addSite(instruction, AccessKind::Write, pointer, bulk->getDestAlign().valueOrOne(), nullptr);
    step.b = slotOf(*bulk->getArgOperand(1));
    step.c = slotOf(*bulk->getLength());
    if (copy)
      addSite(instruction, AccessKind::Read, *operands.reads, copy->getSourceAlign().valueOrOne(), nullptr);
  } else {
    Type *type = instruction.getOperand(1)->getType();
    step.kind = StepKind::Atomic;
    step.operation = operationOfAtomic(instruction);
    step.b = isWhole ? slotOf(*instruction.getOperand(instruction.getNumOperands() - 1)) : kNoSlot;
    step.site = addSite(instruction, AccessKind::Atomic, pointer, layout_.getABITypeAlign(type), type);
  }
  if (isWhole && !instruction.getType()->isVoidTy())
    step.out = slotOf(instruction);
  steps_->push_back(step);
}

} // namespace cudalint
