#include "analysis/ir/MemoryObjects.h"

#include "analysis/ptx/Calls.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr unsigned kSharedAddressSpace = 3;
constexpr unsigned kConstantAddressSpace = 4;

bool unite(SmallVectorImpl<ObjectId> &into, ArrayRef<ObjectId> more) {
  const size_t before = into.size();
  for (const ObjectId id : SmallVector<ObjectId, 4>(more))
    if (!is_contained(into, id))
      into.push_back(id);
  return into.size() != before;
}

/// Clang fills a local table such as `{front, back}` from a constant, which then holds the buffers' addresses.
const Constant *fixedContentsOf(const Value *value) {
  const auto *variable = dyn_cast_or_null<GlobalVariable>(value);
  return variable && variable->isConstant() && variable->hasDefinitiveInitializer() ? variable->getInitializer()
                                                                                    : nullptr;
}

} // namespace

MemoryOperands memoryOperandsOf(const Instruction &instruction) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return {load->getPointerOperand(), nullptr};
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return {nullptr, store->getPointerOperand()};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return {instruction.getOperand(0), instruction.getOperand(0)};
  if (const auto *copy = dyn_cast<MemTransferInst>(&instruction))
    return {copy->getRawSource(), copy->getRawDest()};
  if (const auto *fill = dyn_cast<MemSetInst>(&instruction))
    return {nullptr, fill->getRawDest()};
  return {};
}

void MemoryObjects::add(const Value &value, Space space, uint64_t bytes) {
  const bool isDynamic = space == Space::Shared && cast<GlobalVariable>(value).isDeclaration();
  ObjectId id = isDynamic ? dynamicShared_ : 0;
  if (!id) {
    id = objects_.size();
    objects_.push_back({space, &value, isDynamic ? 0 : bytes});
    if (space == Space::Shared)
      shared_.push_back(id);
  }
  if (isDynamic)
    dynamicShared_ = id;
  ids_[&value] = id;
  targets_[&value] = {id};
}

/// Finds the variables in a constant operand.
void MemoryObjects::collect(const Value &value) {
  if (!isa<GlobalVariable, ConstantExpr, ConstantAggregate>(value) || targets_.contains(&value))
    return;
  if (const auto *variable = dyn_cast<GlobalVariable>(&value)) {
    const unsigned space = variable->getAddressSpace();
    Type *type = variable->getValueType();
    add(value,
        space == kSharedAddressSpace                               ? Space::Shared
        : space == kConstantAddressSpace || variable->isConstant() ? Space::Constant
                                                                   : Space::Global,
        type->isSized() ? variable->getDataLayout().getTypeAllocSize(type).getFixedValue() : 0);
    if (const Constant *table = fixedContentsOf(&value))
      collect(*table);
    return;
  }
  Targets targets;
  for (const Value *operand : cast<Constant>(value).operand_values()) {
    collect(*operand);
    unite(targets, targets_.lookup(operand));
  }
  targets_[&value] = targets;
}

MemoryObjects::MemoryObjects(const Function &kernel) : objects_(1) {
  const DataLayout &layout = kernel.getDataLayout();
  for (const Instruction &instruction : instructions(kernel))
    for (const Value *operand : instruction.operand_values())
      collect(*operand);
  for (const Argument &argument : kernel.args())
    if (Type *type = argument.getParamByValType())
      add(argument, Space::Local, layout.getTypeAllocSize(type));
    else if (argument.getType()->isPointerTy())
      add(argument, Space::Global, 0);
  for (const Instruction &instruction : instructions(kernel))
    if (const auto *local = dyn_cast<AllocaInst>(&instruction))
      add(instruction, Space::Local, local->getAllocationSize(layout).value_or(TypeSize::getZero()));

  for (const MemoryObject &object : objects_)
    contents_.push_back(targets_.lookup(fixedContentsOf(object.value)));
  for (const bool follows : {false, true}) {
    followsOtherMemory_ = follows;
    for (bool changed = true; changed;) {
      changed = false;
      for (const Instruction &instruction : instructions(kernel))
        changed |= propagate(instruction);
    }
  }

  for (const Instruction &instruction : instructions(kernel))
    if (const auto *call = dyn_cast<CallBase>(&instruction); call && classifyCall(*call).exposesPointers) {
      for (const Value *argument : call->args())
        expose(targets_.lookup(argument), instruction);
    } else if (const MemoryOperands operands = memoryOperandsOf(instruction);
               mayPointTo(operands.writes, Space::Global)) {
      for (const ObjectId id : targetsOf(*operands.writes))
        expose(contents_[id], instruction);
    }
}

