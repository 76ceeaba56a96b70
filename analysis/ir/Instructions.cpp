#include "analysis/ir/Instructions.h"

#include "analysis/ptx/Calls.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/PatternMatch.h>

#include <unordered_map>

namespace cudalint {
namespace {

using namespace llvm;
using namespace PatternMatch;

// Integer logic has half the units of float arithmetic, and so has double. The rest are short routines.
constexpr float kLogic = 1.5, kDouble = 2, kConversion = 4, kSpecial = 8, kDivision = 20, kRoutine = 24;
constexpr float kMatrixProduct = 8;
/// nvcc unrolls a loop with a run-time count at least this many times.
constexpr float kPartialFactor = 4;

bool isSum(const Instruction &instruction) {
  return instruction.getOpcode() == Instruction::Add || isa<GetElementPtrInst>(instruction);
}

float slotsOfCall(const CallBase &call) {
  const CallInfo info = classifyCall(call);
  if (is_contained({CallKind::Ignored, CallKind::SpecialRegister, CallKind::Copy, CallKind::Fill}, info.kind))
    return 0;
  const auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand());
  StringRef name = assembly ? StringRef(assembly->getAsmString()) : call.getCalledOperand()->getName();
  if (name.contains("mma.") && !name.contains("wgmma"))
    return kMatrixProduct;
  if (!name.consume_front("__nv_"))
    return info.kind == CallKind::Shuffle ? kConversion : 1;
  const bool isPlain = any_of(std::array{"abs", "min", "max", "fma", "mul", "add", "_as_", "popc", "clz", "saturate"},
                              [&](const char *part) { return name.contains(part); });
  const bool isShort = name.starts_with("fast_") || name.contains("sqrt") || name.contains("exp") ||
                       name.contains('2') || name.contains("floor") || name.contains("ceil");
  return isPlain ? 1 : isShort ? kSpecial : kRoutine;
}

float slotsOf(const Instruction &instruction) {
  const auto hasFactor = [&] { return match(instruction.getOperand(1), m_Constant()); };
  const float wide = instruction.getType()->isIntegerTy(64) ? 2 : 1;
  switch (instruction.getOpcode()) {
  case Instruction::Call: return slotsOfCall(cast<CallBase>(instruction));
  case Instruction::Br: return cast<BranchInst>(instruction).isConditional() ? 1 : 0;
  case Instruction::FMul:
  case Instruction::Mul: {
    // It becomes part of a multiply-add.
    const auto *user = instruction.hasOneUse() ? cast<Instruction>(instruction.user_back()) : nullptr;
    return user && is_contained({Instruction::FAdd, Instruction::FSub, Instruction::Add}, user->getOpcode()) ? 0 : 1;
  }
  case Instruction::FDiv:
  case Instruction::FRem: return kSpecial;
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::URem:
  case Instruction::SRem:
    return wide * (match(instruction.getOperand(1), m_Power2()) ? kLogic : hasFactor() ? kConversion : kDivision);
  case Instruction::FPExt:
  case Instruction::FPTrunc:
  case Instruction::FPToSI:
  case Instruction::FPToUI:
  case Instruction::SIToFP:
  case Instruction::UIToFP: return kConversion;
  case Instruction::Shl:
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor: {
    // One instruction does any logic on three values, and one a shift and a sum. Two shifts around a mask become one.
    const auto *user = instruction.hasOneUse() ? cast<Instruction>(instruction.user_back()) : nullptr;
    const bool isShift = instruction.getOpcode() == Instruction::Shl;
    if (user && hasFactor() && (user->isBitwiseLogicOp() || (isShift ? isSum(*user) : user->isShift())))
      return isShift && user->isBitwiseLogicOp() &&
                     !match(instruction.getOperand(0), m_And(m_Shr(m_Value(), m_Constant()), m_Constant()))
                 ? 1
                 : 0;
    return isShift ? 1 : kLogic;
  }
  case Instruction::LShr:
  case Instruction::AShr:
  case Instruction::ICmp:
  case Instruction::FCmp:
  case Instruction::Select: return kLogic;
  default: return isa<BinaryOperator, GetElementPtrInst, SwitchInst>(instruction) ? 1 : 0;
  }
}

class InstructionCounter {
public:
  InstructionCounter(const KernelGraph &graph, const CompilerModel &compiler) : graph_(graph), compiler_(compiler) {}

