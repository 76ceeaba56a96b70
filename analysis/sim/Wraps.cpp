#include "analysis/sim/Wraps.h"

namespace cudalint {
namespace {

using namespace llvm;

class WrapSearch {
public:
  WrapSearch(const Trace &trace, const std::vector<BlockValue> &registers, unsigned thread)
      : trace_(trace), registers_(registers), thread_(thread) {}

  int64_t wideValueOf(const Value &value) const {
    return static_cast<int64_t>(trace_.values.inThread(registers_[trace_.program.wide.lookup(&value)], thread_));
  }

  /// The first operation on the way to the value whose result is too large for an `int`.
  const Instruction *firstTooLarge(const Value &value) {
    if (!trace_.program.wide.contains(&value) || !seen_.insert(&value).second)
      return nullptr;
    const bool isNarrow = value.getType()->isIntegerTy(32);
    if (isNarrow && (!isKnown(wideValueOf(value)) || wideValueOf(value) <= INT32_MAX))
      return nullptr;
    for (const Value *operand : cast<Instruction>(value).operand_values())
      if (const Instruction *earlier = firstTooLarge(*operand))
        return earlier;
    return isNarrow && isa<BinaryOperator, TruncInst>(value) ? &cast<Instruction>(value) : nullptr;
  }

private:
  const Trace &trace_;
  const std::vector<BlockValue> &registers_;
  unsigned thread_;
  SmallPtrSet<const Value *, 16> seen_;
};

} // namespace

void noteWrap(Trace &trace, const std::vector<BlockValue> &registers, BlockValue address) {
  const Event &event = trace.events.back();
  const Site &site = trace.siteOf(event);
  const MemoryOperands operands = memoryOperandsOf(*site.instruction);
  const Value *pointer = site.onlyReads() ? operands.reads : operands.writes;
  const auto wide = trace.program.wide.find(pointer);
  if (wide == trace.program.wide.end() || registers[wide->second].sameAs(address) || !event.isExact() ||
      any_of(trace.wraps, [&](const Wrap &known) { return trace.events[known.event].site == event.site; }))
    return;
  std::optional<unsigned> wrong;
  trace.values.threadSet(event.given).forEach([&](unsigned thread) {
    const ThreadValue meant = trace.values.inThread(registers[wide->second], thread);
    if (!wrong && isKnown(meant) && static_cast<int64_t>(meant - trace.values.inThread(address, thread)) > 0)
      wrong = thread;
  });
  if (!wrong)
    return;
  WrapSearch search(trace, registers, *wrong);
  if (const Instruction *arithmetic = search.firstTooLarge(*pointer))
    trace.wraps.push_back({event.index, *wrong, arithmetic, search.wideValueOf(*arithmetic)});
}

} // namespace cudalint
