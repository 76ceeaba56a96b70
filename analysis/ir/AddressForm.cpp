#include "analysis/ir/AddressForm.h"

#include "analysis/ptx/Calls.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Instructions.h>

namespace cudalint {
namespace {

using namespace llvm;
using Terms = std::vector<AddressTerm>;

/// A value with more terms than this, or deeper in an address, is not taken apart.
constexpr size_t kMostTerms = 32;
constexpr unsigned kDeepest = 64;

bool startsToMove(const Instruction &instruction, const KernelGraph &graph) {
  if (const auto *call = dyn_cast<CallBase>(&instruction)) {
    const CallInfo info = classifyCall(*call);
    return info.kind != CallKind::Pure &&
           !(info.kind == CallKind::SpecialRegister &&
             is_contained({SpecialRegister::BlockSize, SpecialRegister::GridSize, SpecialRegister::WarpSize},
                          static_cast<SpecialRegister>(info.mode)));
  }
  const MemoryOperands operands = memoryOperandsOf(instruction);
  return isa<PHINode>(instruction) || operands.writes ||
         (operands.reads &&
          any_of(graph.objects.targetsOf(*operands.reads), [&](ObjectId id) { return !graph.writers[id].empty(); }));
}

/// Empty where both move.
std::optional<Terms> productOf(const Terms &a, const Terms &b) {
  Terms product;
  for (const AddressTerm &left : a)
    for (AddressTerm term : b) {
      if (left.variable && term.variable)
        return std::nullopt;
      term.scale = static_cast<int64_t>(static_cast<uint64_t>(term.scale) * left.scale);
      term.variable = term.variable ? term.variable : left.variable;
      term.isCounter |= left.isCounter;
      append_range(term.factors, left.factors);
      product.push_back(std::move(term));
    }
  return product;
}

} // namespace

AddressForms::AddressForms(const KernelGraph &graph) : graph_(graph) {
  for (const BasicBlock *block : ReversePostOrderTraversal<const Function *>(&graph.function))
    for (const Instruction &instruction : *block)
      if (startsToMove(instruction, graph) ||
          any_of(instruction.operand_values(), [&](const Value *each) { return moving_.contains(each); }))
        moving_.insert(&instruction);
}

std::optional<Terms> AddressForms::expand(const Instruction &instruction, unsigned depth) {
  const auto operand = [&](unsigned index) { return termsOf(*instruction.getOperand(index), depth); };
  const auto sum = [](Terms terms, const std::optional<Terms> &more) -> std::optional<Terms> {
    if (!more)
      return std::nullopt;
    append_range(terms, *more);
    return terms;
  };
  if (isa<GetElementPtrInst>(instruction)) {
    std::optional<Terms> terms = operand(0);
    for (auto index = gep_type_begin(instruction); terms && index != gep_type_end(instruction); ++index)
      if (index.isSequential()) {
        const uint64_t bytes = index.getSequentialElementStride(instruction.getDataLayout()).getFixedValue();
        terms = sum(*terms, productOf(termsOf(*index.getOperand(), depth), {{static_cast<int64_t>(bytes)}}));
      }
    return terms;
  }
  if (const auto *phi = dyn_cast<PHINode>(&instruction)) {
    const Loop *loop = graph_.loops.getLoopFor(phi->getParent());
    if (!loop || loop->getHeader() != phi->getParent())
      return phi->getNumOperands() == 1 ? std::optional(operand(0)) : std::nullopt;
    // A counter is its start, plus its step for each pass. Meanwhile, `terms_` has it as a variable of its own.
    Terms step = termsOf(*phi->getIncomingValueForBlock(loop->getLoopLatch()), depth);
    if (std::erase_if(step, [&](const AddressTerm &term) { return term.variable == phi; }) != 1)
      return std::nullopt;
    return sum(termsOf(*phi->getIncomingValueForBlock(loop->getLoopPreheader()), depth),
               productOf(step, {{1, {}, phi, true}}));
  }
  const auto *amount = instruction.isShift() ? dyn_cast<ConstantInt>(instruction.getOperand(1)) : nullptr;
  switch (instruction.getOpcode()) {
  case Instruction::Add: return sum(operand(0), operand(1));
  case Instruction::Sub: return sum(operand(0), productOf(operand(1), {{-1}}));
  case Instruction::Mul: return productOf(operand(0), operand(1));
  case Instruction::Shl:
    return amount ? productOf(operand(0), {{int64_t{1} << amount->getLimitedValue(32)}}) : std::nullopt;
  default: return isa<CastInst, FreezeInst>(instruction) ? std::optional(operand(0)) : std::nullopt;
  }
}

Terms AddressForms::termsOf(const Value &value, unsigned depth) {
  if (const auto *number = dyn_cast<ConstantInt>(&value); number && number->getBitWidth() <= 64)
    return {{number->getSExtValue()}};
  const auto [entry, isNew] = terms_.try_emplace(
      &value, Terms{moving_.contains(&value) ? AddressTerm{.variable = &value} : AddressTerm{.factors = {&value}}});
  const auto *instruction = dyn_cast<Instruction>(&value);
  if (!isNew || !instruction || depth == kDeepest)
    return entry->second;
  if (std::optional<Terms> terms = expand(*instruction, depth + 1); terms && terms->size() <= kMostTerms)
    terms_[&value] = std::move(*terms);
  return terms_[&value];
}

Terms AddressForms::movingTermsOf(const Value &pointer) {
  terms_.clear();
  Terms terms = termsOf(pointer, 0);
  std::erase_if(terms, [](const AddressTerm &term) { return !term.variable || term.scale == 0; });
  return terms;
}

bool AddressForms::isSize(const Value &value) const {
  SmallSetVector<const Value *, 8> derived;
  derived.insert(&value);
  for (size_t next = 0; next < derived.size(); ++next)
    for (const Use &use : derived[next]->uses()) {
      const auto &user = *cast<Instruction>(use.getUser());
      if (isa<ICmpInst, PHINode>(user) || (user.isIntDivRem() && use.getOperandNo() == 1))
        return true;
      if (!moving_.contains(&user) || user.getOpcode() == Instruction::Add)
        derived.insert(&user);
    }
  return false;
}

} // namespace cudalint
