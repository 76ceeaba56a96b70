#include "validation/planning/Contents.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr uint64_t kLargestElement = 4096;

std::vector<Field> fieldsOf(Type *type, const DataLayout &layout) {
  std::vector<Field> fields;
  for (const Leaf &leaf : leavesOf(type, layout, kMostFields))
    if (const std::optional<Scalar> scalar = scalarOf(*leaf.type))
      fields.push_back({leaf.offset, *scalar});
  return fields;
}

Type *innermostElement(Type *type) {
  while (type->isArrayTy())
    type = type->getArrayElementType();
  return type;
}

/// The 16-bit floats are structs around an integer, and only their names tell them apart.
std::optional<Scalar> smallFloatIn(Type *type) {
  const auto *record = dyn_cast<StructType>(type);
  const StringRef name = record && record->hasName() ? record->getName() : "";
  if (name.contains("__half") || name.contains("c10::Half"))
    return Scalar::F16;
  if (name.contains("__nv_bfloat16") || name.contains("c10::BFloat16"))
    return Scalar::BF16;
  return std::nullopt;
}

/// The struct that the address indexes, or else the type that is loaded or stored. Null for a plain copy.
Type *elementTypeAt(const Site &site) {
  const MemoryOperands operands = memoryOperandsOf(*site.instruction);
  Type *record = nullptr;
  const Value *pointer = site.kind == AccessKind::Write ? operands.writes : operands.reads;
  while (const auto *address = dyn_cast_or_null<GEPOperator>(pointer)) {
    if (Type *indexed = innermostElement(address->getSourceElementType()); indexed->isStructTy())
      record = indexed;
    pointer = address->getPointerOperand();
  }
  if (record)
    return record;
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(site.instruction))
    return site.instruction->getOperand(1)->getType();
  return isa<LoadInst, StoreInst>(site.instruction) ? getLoadStoreType(site.instruction) : nullptr;
}

/// Where a buffer is used as several types, the one that says most about its numbers.
int rankOf(Type *type, const DataLayout &layout) {
  if (!type || layout.getTypeAllocSize(type) > kLargestElement || fieldsOf(type, layout).empty())
    return 0;
  if (smallFloatIn(type))
    return 4;
  const bool hasReals = any_of(fieldsOf(type, layout), [](const Field &field) { return isReal(field.type); });
  return !hasReals ? 1 : type->isStructTy() ? 3 : 2;
}

std::set<const Site *> sitesOf(const KernelProbe &probe, const LaunchPlan &plan, unsigned buffer) {
  const KernelGraph &graph = probe.graph();
  std::vector<const Value *> names{graph.function.getParent()->getNamedGlobal(plan.buffers[buffer].symbol)};
  for (const ArgumentPlan &argument : plan.arguments)
    if (argument.buffer == buffer)
      names.push_back(graph.function.getArg(argument.parameter));
  std::set<const Site *> sites;
  for (const Site &site : probe.program().sites)
    for (const ObjectId id : site.targets)
      if (const MemoryObject &object = graph.objects[id];
          id && object.space != Space::Local && is_contained(names, object.value))
        sites.insert(&site);
  return sites;
}

void setElement(BufferPlan &buffer, Type *type, const DataLayout &layout) {
  if (const std::optional<Scalar> small = smallFloatIn(type)) {
    buffer.fields = {{0, *small}};
    buffer.stride = bytesOf(*small);
    return;
  }
  buffer.fields = fieldsOf(type, layout);
  buffer.stride = layout.getTypeAllocSize(type);
}

/// Integers that are only moved or computed with may well be packed floats.
void treatIntegersAsBits(BufferPlan &buffer) {
  std::vector<Field> fields;
  for (const Field &field : buffer.fields)
    if (!isInteger(field.type) || field.type == Scalar::I8)
      fields.push_back(field);
    else
      for (uint32_t offset = 0; offset < bytesOf(field.type); offset += bytesOf(Scalar::Bits))
        fields.push_back({field.offset + offset, Scalar::Bits});
  buffer.fields = fields;
}

} // namespace

std::optional<Scalar> scalarOf(const Type &type) {
  if (type.isPointerTy())
    return Scalar::Pointer;
  if (type.isFloatingPointTy())
    return type.isHalfTy()     ? Scalar::F16
           : type.isBFloatTy() ? Scalar::BF16
           : type.isFloatTy()  ? Scalar::F32
                               : Scalar::F64;
  const unsigned bits = type.getScalarSizeInBits();
  if (!type.isIntegerTy() || bits > 64)
    return std::nullopt;
  return bits <= 8 ? Scalar::I8 : bits <= 16 ? Scalar::I16 : bits <= 32 ? Scalar::I32 : Scalar::I64;
}

