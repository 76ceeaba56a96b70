#include "analysis/ir/Padding.h"

#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace cudalint {
namespace {

using namespace llvm;

/// That of the most aligned of the usual structs, and the size past which a union is a set of buffers and not a value.
constexpr unsigned kUsualAlignment = 16, kLargestUnion = 256;

Type *elementOf(Type *type) { return type->isArrayTy() ? elementOf(type->getArrayElementType()) : type; }

bool hasUnion(const Type *type) {
  const auto *record = dyn_cast<StructType>(type);
  return (record && record->hasName() && record->getName().starts_with("union.")) || any_of(type->subtypes(), hasUnion);
}

} // namespace

unsigned paddedBytesOf(const Instruction &read, const MemoryObjects &objects) {
  const MemoryOperands operands = memoryOperandsOf(read);
  const auto *copy = dyn_cast<MemTransferInst>(&read);
  const auto *address = dyn_cast<GEPOperator>(operands.reads);
  if (read.isAtomic() ||
      (address && address->getSourceElementType()->isAggregateType() && !read.getType()->isIntegerTy(8) &&
       elementOf(address->getResultElementType()) == read.getType()))
    return 0;
  // A copy through a local variable is split into members and padding, and each has only its own alignment.
  const unsigned alignment = copy ? copy->getSourceAlign().valueOrOne().value() : 1;
  const bool isWhole = alignment >= 4 && objects.mayPointTo(operands.writes, Space::Global);
  unsigned bytes = 0;
  for (const ObjectId id : objects.targetsOf(*operands.reads)) {
    if (objects[id].space != Space::Shared)
      continue;
    const auto &buffer = *cast<GlobalVariable>(objects[id].value);
    Type *element = elementOf(buffer.getValueType());
    const unsigned size = element->isSized() ? read.getDataLayout().getTypeAllocSize(element).getFixedValue() : 0;
    const bool mayHoldStructs = element->isStructTy() || size == 1 || !objects[id].bytes;
    if (hasUnion(element) && size <= kLargestUnion)
      bytes = std::max(bytes, size);
    else if (mayHoldStructs && element != read.getType())
      bytes = std::max(bytes,
                       isWhole ? alignment
                               : std::max<unsigned>({alignment, kUsualAlignment,
                                                     static_cast<unsigned>(buffer.getAlign().valueOrOne().value())}));
  }
  return std::min(bytes, kLargestUnion);
}

} // namespace cudalint
