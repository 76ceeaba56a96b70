#include "analysis/sim/Arguments.h"

#include "analysis/program/AddressSpace.h"

#include <llvm/IR/Instructions.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Large enough to fill a block, and different in each guess in all that banks and sectors are sensitive to.
ThreadValue guessedValue(unsigned bits, bool isExponent, unsigned guess) {
  if (bits == 1)
    return guess == 0 ? kTrue : 0;
  if (bits == 8)
    return guess == 0 ? 1 : 0;
  if (isExponent)
    return guess == 0 ? 10 : 11;
  return guess == 0 ? kRoundGuess : 1031;
}

class Binder {
public:
  Binder(const KernelGraph &graph, const Scenario &scenario, Trace &trace)
      : graph_(graph), scenario_(scenario), trace_(trace) {}

  BlockValue valueOf(const Argument &parameter, const Leaf &leaf) {
    const unsigned index = parameter.getArgNo();
    const LaunchArgument *given = scenario_.launch.argumentAt(index, leaf.offset);
    const unsigned bits = leaf.type->getScalarSizeInBits();
    if (leaf.type->isPointerTy()) {
      const bool isNull = given && given->integer == 0;
      const bool isKnown = scenario_.launch.isObserved || (given && (given->integer || given->start));
      return {isNull ? 0
                     : addressOf(bufferOf(parameter, given), Space::Global) + (given ? given->start.value_or(0) : 0),
              0, isKnown ? 0 : kFromPointer};
    }
    if (leaf.type->isIntegerTy() && bits <= 64) {
      if (given && given->integer)
        return {signExtend(*given->integer, bits)};
      if (scenario_.unitStrides & guessOfParameter(index))
        return {signExtend(1, bits), 0, guessOfParameter(index)};
      return {guessedValue(bits, isShiftAmount(parameter), scenario_.guess), 0, guessOfParameter(index)};
    }
    return {given && given->real ? valueOfReal(*given->real, bits) : unknownFrom(unknownFrom(index, leaf.offset), 1)};
  }

private:
  /// Pointers are taken to be to different buffers, unless the launch passes the same one at known offsets.
  ObjectId bufferOf(const Argument &parameter, const LaunchArgument *given) {
    ObjectId object = graph_.objects.idOf(parameter);
    if (parameter.hasByValAttr()) {
      object = trace_.objects.size() < kMaxObjectId ? trace_.objects.size() : kOtherGlobalMemory;
      trace_.objects.push_back({Space::Global, &parameter});
    }
    if (!given || !given->buffer || (given->isAllocated && !given->start))
      return object;
    object = buffers_.try_emplace(given->buffer, object).first->second;
    if (given->isAllocated && object != kOtherGlobalMemory)
      trace_.allocations[object] = given->bytes;
    return object;
  }

  const KernelGraph &graph_;
  const Scenario &scenario_;
  Trace &trace_;
  DenseMap<unsigned, ObjectId> buffers_;
};

} // namespace

bool isShiftAmount(const Value &value) {
  return any_of(value.uses(), [](const Use &use) {
    const auto *user = cast<Instruction>(use.getUser());
    return (user->isShift() && use.getOperandNo() == 1) || (isa<CastInst>(user) && isShiftAmount(*user));
  });
}

void bindArguments(const KernelGraph &graph, const Scenario &scenario, Trace &trace, Memory &memory,
                   std::vector<BlockValue> &registers) {
  trace.objects.resize(graph.objects.all().size());
  copy(graph.objects.all(), trace.objects.begin());
  Binder binder(graph, scenario, trace);
  for (const Argument &parameter : graph.function.args()) {
    Type *record = parameter.getParamByValType();
    if (!record) {
      const BlockValue value = binder.valueOf(parameter, {.type = parameter.getType()});
      registers[trace.program.parameters[parameter.getArgNo()]] = value;
      trace.arguments[parameter.getArgNo()] = value.base;
      continue;
    }
    for (const Leaf &leaf : leavesOf(record, graph.function.getDataLayout(), kMostFields)) {
      const BlockValue value = binder.valueOf(parameter, leaf);
      memory.cellsOf(graph.objects.idOf(parameter)).store(trace.values, leaf.offset, leaf.bytes, value);
    }
  }
}

} // namespace cudalint
