// Lowers branches, and the operations in which threads wait for each other.
#include "analysis/ptx/Emitter.h"
#include "analysis/ptx/Lowerings.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace cudalint::ptx {
namespace {

using namespace llvm;

/// Calls an intrinsic, and writes its result to the first operand.
bool assign(Emitter &ir, const Statement &statement, const Twine &intrinsic, ArrayRef<Value *> arguments) {
  Value *result = ir.callIntrinsic(intrinsic, arguments);
  if (result)
    ir.write(statement.operands[0].elements()[0], result);
  return result != nullptr;
}

/// Whether a shuffle's source lane lies within the caller's segment of the warp.
Value *isSourceInRange(Emitter &ir, StringRef mode, Value *selector, Value *control) {
  Value *lane = ir.callIntrinsic("read.ptx.sreg.laneid", {});
  Value *segment = ir.CreateAnd(ir.CreateLShr(control, 8), 31);
  Value *first = ir.CreateAnd(lane, segment);
  const auto inSegment = [&](Value *low) {
    Value *kept = ir.CreateXor(segment, 31);
    return ir.CreateOr(first, ir.CreateAnd(low, kept));
  };
  Value *limit = inSegment(control);
  selector = ir.CreateAnd(selector, 31);
  if (mode == "up")
    return ir.CreateICmpSGE(ir.CreateSub(lane, selector), limit);
  return ir.CreateICmpSLE(mode == "down"   ? ir.CreateAdd(lane, selector)
                          : mode == "bfly" ? ir.CreateXor(lane, selector)
                                           : inSegment(selector),
                          limit);
}

} // namespace

bool lowerBranch(Emitter &ir, const Statement &statement) {
  if (statement.operands.size() != 1 || statement.operands[0].kind != Operand::Kind::Label)
    return false;
  ir.CreateBr(ir.blockAt(statement.operands[0]));
  ir.SetInsertPoint(ir.newBlock());
  return true;
}

bool lowerTrap(Emitter &ir, const Statement &) { return ir.CreateIntrinsic(Intrinsic::trap, {}) != nullptr; }

bool lowerExit(Emitter &ir, const Statement &) { return ir.callIntrinsic("exit", {}) != nullptr; }

bool lowerBarrier(Emitter &ir, const Statement &statement) {
  const StringRef action = statement.oneOf({"sync", "arrive", "wait"});
  const ArrayRef<Operand> operands = statement.operands;
  if (statement.has("cluster"))
    return ir.callIntrinsic("barrier.cluster." + action, {}) != nullptr;
  const std::string ending = std::string(statement.name() == "bar" || statement.has("aligned") ? ".aligned" : "") +
                             (operands.size() == 2 ? ".count" : ".all");
  if (!action.empty())
    return ir.callIntrinsic("barrier.cta." + action + ending,
                            map_to_vector(operands, [&](const Operand &each) { return ir.readWord(each); })) != nullptr;
  return operands.size() == 3 && statement.has("red") &&
         assign(ir, statement, "barrier.cta.red." + statement.oneOf({"popc", "and", "or"}) + ending,
                {ir.readWord(operands[1]), ir.readPredicate(operands[2])});
}

bool lowerWarpBarrier(Emitter &ir, const Statement &statement) {
  return statement.operands.size() == 1 && ir.callIntrinsic("bar.warp.sync", ir.readWord(statement.operands[0]));
}

bool lowerShuffle(Emitter &ir, const Statement &statement) {
  const StringRef mode = statement.oneOf({"up", "down", "bfly", "idx"});
  const ArrayRef<Operand> operands = statement.operands;
  if (operands.size() != 5)
    return false;
  Value *selector = ir.readWord(operands[2]);
  Value *control = ir.readWord(operands[3]);
  if (!assign(ir, statement, "shfl.sync." + mode + ".i32",
              {ir.readWord(operands[4]), ir.readWord(operands[1]), selector, control}))
    return false;
  if (operands[0].elements().size() == 2)
    ir.write(operands[0].elements()[1], isSourceInRange(ir, mode, selector, control));
  return true;
}

bool lowerVote(Emitter &ir, const Statement &statement) {
  return statement.operands.size() == 3 &&
         assign(ir, statement, "vote." + statement.oneOf({"any", "all", "uni", "ballot"}) + ".sync",
                {ir.readWord(statement.operands[2]), ir.readPredicate(statement.operands[1])});
}

bool lowerReduction(Emitter &ir, const Statement &statement) {
  const StringRef name = statement.oneOf({"add", "min", "max", "and", "or", "xor"});
  const StringRef sign = statement.has("u32") && name.starts_with("m") ? "u" : "";
  return statement.operands.size() == 3 && !statement.has("f32") &&
         assign(ir, statement, "redux.sync." + sign + name,
                {ir.readWord(statement.operands[1]), ir.readWord(statement.operands[2])});
}

bool lowerActiveMask(Emitter &ir, const Statement &statement) {
  return statement.operands.size() == 1 && assign(ir, statement, "activemask", {});
}

/// The GPU may elect any lane, but always the same one. The lowest stands for it.
bool lowerElection(Emitter &ir, const Statement &statement) {
  if (statement.operands.size() != 2 || statement.operands[0].parts.size() != 2)
    return false;
  Value *leader = ir.CreateBinaryIntrinsic(Intrinsic::cttz, ir.readWord(statement.operands[1]), ir.getFalse());
  ir.write(statement.operands[0].parts[0], leader);
  ir.write(statement.operands[0].parts[1], ir.CreateICmpEQ(leader, ir.callIntrinsic("read.ptx.sreg.laneid", {})));
  return true;
}

} // namespace cudalint::ptx
