#include "analysis/ptx/Operations.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint::ptx {
namespace {

using namespace llvm;
using enum Role;

constexpr bool kNoResult = false;

constexpr OperationInfo kOperations[] = {
    {"mov", Packing, lowerMove},
    {"cvt", Arithmetic, lowerConversion},
    {"cvta", Arithmetic, lowerAddressConversion},
    {"isspacep", Arithmetic, lowerSpaceTest},
    {"add sub div rem min max abs neg not xor popc clz brev", Arithmetic, lowerInteger},
    {"and or shl shr", Packing, lowerInteger},
    {"mul mad", Arithmetic, lowerProduct},
    {"bfe bfi", Packing, lowerBitField},
    {"setp", Arithmetic, lowerComparison},
    {"selp", Packing, lowerSelection},
    {"fma rcp sqrt rsqrt sin cos lg2 ex2 tanh testp copysign set cnot sad mul24 mad24 bfind fns", Arithmetic},
    {"prmt lop3 shf slct szext bmsk dp2a dp4a cvt.pack createpolicy istypep getctarank", Packing},
    {"vadd vsub vabsdiff vmin vmax vshl vshr vmad vset", Packing},
    {"vadd2 vsub2 vavrg2 vabsdiff2 vmin2 vmax2 vset2 vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 vset4", Packing},
    {"addc subc madc mma wmma movmatrix match", PerThread},
    {"shfl", PerThread, lowerShuffle},
    {"vote", PerThread, lowerVote},
    {"redux", PerThread, lowerReduction},
    {"activemask", PerThread, lowerActiveMask},
    {"brkpt pmevent setmaxnreg griddepcontrol", Arithmetic, nullptr, kNoResult},

    {"ld ldu st", Memory, lowerLoadOrStore},
    {"atom red", Memory, lowerAtomic},
    {"ldmatrix stmatrix", Memory, lowerMatrix},
    {"cp.async.ca cp.async.cg", Memory, lowerAsyncCopy},
    {"st.bulk multimem prefetch prefetchu cp.async.bulk.prefetch applypriority discard tensormap", Memory},
    {"tex tld4 txq suld sust sured suq", Memory},
    {"membar fence wgmma.fence", Fence, nullptr, kNoResult},
    {"nanosleep", Delay, nullptr, kNoResult},

    {"bra", Arithmetic, lowerBranch, kNoResult},
    {"trap", Trap, lowerTrap},
    {"exit", Unknown, lowerExit},
    {"bar barrier", Unknown, lowerBarrier},
    {"bar.warp", Unknown, lowerWarpBarrier},
    {"elect", Unknown, lowerElection},
    {"cp.async.commit_group cp.async.wait_group cp.async.wait_all", Unknown, lowerGroup},
    {"cp.async.bulk.commit_group cp.async.bulk.wait_group wgmma.commit_group wgmma.wait_group", Unknown, lowerGroup},
    {"mbarrier.init mbarrier.inval mbarrier.expect_tx mbarrier.complete_tx", Unknown, lowerBarrierUpdate},
    {"mbarrier.arrive mbarrier.arrive_drop cp.async.mbarrier.arrive", Unknown, lowerArrival},
    {"mbarrier.test_wait mbarrier.try_wait", Unknown, lowerBarrierTest},
    {"mbarrier.pending_count", PerThread},
    {"cp.async.bulk cp.reduce.async.bulk", Unknown, lowerBulkCopy},
    {"wgmma.mma_async", Unknown, lowerProduct64},
    {"st.async red.async tcgen05 mapa", Unknown},
};
constexpr OperationInfo kUnknownOperation;

Role roleOf(const Operand &operand, const Statement &statement, bool isInAddress) {
  Role role = operand.kind == Operand::Kind::Address ? Memory : Arithmetic;
  if (operand.kind == Operand::Kind::Name) {
    const StringRef name = operand.name;
    // Nothing says which shared buffer a variable's name, or the register of another `asm`, leads to.
    if (isInAddress)
      return statement.oneOf({"global", "const", "local", "param"}).empty() ? Unknown : Memory;
    return name.contains("%clock") || name.contains("%globaltimer") ? Delay : PerThread;
  }
  for (const Operand &part : operand.parts)
    role = std::max(role, roleOf(part, statement, isInAddress || operand.kind == Operand::Kind::Address));
  return role;
}

} // namespace

const OperationInfo &operationOf(const Statement &statement) {
  const OperationInfo *best = &kUnknownOperation;
  size_t longest = 0;
  for (const OperationInfo &operation : kOperations)
    for (const StringRef name : split(operation.names, ' '))
      if (StringRef rest = statement.opcode;
          name.size() > longest && rest.consume_front(name) && (rest.empty() || rest[0] == '.')) {
        best = &operation;
        longest = name.size();
      }
  return *best;
}

Role roleOf(const Statement &statement) {
  const OperationInfo &operation = operationOf(statement);
  const auto isOutside = [](const Operand &operand) { return operand.kind == Operand::Kind::Name; };
  if (operation.lower == lowerBranch && any_of(statement.operands, isOutside))
    return Unknown;
  Role role = operation.role;
  if (StringRef(statement.opcode).contains("x2"))
    role = std::max(role, Packing);
  for (const Operand &operand : statement.operands)
    role = std::max(role, roleOf(operand, statement, false));
  if (statement.predicate)
    role = std::max({role, Packing, roleOf(*statement.predicate, statement, false)});
  // What goes into the register of another `asm` may be used for anything.
  if (operation.hasResult && !statement.operands.empty() && any_of(statement.operands[0].elements(), isOutside))
    role = std::max(role, Memory);
  return role;
}

Role roleOf(StringRef text, bool isVolatile) {
  const std::optional<Assembly> assembly = parse(text);
  if (!assembly)
    return Unknown;
  // An empty statement is there to keep its operands alive, and what they point to.
  Role role = assembly->statements.empty() && isVolatile ? Memory : Arithmetic;
  bool mayHaveBranched = false;
  for (const Statement &statement : assembly->statements) {
    const Role own = roleOf(statement);
    // A trap that may be skipped is an assertion, which is taken to hold.
    role = std::max(role, own == Trap && (statement.predicate || mayHaveBranched) ? Memory : own);
    mayHaveBranched |= operationOf(statement).lower == lowerBranch;
  }
  return role;
}

} // namespace cudalint::ptx