void describeContents(const KernelProbe &probe, const BlockUse &use, uint64_t indexLimit, LaunchPlan &plan) {
  const Module &module = *probe.graph().function.getParent();
  const DataLayout &layout = module.getDataLayout();
  indexLimit = std::min(indexLimit, use.smallestIndexedShared);
  if (use.dynamicShared.isIndexedByData)
    indexLimit = std::min(indexLimit, plan.sharedBytes / std::max((*use.dynamicShared.sites.begin())->bytes, 1U));
  std::vector<BufferPlan *> steering;
  for (auto [index, buffer] : enumerate(plan.buffers)) {
    std::set<const Site *> sites = sitesOf(probe, plan, index);
    sites.insert(use.buffers[index].sites.begin(), use.buffers[index].sites.end());
    const GlobalVariable *variable = module.getNamedGlobal(buffer.symbol);
    Type *element = variable ? innermostElement(variable->getValueType()) : nullptr;
    bool steers = false, isWritten = false;
    const ConstantInt *awaited = nullptr;
    buffer.isRead = sites.empty() || use.followsLoadedPointer;
    for (const Site *site : sites) {
      if (Type *type = elementTypeAt(*site); !variable && rankOf(type, layout) > rankOf(element, layout))
        element = type;
      steers |= site->kind != AccessKind::Write && probe.steers(*site->instruction);
      buffer.isRead |= site->kind != AccessKind::Write;
      isWritten |= site->kind != AccessKind::Read;
      if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(site->instruction))
        awaited = awaited ? awaited : dyn_cast<ConstantInt>(swap->getCompareOperand());
    }
    // A variable that the kernel updates is a counter or a flag, which has to start as declared.
    buffer.keepsInitializer |= variable && isWritten;
    if (rankOf(element, layout))
      setElement(buffer, element, layout);
    if (use.buffers[index].isIndexedByData)
      indexLimit = std::min(indexLimit, buffer.bytes / buffer.stride);
    // That number marks a free lock or an empty slot, and with any other the kernel may wait for ever.
    if (awaited && awaited->getBitWidth() <= 64)
      buffer.leastInteger = buffer.mostInteger = awaited->getSExtValue();
    else if (steers)
      steering.push_back(&buffer);
    else
      treatIntegersAsBits(buffer);
  }
  for (BufferPlan *buffer : steering) {
    buffer->mostInteger = static_cast<int64_t>(std::max<uint64_t>(indexLimit, 1) - 1);
    // A lone integer is a count or a size, and 0 would leave nothing to do.
    buffer->leastInteger = buffer->bytes == buffer->stride ? buffer->mostInteger : 0;
  }
}

void addPointee(const KernelProbe &probe, unsigned table, uint64_t bytes, LaunchPlan &plan) {
  constexpr uint64_t kAlignment = 256, kMostParts = 1 << 16, kMostBytesOfParts = 256 << 20;
  const DataLayout &layout = probe.graph().function.getDataLayout();
  const BufferPlan &pointers = plan.buffers[table];
  BufferPlan pointee{.name = "*" + pointers.name, .mostInteger = 1};
  const auto perElement = count_if(pointers.fields, [](const Field &field) { return field.type == Scalar::Pointer; });
  pointee.parts = std::clamp<uint64_t>(pointers.bytes / pointers.stride * perElement, 1, kMostParts);
  pointee.partBytes = alignTo(std::min(bytes, kMostBytesOfParts / pointee.parts), kAlignment);
  pointee.bytes = (pointee.parts - 1) * pointee.partBytes + bytes;
  Type *element = nullptr;
  for (const Site &site : probe.program().sites)
    if (Type *type = elementTypeAt(site);
        is_contained(site.targets, kOtherGlobalMemory) &&
        (rankOf(type, layout) > rankOf(element, layout) || isa_and_present<PointerType>(type)))
      element = isa_and_present<PointerType>(element) ? element : type;
  if (element)
    setElement(pointee, element, layout);
  plan.buffers[table].pointee = plan.buffers.size();
  plan.buffers.push_back(std::move(pointee));
}

} // namespace cudalint
