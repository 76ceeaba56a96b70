#include "analysis/ir/LocalArrays.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Choosing among more elements with selects costs more than the memory does.
constexpr uint64_t kMostElements = 8, kMostBytes = 128;
/// ptxas itself selects among words, if only reads need it or if there are fewer than this. It takes on more of them
/// where arithmetic shows the range of the index.
constexpr uint64_t kWordBytes = 4, kFewestStoredWords = 4, kFewestStoredWordsInRange = 8;

enum class Index : uint8_t { Constant, Unbounded, Bounded, Other };

/// An index that a loop carries is the top of a stack, or a counter whose loop could be unrolled with a guard.
Index indexOf(const Value &pointer, const KernelGraph &graph, const CompilerModel &compiler) {
  SmallSetVector<const Value *, 8> inputs;
  for (const Value *step = &pointer; isa<GetElementPtrInst, AddrSpaceCastInst>(step);
       step = cast<User>(step)->getOperand(0))
    inputs.insert_range(drop_begin(cast<User>(step)->operand_values()));
  Index index = Index::Constant;
  for (size_t next = 0; next < inputs.size(); ++next) {
    const auto *input = dyn_cast<Instruction>(inputs[next]);
    if (compiler.isConstant(*inputs[next]))
      continue;
    const Value *source = input ? memoryOperandsOf(*input).reads : nullptr;
    if ((isa_and_nonnull<PHINode>(input) && graph.loops.isLoopHeader(input->getParent())) ||
        graph.objects.mayPointTo(source, Space::Local))
      return Index::Other;
    const bool bounds = input && !source && !isa<CastInst, FreezeInst>(input) &&
                        !is_contained({Instruction::Add, Instruction::Sub}, input->getOpcode());
    index = std::max(index, bounds ? Index::Bounded : Index::Unbounded);
    if (input && !source)
      inputs.insert_range(input->operand_values());
  }
  return index;
}

bool isInRolledLoop(const Instruction &access, const KernelGraph &graph, const CompilerModel &compiler) {
  const Loop *loop = graph.loops.getLoopFor(access.getParent());
  while (loop && compiler.unrollingOf(*loop) == Unrolling::Full && graph.counts.lookup(loop).passes <= kMostBytes)
    loop = loop->getParentLoop();
  return loop != nullptr;
}

void findIndexing(IndexedArray &array, const KernelGraph &graph, const CompilerModel &compiler) {
  const Instruction *picks = nullptr;
  bool hasCostlyStore = false, hasOnlyWords = true;
  for (const Instruction *access : array.accesses) {
    const MemoryOperands operands = memoryOperandsOf(*access);
    for (const Value *pointer : {operands.reads, operands.writes}) {
      if (!pointer || &graph.objects[graph.objects.targetsOf(*pointer)[0]] != array.object)
        continue;
      const Index index = indexOf(*pointer, graph, compiler);
      if (index == Index::Other)
        return;
      if (index == Index::Constant)
        continue;
      picks = picks || !isInRolledLoop(*access, graph, compiler) ? picks : access;
      hasCostlyStore |=
          pointer == operands.writes && array.object->bytes / kWordBytes >=
                                            (index == Index::Bounded ? kFewestStoredWordsInRange : kFewestStoredWords);
      hasOnlyWords &= isa<LoadInst, StoreInst>(access) &&
                      access->getDataLayout().getTypeStoreSize(getLoadStoreType(access)) == kWordBytes;
    }
  }
  if (!hasOnlyWords || hasCostlyStore)
    array.indexedAt = picks;
}

bool isSmallArray(const MemoryObject &object) {
  const auto *variable = dyn_cast_or_null<AllocaInst>(object.value);
  const Type *type = variable ? variable->getAllocatedType() : nullptr;
  return type && type->isArrayTy() && type->getArrayNumElements() <= kMostElements && object.bytes <= kMostBytes &&
         !object.escape;
}

} // namespace

std::vector<IndexedArray> indexedArraysOf(const KernelGraph &graph, const Liveness &liveness,
                                          const CompilerModel &compiler) {
  MapVector<ObjectId, IndexedArray> arrays;
  for (const auto &[id, object] : enumerate(graph.objects.all()))
    if (isSmallArray(object))
      arrays[id].object = &object;
  if (arrays.empty())
    return {};
  for (const Instruction &instruction : instructions(graph.function))
    for (const MemoryOperands operands = memoryOperandsOf(instruction);
         const Value *pointer : {operands.reads, operands.writes})
      if (auto *array = pointer ? arrays.find(graph.objects.targetsOf(*pointer)[0]) : arrays.end();
          array != arrays.end() && liveness.isLive(instruction))
        array->second.accesses.push_back(&instruction);
  std::vector<IndexedArray> indexed;
  for (IndexedArray &array : make_second_range(arrays))
    if (findIndexing(array, graph, compiler); array.indexedAt)
      indexed.push_back(std::move(array));
  return indexed;
}

} // namespace cudalint
