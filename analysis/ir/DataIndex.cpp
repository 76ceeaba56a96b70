#include "analysis/ir/DataIndex.h"

#include "analysis/ir/MemoryObjects.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cudalint {

using namespace llvm;

bool isIndexedByDataAlone(const Instruction &access) {
  const MemoryOperands operands = memoryOperandsOf(access);
  SmallSetVector<const Value *, 16> sources;
  sources.insert(operands.writes ? operands.writes : operands.reads);
  bool hasLoad = false;
  for (size_t next = 0; next < sources.size(); ++next) {
    const auto *source = dyn_cast_or_null<Instruction>(sources[next]);
    if (const auto *load = dyn_cast_or_null<LoadInst>(source)) {
      if (isa<AllocaInst>(getUnderlyingObject(load->getPointerOperand())))
        return false;
      hasLoad = true;
    } else if (const auto *call = dyn_cast_or_null<CallBase>(source);
               (call && (call->arg_empty() || call->isInlineAsm() || call->mayReadOrWriteMemory())) ||
               isa_and_nonnull<AtomicRMWInst, AtomicCmpXchgInst>(source)) {
      // An atomic's ticket picks a slot that no other thread gets.
      return false;
    } else if (source) {
      sources.insert_range(source->operand_values());
    }
  }
  return hasLoad;
}

} // namespace cudalint
