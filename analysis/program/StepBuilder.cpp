#include "analysis/program/StepBuilder.h"

#include "analysis/program/AddressSpace.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

using namespace llvm;

void appendLeaves(Type *type, uint64_t offset, const DataLayout &layout, size_t limit, SmallVectorImpl<Leaf> &leaves) {
  if (auto *record = dyn_cast<StructType>(type)) {
    for (const auto &[index, field] : enumerate(record->elements()))
      appendLeaves(field, offset + layout.getStructLayout(record)->getElementOffset(index), layout, limit, leaves);
  } else if (isa<ArrayType, FixedVectorType>(type)) {
    Type *element = type->getContainedType(0);
    const uint64_t count =
        type->isArrayTy() ? type->getArrayNumElements() : cast<FixedVectorType>(type)->getNumElements();
    for (uint64_t index = 0; index < std::min<uint64_t>(count, limit); ++index)
      appendLeaves(element, offset + index * layout.getTypeAllocSize(element), layout, limit, leaves);
  } else if (leaves.size() < limit && type->isSized()) {
    leaves.push_back({static_cast<uint32_t>(offset), static_cast<uint32_t>(layout.getTypeStoreSize(type)), type});
  }
}

uint64_t leavesBefore(Type *type, ArrayRef<unsigned> indices, const DataLayout &layout) {
  uint64_t count = 0;
  for (const unsigned index : indices) {
    for (unsigned earlier = 0; earlier < index; ++earlier)
      count += leavesOf(GetElementPtrInst::getTypeAtIndex(type, earlier), layout, kMaxLeaves).size();
    type = GetElementPtrInst::getTypeAtIndex(type, index);
  }
  return count;
}

unsigned widthOf(const Type *type) {
  return type->isPointerTy() ? 64 : std::clamp(type->getScalarSizeInBits(), 1U, 64U);
}

bool isScalar(const Type *type) {
  return type->isPointerTy() || type->isFloatTy() || type->isDoubleTy() ||
         (type->isIntegerTy() && type->getIntegerBitWidth() <= 64);
}

Operation operationOf(unsigned opcode) {
  using enum Operation;
  switch (opcode) {
  case Instruction::Add: return Add;
  case Instruction::Sub: return Sub;
  case Instruction::Mul: return Mul;
  case Instruction::Shl: return Shl;
  case Instruction::And: return And;
  case Instruction::Or: return Or;
  case Instruction::Xor: return Xor;
  case Instruction::LShr: return LShr;
  case Instruction::AShr: return AShr;
  case Instruction::UDiv: return UDiv;
  case Instruction::SDiv: return SDiv;
  case Instruction::URem: return URem;
  case Instruction::SRem: return SRem;
  case Instruction::FAdd: return FAdd;
  case Instruction::FSub: return FSub;
  case Instruction::FMul: return FMul;
  case Instruction::FDiv: return FDiv;
  case Instruction::FNeg: return FNeg;
  default: return Opaque;
  }
}

const Value *stripOffsets(const Value &pointer) {
  const Value *origin = &pointer;
  while (isa<GEPOperator, AddrSpaceCastOperator, FreezeInst>(origin))
    origin = cast<User>(origin)->getOperand(0);
  return origin;
}

} // namespace

SmallVector<Leaf, 1> leavesOf(Type *type, const DataLayout &layout, size_t limit) {
  SmallVector<Leaf, 1> leaves;
  appendLeaves(type, 0, layout, limit, leaves);
  return leaves;
}

bool isRecordedAccess(const Instruction &instruction, const KernelGraph &graph, const Liveness &liveness,
                      Detail detail) {
  const MemoryOperands operands = memoryOperandsOf(instruction);
  const auto isVisible = [&](const Value *pointer) {
    return (detail != Detail::Grid && graph.objects.mayPointTo(pointer, Space::Shared)) ||
           graph.objects.mayPointTo(pointer, Space::Global);
  };
  return (isVisible(operands.reads) || isVisible(operands.writes)) && liveness.isLive(instruction);
}

