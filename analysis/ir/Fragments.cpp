#include "analysis/ir/Fragments.h"

#include "analysis/ptx/Calls.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cudalint {
namespace {

using namespace llvm;

/// One load or store, by its operands.
struct Fragment {
  bool isLoad = true;
  char use = 'a'; ///< 'a' or 'b' for an operand, and 'c' for the accumulator.
  bool isRowMajor = true;
  unsigned rows = 0, columns = 0, elementBits = 0;
  Value *stride = nullptr; ///< In elements. Null if the rows are packed.
  ArrayRef<Use> stored;
};

/// `name` is like "m16n16k16.load.a.row.stride.f16.p0".
std::optional<Fragment> fragmentOfIntrinsic(StringRef name, const CallInst &call) {
  const auto parts = to_vector(split(name, '.'));
  unsigned m = 0, n = 0, k = 0;
  if (StringRef shape = parts[0]; parts.size() < 6 || parts[1] == "mma" || !shape.consume_front("m") ||
                                  shape.consumeInteger(10, m) || !shape.consume_front("n") ||
                                  shape.consumeInteger(10, n) || !shape.consume_front("k") ||
                                  shape.consumeInteger(10, k))
    return std::nullopt;
  const bool hasStride = parts[4] == "stride";
  unsigned bits = 0;
  if (parts[hasStride ? 5 : 4].drop_while(isAlpha).getAsInteger(10, bits))
    return std::nullopt;
  return Fragment{parts[1] == "load",
                  std::min(parts[2].front(), 'c'),
                  parts[3] == "row",
                  parts[2] == "b" ? k : m,
                  parts[2] == "a" ? k : n,
                  bits,
                  hasStride ? call.getArgOperand(call.arg_size() - 1) : nullptr,
                  ArrayRef(call.arg_begin() + 1, call.arg_end() - (hasStride ? 1 : 0))};
}

/// The built-in header passes the address, the stride, five constants and, for a store, a hash of the values.
std::optional<Fragment> fragmentOf(const CallInst &call) {
  StringRef name = call.getCalledFunction() ? call.getCalledFunction()->getName() : "";
  if (name.consume_front("llvm.nvvm.wmma."))
    return fragmentOfIntrinsic(name, call);
  constexpr unsigned kOperands = 7;
  if (!name.starts_with("__cudalint_fragment_") || call.arg_size() < kOperands ||
      !all_of(ArrayRef(call.arg_begin() + 2, kOperands - 2), IsaPred<ConstantInt>))
    return std::nullopt;
  const auto number = [&](unsigned index) -> unsigned {
    return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
  };
  return Fragment{name.ends_with("load"),
                  static_cast<char>(number(2)),
                  number(3) != 0,
                  number(4),
                  number(5),
                  number(6),
                  call.getArgOperand(1),
                  ArrayRef(call.arg_begin() + kOperands, call.arg_end())};
}

/// How the lanes share out a tile of eight rows of memory. PTX leaves that open, so these come from measurements.
struct Pattern {
  unsigned laneBytes = 16;
  unsigned lanesOfRow = 1;
  bool takesEveryOtherRow = false; ///< Two accesses then make the tile: one for its even rows, and one for the odd.
  bool isMeasured = true;
};

Pattern patternOf(const Fragment &fragment) {
  const unsigned bits = fragment.elementBits;
  if (bits == 16)
    return {};
  // The GPU computes an 8x32 product as its transpose.
  if (fragment.use == 'c')
    return fragment.isRowMajor != (fragment.columns == 32) ? Pattern{bits / 4, 4} : Pattern{bits / 8, 256 / bits, true};
  const bool runsAlongDepth = fragment.isRowMajor == (fragment.use == 'a');
  if (bits == 64 || (bits == 32 && !runsAlongDepth))
    return {bits / 8, 256 / bits};
  return {.isMeasured = runsAlongDepth && bits >= 8};
}

Value *mixed(IRBuilder<> &ir, Value *word, Value *value) {
  Type *bits = ir.getIntNTy(value->getType()->getPrimitiveSizeInBits());
  return ir.CreateAdd(word, ir.CreateTrunc(ir.CreateBitCast(value, bits), word->getType()));
}

/// A value of any type that a fragment has, which depends on `word`.
Value *madeFrom(IRBuilder<> &ir, Value *word, Type *type) {
  if (!type->isStructTy())
    return ir.CreateBitCast(ir.CreateZExt(word, ir.getIntNTy(type->getPrimitiveSizeInBits())), type);
  Value *whole = PoisonValue::get(type);
  for (const auto &[index, element] : enumerate(type->subtypes()))
    whole = ir.CreateInsertValue(whole, madeFrom(ir, word, element), index);
  return whole;
}

void replace(CallInst &call, const Fragment &fragment) {
  IRBuilder<> ir(&call);
  const auto [rows, length] =
      fragment.isRowMajor ? std::pair(fragment.rows, fragment.columns) : std::pair(fragment.columns, fragment.rows);
  const auto [laneBytes, lanesOfRow, takesEveryOtherRow, isMeasured] = patternOf(fragment);
  const unsigned pieces = rows * length * fragment.elementBits / 8 / laneBytes;
  Value *stride = ir.CreateZExt(fragment.stride ? fragment.stride : ir.getInt32(length), ir.getInt64Ty());
  Value *pitch = ir.CreateLShr(ir.CreateMul(stride, ir.getInt64(fragment.elementBits)), 3);
  Value *lane = ir.CreateZExt(ir.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, {}), ir.getInt64Ty());
  Value *word = ir.getInt32(0);
  for (Value *value : fragment.stored)
    word = mixed(ir, word, value);
  Instruction *guard = &call;
  if (pieces < 32) {
    guard = SplitBlockAndInsertIfThen(ir.CreateICmpULT(lane, ir.getInt64(pieces)), call.getIterator(), false);
    ir.SetInsertPoint(guard);
  }
  Type *type = FixedVectorType::get(ir.getInt32Ty(), laneBytes / 4);
  for (unsigned first = 0; first < pieces; first += 32) {
    const auto digit = [&](Value *number, unsigned below, unsigned base) {
      return ir.CreateURem(ir.CreateUDiv(number, ir.getInt64(below)), ir.getInt64(base));
    };
    Value *piece = ir.CreateAdd(lane, ir.getInt64(first));
    Value *row = digit(piece, lanesOfRow, rows);
    if (takesEveryOtherRow)
      row = ir.CreateOr(ir.CreateAnd(row, ~uint64_t{7}),
                        ir.CreateOr(ir.CreateShl(digit(row, 1, 4), 1), digit(row, 4, 2)));
    Value *column = ir.CreateAdd(digit(piece, 1, lanesOfRow),
                                 ir.CreateMul(digit(piece, lanesOfRow * rows, pieces), ir.getInt64(lanesOfRow)));
    Value *address = ir.CreatePtrAdd(
        call.getArgOperand(0), ir.CreateAdd(ir.CreateMul(row, pitch), ir.CreateMul(column, ir.getInt64(laneBytes))));
    Instruction *access = nullptr;
    if (fragment.isLoad) {
      access = ir.CreateAlignedLoad(type, address, Align(laneBytes));
      word = ir.CreateAdd(word, ir.CreateExtractElement(access, uint64_t{0}));
    } else {
      access = ir.CreateAlignedStore(ir.CreateInsertElement(Constant::getNullValue(type), word, uint64_t{0}), address,
                                     Align(laneBytes));
    }
    mark(*access, {kMatrixMark});
    if (!isMeasured)
      mark(*access, {kUnbankedMark});
  }
  if (guard != &call) {
    ir.SetInsertPoint(&call);
    PHINode *either = ir.CreatePHI(word->getType(), 2);
    for (BasicBlock *from : predecessors(call.getParent()))
      either->addIncoming(from == guard->getParent() ? word : ir.getInt32(0), from);
    word = either;
  }
  if (fragment.isLoad)
    call.replaceAllUsesWith(madeFrom(ir, word, call.getType()));
  call.eraseFromParent();
}

} // namespace

void replaceFragmentAccesses(Function &kernel) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(kernel))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      calls.push_back(call);
  for (CallInst *call : calls)
    if (const std::optional<Fragment> fragment = fragmentOf(*call))
      replace(*call, *fragment);
}

} // namespace cudalint