  IssuedInstruction issue(const Instruction &instruction) {
    const Loop *loop = graph_.loops.getLoopFor(instruction.getParent());
    const uint32_t around = loop ? bitOfDepth(loop->getLoopDepth()) * 2 - 1 : 0;
    if (const auto *phi = dyn_cast<PHINode>(&instruction)) {
      values_[phi] = valueOfPhi(*phi, loop, around);
      return {&instruction, 0};
    }
    Known own{.number = hash_combine(instruction.getOpcode(), instruction.getType())};
    unsigned variables = 0;
    for (const Value *operand : instruction.operand_values()) {
      const Known known = values_.lookup(operand);
      own.changes |= known.changes;
      own.shifts |= known.shifts;
      own.number = hash_combine(own.number, isa<Instruction>(operand) ? hash_code(known.number) : hash_value(operand));
      variables += isa<Constant>(operand) && !operand->getType()->isPointerTy() ? 0 : !compiler_.isConstant(*operand);
    }
    float slots = slotsOf(instruction) * (computesInDouble(instruction) ? kDouble : 1);
    if (!isPure(instruction)) {
      own = {around, 0, hash_value(&instruction)};
      slots += graph_.objects.mayPointTo(memoryOperandsOf(instruction).reads, Space::Constant) ? 1 : 0;
    } else if (variables > 0 && !isLinear(instruction)) {
      own.changes |= std::exchange(own.shifts, 0);
    }
    values_[&instruction] = own;
    // A constant that is added goes into the instruction that uses the sum.
    const bool isOffset = variables == 1 && isSum(instruction);
    const Instruction *&first = firsts_[own.number];
    if (isOffset || (variables == 0 && !isa<CallBase, LoadInst>(instruction)) ||
        (first && graph_.dominators.dominates(first->getParent(), instruction.getParent())))
      return {&instruction, 0};
    first = &instruction;
    const Instruction *branch = instruction.getParent()->getTerminator();
    const bool endsLoop = loop && loop->isLoopExiting(instruction.getParent()) &&
                          (&instruction == branch || &instruction == branch->getOperand(0));
    return {&instruction,
            endsLoop && compiler_.unrollingOf(*loop) == Unrolling::Partial ? slots / kPartialFactor : slots,
            hoistingOf(loop, own.changes)};
  }

private:
  /// Each mask has a bit for the depth of a loop.
  struct Known {
    uint32_t changes = 0; ///< The loops that must compute it anew.
    uint32_t shifts = 0;  ///< Those whose unrolled copies only add a constant to it.
    size_t number = 0;    ///< Equal for values that are computed alike.
  };

  Known valueOfPhi(const PHINode &phi, const Loop *loop, uint32_t around) const {
    if (!loop || loop->getHeader() != phi.getParent())
      return compiler_.isConstant(phi) ? Known{0, around, hash_value(&phi)} : Known{around, 0, hash_value(&phi)};
    Known known = values_.lookup(phi.getIncomingValueForBlock(loop->getLoopPreheader()));
    const auto *next = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop->getLoopLatch()));
    const bool hasFixedStep =
        next && isSum(*next) && next->getOperand(0) == &phi && compiler_.isConstant(*next->getOperand(1));
    if (compiler_.isConstant(phi) || (hasFixedStep && compiler_.unrollingOf(*loop) != Unrolling::None))
      known.shifts |= bitOfDepth(loop->getLoopDepth());
    else
      known.changes |= hasFixedStep ? bitOfDepth(loop->getLoopDepth()) : around;
    known.number = hash_value(&phi);
    return known;
  }

  bool isPure(const Instruction &instruction) const {
    if (const auto *call = dyn_cast<CallBase>(&instruction))
      return is_contained({CallKind::Pure, CallKind::SpecialRegister}, classifyCall(*call).kind);
    if (const auto *load = dyn_cast<LoadInst>(&instruction))
      return all_of(graph_.objects.targetsOf(*load->getPointerOperand()), [&](ObjectId id) {
        return graph_.objects[id].space != Space::Global && graph_.writers[id].empty();
      });
    return !instruction.mayHaveSideEffects() && !instruction.isTerminator();
  }

  static bool isLinear(const Instruction &instruction) {
    return instruction.getType()->isIntOrPtrTy() &&
           (isa<GetElementPtrInst, CastInst, FreezeInst>(instruction) ||
            is_contained({Instruction::Add, Instruction::Sub}, instruction.getOpcode()) ||
            match(&instruction, m_c_Mul(m_Value(), m_ConstantInt())) ||
            match(&instruction, m_Shl(m_Value(), m_ConstantInt())));
  }

  /// The copies of an unrolled loop share it. It leaves a real loop only if that takes no more than one register.
  uint32_t hoistingOf(const Loop *loop, uint32_t changes) const {
    uint32_t hoisted = 0;
    for (bool isOne = true; loop; loop = loop->getParentLoop()) {
      const uint32_t bit = bitOfDepth(loop->getLoopDepth());
      isOne &= !(changes & bit);
      if (!(changes & bit) && (isOne || compiler_.unrollingOf(*loop) == Unrolling::Full))
        hoisted |= bit;
    }
    return hoisted;
  }

  const KernelGraph &graph_;
  const CompilerModel &compiler_;
  DenseMap<const Value *, Known> values_;
  std::unordered_map<size_t, const Instruction *> firsts_;
};

} // namespace

bool computesInDouble(const Instruction &instruction) {
  return instruction.getType()->isDoubleTy() ||
         (instruction.getNumOperands() > 0 && instruction.getOperand(0)->getType()->isDoubleTy());
}

std::vector<IssuedInstruction> issuedInstructionsOf(const KernelGraph &graph, const Liveness &liveness,
                                                    const CompilerModel &compiler) {
  InstructionCounter counter(graph, compiler);
  std::vector<IssuedInstruction> issued;
  for (const BasicBlock *block : ReversePostOrderTraversal<const Function *>(&graph.function))
    for (const Instruction &instruction : *block)
      if (const IssuedInstruction each =
              liveness.isLive(instruction) ? counter.issue(instruction) : IssuedInstruction{nullptr, 0};
          each.slots > 0)
        issued.push_back(each);
  return issued;
}

} // namespace cudalint