StepBuilder::StepBuilder(const KernelGraph &graph, const Liveness &liveness, const CompilerModel &compiler,
                         const ThreadDependence &threads, const UnmodelledCode &unmodelled, const Slice &slice,
                         Program &program)
    : graph_(graph), layout_(graph.function.getDataLayout()), liveness_(liveness), compiler_(compiler),
      threads_(threads), unmodelled_(unmodelled), slice_(slice), program_(program) {
  if (program.detail != Detail::Grid)
    return;
  for (const Instruction &instruction : instructions(graph.function))
    if (const MemoryOperands operands = memoryOperandsOf(instruction);
        isRecordedAccess(instruction, graph, liveness, program.detail))
      for (const Value *pointer : {operands.reads, operands.writes})
        if (graph.objects.mayPointTo(pointer, Space::Global))
          indices_.add(*pointer);
  for (const Instruction &instruction : instructions(graph.function))
    if (isa<PHINode>(instruction) && indices_.contains(instruction))
      program.wide[&instruction] = allocate(1);
}

unsigned StepBuilder::slotCount(Type *type) const {
  return isa<StructType, ArrayType, VectorType>(type) ? std::max<size_t>(leavesOf(type, layout_, kMaxLeaves).size(), 1)
                                                      : 1;
}

Slot StepBuilder::allocate(unsigned count) {
  const Slot first = program_.registers.size();
  for (unsigned index = 0; index < count; ++index)
    program_.registers.push_back({unknownFrom(first, index)});
  return first;
}

Slot StepBuilder::constant(ThreadValue value) {
  program_.registers.push_back({value});
  return program_.registers.size() - 1;
}

Slot StepBuilder::slotOf(const Value &value) {
  if (const auto found = slots_.find(&value); found != slots_.end())
    return found->second;
  const unsigned count = slotCount(value.getType());
  const Slot first = allocate(count);
  if (const ObjectId id = graph_.objects.idOf(value))
    program_.registers[first] = {addressOf(id, graph_.objects[id].space)};
  else if (const auto *fixed = dyn_cast<Constant>(&value); fixed && !isa<UndefValue>(fixed))
    for (unsigned index = 0; index < count; ++index) {
      const Constant *part = fixed->getAggregateElement(index);
      program_.registers[first + index] = {
          valueOfConstant(part ? *part : *fixed, graph_.objects, layout_, first + index)};
    }
  return slots_[&value] = first;
}

Slot StepBuilder::originOf(const Value &pointer) {
  const Value *origin = stripOffsets(pointer);
  // Each phi that chooses among objects gets its second register, before the edges that set it are made.
  for (SmallVector<const Value *> pending{origin}; !pending.empty();) {
    const auto *phi = dyn_cast<PHINode>(pending.pop_back_val());
    if (!phi || origins_.contains(phi) || (phi == origin && graph_.objects.targetsOf(*phi).size() < 2))
      continue;
    origins_[phi] = allocate(1);
    for (const Value *incoming : phi->incoming_values())
      pending.push_back(stripOffsets(*incoming));
  }
  const auto found = origins_.find(origin);
  return found != origins_.end() ? found->second : slotOf(*origin);
}

Slot StepBuilder::wideOf(const Value &value) {
  const auto found = program_.wide.find(&value);
  return found != program_.wide.end() ? found->second : slotOf(value);
}

Slot StepBuilder::emit(Step step) {
  if (step.out == kNoSlot)
    step.out = allocate(1);
  steps_->push_back(step);
  return step.out;
}

Slot StepBuilder::compute(Operation operation, unsigned width, Slot a, Slot b) {
  return emit({.operation = operation, .width = static_cast<uint8_t>(width), .a = a, .b = b});
}

/// A pure function that is not modelled: equal operands give equal results, and nothing else is known.
Slot StepBuilder::opaque(const User &user, Operation operation) {
  const auto *call = dyn_cast<CallBase>(&user);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  Slot hash =
      constant(callee ? unknownFrom(xxh3_64bits(callee->getName()), 0) : unknownFrom(program_.registers.size(), 0));
  for (const Value *operand : call ? call->args() : user.operands())
    for (unsigned index = 0, count = slotCount(operand->getType()); index < count; ++index)
      hash = compute(operation, 64, hash, slotOf(*operand) + index);
  const unsigned count = slotCount(user.getType());
  if (count == 1)
    return hash;
  const Slot first = allocate(count);
  for (unsigned index = 0; index < count; ++index)
    emit({.operation = Operation::Pick, .out = first + index, .a = hash, .b = constant(index)});
  return first;
}

