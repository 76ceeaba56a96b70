#include "validation/planning/KernelNeeds.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

namespace cudalint {
namespace {

using namespace llvm;

/// The parameter that the value is, or the field of one that it is loaded from.
std::optional<std::pair<unsigned, uint64_t>> argumentOf(const Value &value) {
  if (const auto *parameter = dyn_cast<Argument>(&value))
    return std::pair(parameter->getArgNo(), 0);
  const auto *load = dyn_cast<LoadInst>(&value);
  APInt offset(64, 0);
  const auto *record = load && load->getPointerAddressSpace() == 0
                           ? dyn_cast<Argument>(load->getPointerOperand()->stripAndAccumulateConstantOffsets(
                                 load->getDataLayout(), offset, /*AllowNonInbounds=*/true))
                           : nullptr;
  return record && record->hasByValAttr() ? std::optional(std::pair(record->getArgNo(), offset.getZExtValue()))
                                          : std::nullopt;
}

/// Whether it is a `__device__` or `__constant__` variable.
bool isTable(const Value &value) {
  const auto *variable = dyn_cast<GlobalVariable>(&value);
  return variable && variable->isExternallyInitialized();
}

} // namespace

KernelNeeds needsOf(const Function &kernel) {
  const Regex texture(R"((^|[^a-z])(tex|tld4|txq|suld|sust|sured|suq)\.)");
  // A fetch by index from one dimension, or any sample of two.
  const Regex plain(R"((^|[^a-z])tex\.(1d\.v4\.(.)32\.s32|2d\.v4\.(.)32\.))");
  KernelNeeds needs{.hasClusterSize = kernel.hasFnAttribute("nvvm.cluster_dim")};
  for (const Instruction &instruction : instructions(kernel)) {
    if (const auto *element = dyn_cast<GetElementPtrInst>(&instruction);
        element && isTable(*element->getPointerOperand()->stripPointerCasts()))
      for (const Value *index : element->indices())
        if (const auto argument = argumentOf(isa<CastInst>(index) ? *cast<CastInst>(index)->getOperand(0) : *index))
          needs.selectors.insert(*argument);
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (!call)
      continue;
    needs.callsPointer |= call->isIndirectCall();
    const auto *assembly = dyn_cast<InlineAsm>(call->getCalledOperand());
    const StringRef text = assembly ? assembly->getAsmString() : call->getCalledOperand()->getName();
    // The driver puts the address of the grid's barrier in these registers.
    needs.isCooperative |= text.contains("envreg1");
    if (!texture.match(text))
      continue;
    needs.usesTextures = true;
    SmallVector<StringRef> parts;
    if (const auto argument = plain.match(text, &parts) ? argumentOf(*call->getArgOperand(0)) : std::nullopt)
      needs.textures[*argument] = {parts[3].empty() ? 2U : 1U, parts[3] != "f" && parts[4] != "f"};
    else
      needs.hasOtherTextures = true;
  }
  return needs;
}

bool overflows(const Function &kernel, const LaunchPlan &plan) {
  DenseMap<const Value *, int64_t> values;
  const auto valueOf = [&](const Value &value) -> std::optional<int64_t> {
    if (const auto *number = dyn_cast<ConstantInt>(&value))
      return number->getValue().trySExtValue();
    if (const auto position = argumentOf(value))
      for (const ArgumentPlan &argument : plan.arguments)
        if (std::pair(argument.parameter, argument.offset) == position && isInteger(argument.type))
          return static_cast<int64_t>(argument.bits);
    return values.contains(&value) ? std::optional(values.lookup(&value)) : std::nullopt;
  };
  // A larger constant is a hash's, which is meant to wrap.
  const auto isSmall = [](const Value &value, int64_t number) { return !isa<Constant>(value) || isInt<20>(number); };
  for (const Instruction &instruction : instructions(kernel)) {
    const unsigned operation = instruction.getOpcode();
    if (const auto same = isa<CastInst, FreezeInst>(instruction) ? valueOf(*instruction.getOperand(0)) : std::nullopt)
      values[&instruction] = *same;
    if (!isa<BinaryOperator>(instruction) || !instruction.getType()->isIntegerTy())
      continue;
    const Value &left = *instruction.getOperand(0), &right = *instruction.getOperand(1);
    const std::optional<int64_t> a = valueOf(left), b = valueOf(right);
    const unsigned bits = instruction.getType()->getIntegerBitWidth();
    if (instruction.isShift() && b >= bits)
      return true;
    if (!a || !b || !isInt<32>(*a) || !isInt<32>(*b) || !isSmall(left, *a) || !isSmall(right, *b) ||
        !is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, operation))
      continue;
    values[&instruction] = operation == Instruction::Mul ? *a * *b : operation == Instruction::Add ? *a + *b : *a - *b;
    if (bits >= 32 && !isInt<32>(values[&instruction]))
      return true;
  }
  return false;
}

} // namespace cudalint
