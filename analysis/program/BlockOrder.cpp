#include "analysis/program/BlockOrder.h"

namespace cudalint {
namespace {

using namespace llvm;

class Sorter {
public:
  explicit Sorter(const KernelGraph &graph) : loops_(graph.loops) {
    for (const BasicBlock &block : graph.function)
      for (const BasicBlock *next : successors(&block))
        waitingFor_[next] += isBackEdge(block, *next) ? 0 : 1;
    emitLoop(nullptr, graph.function.getEntryBlock());
  }

  std::vector<const BasicBlock *> order;

private:
  bool isBackEdge(const BasicBlock &from, const BasicBlock &to) const {
    return loops_.isLoopHeader(&to) && loops_.getLoopFor(&to)->contains(&from);
  }

  void emitLoop(const Loop *loop, const BasicBlock &header) {
    emit(header);
    while (!ready_[loop].empty()) {
      const BasicBlock &block = *ready_[loop].pop_back_val();
      if (loops_.isLoopHeader(&block))
        emitLoop(loops_.getLoopFor(&block), block);
      else
        emit(block);
    }
  }

  void emit(const BasicBlock &block) {
    order.push_back(&block);
    for (const BasicBlock *next : reverse(successors(&block)))
      if (!isBackEdge(block, *next) && --waitingFor_[next] == 0) {
        const Loop *loop = loops_.getLoopFor(next);
        ready_[loops_.isLoopHeader(next) ? loop->getParentLoop() : loop].push_back(next);
      }
  }

  const LoopInfo &loops_;
  DenseMap<const BasicBlock *, unsigned> waitingFor_;
  DenseMap<const Loop *, SmallVector<const BasicBlock *>> ready_;
};

} // namespace

std::vector<const BasicBlock *> reconvergingOrder(const KernelGraph &graph) { return Sorter(graph).order; }

} // namespace cudalint