Slot StepBuilder::translateAddress(const Instruction &instruction, Slot (StepBuilder::*registerOf)(const Value &)) {
  SmallMapVector<Value *, APInt, 4> scaled;
  const unsigned width = layout_.getIndexTypeSizeInBits(instruction.getType());
  APInt fixed(width, 0);
  if (!cast<GEPOperator>(instruction).collectOffset(layout_, width, scaled, fixed))
    return opaque(instruction);
  Slot address = (this->*registerOf)(*instruction.getOperand(0));
  for (const auto &[index, stride] : scaled) {
    const Slot count = (this->*registerOf)(*index);
    const Slot bytes = stride.isOne() ? count : compute(Operation::Mul, 64, count, constant(stride.getSExtValue()));
    address = compute(Operation::Add, 64, address, bytes);
  }
  return fixed.isZero() ? address : compute(Operation::Add, 64, address, constant(fixed.getSExtValue()));
}

void StepBuilder::translateWide(const Instruction &instruction) {
  const bool narrows = instruction.getType()->isIntegerTy(32) && isa<BinaryOperator, TruncInst>(instruction);
  if (!narrows &&
      none_of(instruction.operand_values(), [&](const Value *each) { return program_.wide.contains(each); }))
    return;
  const Slot first = wideOf(*instruction.getOperand(0));
  const Slot wide = isa<GetElementPtrInst>(instruction) ? translateAddress(instruction, &StepBuilder::wideOf)
                    : isa<BinaryOperator>(instruction)
                        ? compute(operationOf(instruction.getOpcode()), 64, first, wideOf(*instruction.getOperand(1)))
                        : first;
  program_.wide[&instruction] = wide;
}

Slot StepBuilder::translateComparison(const CmpInst &comparison) {
  CmpInst::Predicate predicate =
      comparison.isFPPredicate() ? comparison.getOrderedPredicate() : comparison.getPredicate();
  Slot a = slotOf(*comparison.getOperand(0));
  Slot b = slotOf(*comparison.getOperand(1));
  if (is_contained({CmpInst::ICMP_UGT, CmpInst::ICMP_UGE, CmpInst::ICMP_SGT, CmpInst::ICMP_SGE, CmpInst::FCMP_OGT,
                    CmpInst::FCMP_OGE},
                   predicate)) {
    predicate = CmpInst::getSwappedPredicate(predicate);
    std::swap(a, b);
  }
  const auto compare = [&](Operation operation) {
    return compute(operation, widthOf(comparison.getOperand(0)->getType()), a, b);
  };
  switch (predicate) {
  case CmpInst::ICMP_EQ: return compare(Operation::Eq);
  case CmpInst::ICMP_NE: return compare(Operation::Ne);
  case CmpInst::ICMP_ULT: return compare(Operation::ULt);
  case CmpInst::ICMP_ULE: return compare(Operation::ULe);
  case CmpInst::ICMP_SLT: return compare(Operation::SLt);
  case CmpInst::ICMP_SLE: return compare(Operation::SLe);
  case CmpInst::FCMP_OEQ: return compare(Operation::FEq);
  case CmpInst::FCMP_ONE: return compare(Operation::FNe);
  case CmpInst::FCMP_OLT: return compare(Operation::FLt);
  case CmpInst::FCMP_OLE: return compare(Operation::FLe);
  default: return opaque(comparison);
  }
}

Slot StepBuilder::translateCast(const CastInst &cast) {
  const Slot a = slotOf(*cast.getOperand(0));
  const unsigned from = widthOf(cast.getSrcTy());
  const unsigned to = widthOf(cast.getDestTy());
  const auto unary = [&](Operation operation, unsigned width, Slot operand) {
    return compute(operation, width, operand, constant(0));
  };
  switch (cast.getOpcode()) {
  case Instruction::Trunc:
  case Instruction::PtrToInt: return to < from ? unary(Operation::Truncate, to, a) : a;
  case Instruction::ZExt:
  case Instruction::IntToPtr: return from < to ? unary(Operation::ZeroExtend, from, a) : a;
  case Instruction::SIToFP: return unary(Operation::SignedToReal, to, a);
  case Instruction::UIToFP: return unary(Operation::SignedToReal, to, unary(Operation::ZeroExtend, from, a));
  case Instruction::FPToSI:
  case Instruction::FPToUI: return unary(Operation::RealToInteger, to, a);
  case Instruction::BitCast: return from == 32 ? a : opaque(cast, Operation::Opaque);
  default: return a;
  }
}