void MemoryObjects::expose(ArrayRef<ObjectId> targets, const Instruction &through) {
  for (const ObjectId id : targets)
    if (id != kOtherGlobalMemory && !objects_[id].escape) {
      objects_[id].escape = &through;
      expose(contents_[id], through);
    }
}

/// A pointer that leads to none of the kernel's objects still leads somewhere, also after it is mixed with others.
MemoryObjects::Targets MemoryObjects::carriedBy(const Value &value) const {
  Targets targets = targets_.lookup(&value);
  if (followsOtherMemory_ && targets.empty() && value.getType()->isPointerTy() && !isa<Constant>(value) &&
      value.getType()->getPointerAddressSpace() != kSharedAddressSpace)
    return {kOtherGlobalMemory};
  return targets;
}

MemoryObjects::Targets MemoryObjects::derivedTargets(const Instruction &instruction) const {
  Targets targets;
  const auto inherit = [&](const Value *value) { unite(targets, carriedBy(*value)); };
  if (const auto *load = dyn_cast<LoadInst>(&instruction)) {
    if (!load->getType()->isFloatingPointTy())
      for (const ObjectId id : targetsOf(*load->getPointerOperand())) {
        unite(targets, contents_[id]);
        // The host has filled it, whatever the kernel stores there too.
        if (followsOtherMemory_ && isa_and_nonnull<Argument>(objects_[id].value))
          unite(targets, kOtherGlobalMemory);
      }
  } else if (isa<GetElementPtrInst>(instruction)) {
    inherit(instruction.getOperand(0));
  } else if (instruction.getOpcode() == Instruction::Sub && targets_.contains(instruction.getOperand(1))) {
    // The distance between two addresses is a number.
  } else if (!isa<CmpInst, AllocaInst>(instruction) && !instruction.getType()->isVoidTy()) {
    for (const Value *operand : instruction.operand_values())
      inherit(operand);
  }
  Type *type = instruction.getType();
  // A small number is no pointer to a local variable, even if it lay in one struct with such a pointer.
  if (isa<ExtractValueInst, LoadInst>(instruction) && type->isIntegerTy() && type->getIntegerBitWidth() < 64)
    erase_if(targets, [&](ObjectId id) { return objects_[id].space == Space::Local; });
  if (type->isPointerTy() ? type->getPointerAddressSpace() == kSharedAddressSpace : !type->isAggregateType())
    erase(targets, kOtherGlobalMemory);
  return targets;
}

bool MemoryObjects::propagate(const Instruction &instruction) {
  bool changed = false;
  if (const MemoryOperands operands = memoryOperandsOf(instruction); operands.writes) {
    Targets stored = isa<StoreInst>(instruction) ? carriedBy(*instruction.getOperand(0)) : Targets();
    if (isa<MemTransferInst>(instruction))
      for (const ObjectId id : targetsOf(*operands.reads))
        unite(stored, contents_[id]);
    for (const ObjectId id : targetsOf(*operands.writes))
      changed |= unite(contents_[id], stored);
    return changed;
  }
  const Targets targets = derivedTargets(instruction);
  return !targets.empty() && unite(targets_[&instruction], targets);
}

ArrayRef<ObjectId> MemoryObjects::targetsOf(const Value &pointer) const {
  if (const auto found = targets_.find(&pointer); found != targets_.end() && !found->second.empty())
    return found->second;
  if (pointer.getType()->getPointerAddressSpace() == kSharedAddressSpace && !shared_.empty())
    return shared_;
  return kOtherGlobalMemory;
}

bool MemoryObjects::mayPointTo(const Value *pointer, Space space) const {
  return pointer && any_of(targetsOf(*pointer), [&](ObjectId id) { return objects_[id].space == space; });
}

} // namespace cudalint