Slot StepBuilder::translateAggregate(const Instruction &instruction) {
  const Value &whole = *instruction.getOperand(0);
  const bool isInsert = isa<InsertValueInst, InsertElementInst>(instruction);
  const unsigned count = slotCount(whole.getType());
  uint64_t position = count;
  if (const auto *extract = dyn_cast<ExtractValueInst>(&instruction))
    position = leavesBefore(whole.getType(), extract->getIndices(), layout_);
  else if (const auto *insert = dyn_cast<InsertValueInst>(&instruction))
    position = leavesBefore(whole.getType(), insert->getIndices(), layout_);
  else if (const auto *index = dyn_cast<ConstantInt>(instruction.getOperand(isInsert ? 2 : 1)))
    position = index->getZExtValue();
  const unsigned part = slotCount(isInsert ? instruction.getOperand(1)->getType() : instruction.getType());
  if (position + part > count)
    return opaque(instruction);
  if (!isInsert)
    return slotOf(whole) + position;
  const Slot first = allocate(count);
  for (unsigned index = 0; index < count; ++index) {
    const bool isNew = index >= position && index < position + part;
    const Slot from = isNew ? slotOf(*instruction.getOperand(1)) + (index - position) : slotOf(whole) + index;
    emit({.kind = StepKind::Move, .out = first + index, .a = from});
  }
  return first;
}

Slot StepBuilder::translateValue(const Instruction &instruction) {
  if (isa<ExtractValueInst, InsertValueInst, ExtractElementInst, InsertElementInst>(instruction))
    return translateAggregate(instruction);
  if (isa<FreezeInst>(instruction))
    return slotOf(*instruction.getOperand(0));
  if (!isScalar(instruction.getType()) || !isScalar(instruction.getOperand(0)->getType())) {
    const bool isOnHalves =
        (isa<CastInst, BinaryOperator>(instruction)) &&
        (instruction.getType()->is16bitFPTy() || instruction.getOperand(0)->getType()->is16bitFPTy());
    return opaque(instruction, isOnHalves ? Operation::Opaque : Operation::Pick);
  }
  if (isa<GetElementPtrInst>(instruction))
    return translateAddress(instruction, &StepBuilder::slotOf);
  if (const auto *comparison = dyn_cast<CmpInst>(&instruction))
    return translateComparison(*comparison);
  if (const auto *cast = dyn_cast<CastInst>(&instruction))
    return translateCast(*cast);
  const auto operand = [&](unsigned index) {
    return index < instruction.getNumOperands() ? slotOf(*instruction.getOperand(index)) : constant(0);
  };
  if (isa<SelectInst>(instruction))
    return emit({.kind = StepKind::Select, .a = operand(0), .b = operand(1), .c = operand(2)});
  return compute(operationOf(instruction.getOpcode()), widthOf(instruction.getType()), operand(0), operand(1));
}

void StepBuilder::translateSync(const CallBase &call, SyncOp op, Slot a, Slot b) {
  steps_->push_back({.kind = StepKind::Sync,
                     .mode = static_cast<uint8_t>(op),
                     .a = a,
                     .b = b,
                     .site = static_cast<SiteId>(program_.sites.size())});
  program_.sites.push_back({.instruction = &call, .isDivergentBarrier = op >= SyncOp::Init && op != SyncOp::Issued});
  program_.waitsOutOfStep |= isWait(op) && threads_.isDivergent(*call.getParent());
}

void StepBuilder::translateWarpSync(const CallBase &call, const CallInfo &info, Slot members) {
  if (info.kind == CallKind::Vote && static_cast<VoteMode>(info.mode) == VoteMode::ActiveMask)
    return;
  steps_->push_back({.kind = StepKind::WarpSync,
                     .mode = info.kind == CallKind::WarpSync ? info.mode : static_cast<uint8_t>(SyncMode::Shuffle),
                     .members = members,
                     .site = static_cast<SiteId>(program_.sites.size())});
  program_.sites.push_back({.instruction = &call});
}

void StepBuilder::translateCall(const CallBase &call) {
  const CallInfo info = classifyCall(call);
  const bool needsResult = slice_.hasWhole(call) && !call.getType()->isVoidTy();
  const auto argument = [&](unsigned index) {
    return index < call.arg_size() ? slotOf(*call.getArgOperand(index)) : constant(0);
  };
  const auto result = [&] { return needsResult ? slotOf(call) : kNoSlot; };
  const Slot members = info.members ? slotOf(*info.members) : kNoSlot;
  switch (info.kind) {
  case CallKind::Barrier:
    steps_->push_back({.kind = StepKind::Barrier,
                       .mode = info.mode,
                       .out = result(),
                       .a = needsResult ? argument(1) : kNoSlot,
                       .site = static_cast<SiteId>(program_.sites.size())});
    program_.sites.push_back({.instruction = &call,
                              .isAlignedBarrier = info.isAligned,
                              .isDivergentBarrier = threads_.isDivergent(*call.getParent())});
    return;
  case CallKind::WarpSync:
  case CallKind::Shuffle:
  case CallKind::Vote: translateWarpSync(call, info, members); break;
  case CallKind::Sync: return translateSync(call, static_cast<SyncOp>(info.mode), argument(1), argument(2));
  case CallKind::Trap:
    steps_->push_back({.kind = StepKind::Trap, .site = static_cast<SiteId>(program_.sites.size())});
    return program_.sites.push_back({.instruction = &call});
  default:
    if (unmodelled_.waits.contains(&call))
      translateSync(call, SyncOp::Unknown, constant(0), constant(0));
    else if (info.kind == CallKind::Fence || info.exposesPointers)
      steps_->push_back({.kind = StepKind::Fence});
  }
  if (!needsResult)
    return;
  if (info.kind == CallKind::Pure && info.operation < Operation::Pick && isScalar(call.getType()))
    slots_[&call] = compute(info.operation, widthOf(call.getArgOperand(0)->getType()), argument(0), argument(1));
  else if (info.kind == CallKind::Pure)
    slots_[&call] = opaque(call, info.operation == Operation::Opaque ? Operation::Opaque : Operation::Pick);
  else if (info.kind == CallKind::SpecialRegister)
    emit({.kind = StepKind::SpecialRegister, .mode = info.mode, .axis = info.axis, .out = result()});
  else if (info.kind == CallKind::Shuffle)
    emit({.kind = StepKind::Shuffle,
          .mode = info.mode,
          .out = result(),
          .a = argument(1),
          .b = argument(2),
          .c = argument(3),
          .members = members});
  else if (info.kind == CallKind::Vote && info.mode != static_cast<uint8_t>(VoteMode::Match))
    emit({.kind = StepKind::Vote,
          .mode = info.mode,
          .out = result(),
          .a = argument(call.arg_size() > 1 && call.getArgOperand(0) == info.members ? 1 : 0),
          .members = members});
  else
    for (unsigned index = 0; index < slotCount(call.getType()); ++index)
      emit({.kind = StepKind::Unknown, .out = result() + index});
}

void StepBuilder::translate(const Instruction &instruction, std::vector<Step> &steps) {
  steps_ = &steps;
  if (const std::optional<DataBound> test = program_.detail == Detail::Grid && slice_.hasWhole(instruction)
                                                ? indices_.boundBy(instruction, graph_.objects)
                                                : std::nullopt)
    for (const Slot data : {slotOf(*test->data), wideOf(*test->data)})
      emit({.kind = StepKind::Choose, .mode = test->isExclusive, .out = data, .a = slotOf(*test->bound)});
  if (const MemoryOperands operands = memoryOperandsOf(instruction); operands.reads || operands.writes)
    translateAccess(instruction);
  else if (const auto *call = dyn_cast<CallBase>(&instruction))
    translateCall(*call);
  else if (slice_.hasWhole(instruction) && !instruction.getType()->isVoidTy() &&
           !isa<PHINode, AllocaInst>(instruction)) {
    const Slot slot = translateValue(instruction);
    slots_[&instruction] = slot;
    if (indices_.contains(instruction))
      translateWide(instruction);
  }
}

} // namespace cudalint
