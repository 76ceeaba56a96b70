// Lowers wgmma to its reads of shared memory, which a 64-bit descriptor gives for each operand.
#include "analysis/ptx/Calls.h"
#include "analysis/ptx/Emitter.h"
#include "analysis/ptx/Lowerings.h"

#include <llvm/IR/Module.h>

namespace cudalint::ptx {
namespace {

using namespace llvm;

constexpr unsigned kGroupThreads = 128, kRowsOfA = 64, kChunkBytes = 16;

/// A matrix is made of chunks of 16 bytes, two for each of its rows or columns.
class Descriptor {
public:
  Descriptor(Emitter &ir, Value *bits, Value *isTransposed) : ir_(ir), isTransposed_(isTransposed) {
    Value *low = ir.CreateTrunc(bits, ir.getInt32Ty());
    Value *high = ir.CreateTrunc(ir.CreateLShr(bits, 32), ir.getInt32Ty());
    const auto bytesIn = [&](Value *field) { return ir.CreateShl(ir.CreateAnd(field, 0x3FFF), 4); };
    start_ = bytesIn(low);
    leading_ = bytesIn(ir.CreateLShr(low, 16));
    stride_ = bytesIn(high);
    // The modes 1, 2 and 3 swizzle rows of 128, 64 and 32 bytes.
    Value *mode = ir.CreateLShr(high, 30);
    isSwizzled_ = ir.CreateIsNotNull(mode);
    rowChunks_ = ir.CreateSelect(isSwizzled_, ir.CreateLShr(ir.getInt32(16), mode), ir.getInt32(1));
  }

  /// From the start of the shared object, which the descriptor has no room for.
  Value *offsetOf(Value *chunk) const {
    Value *sixteen = ir_.getInt32(kChunkBytes);
    Value *rowBytes = ir_.CreateMul(rowChunks_, sixteen);
    const auto rows = [&](Value *row, Value *ofEight) {
      return ir_.CreateAdd(ir_.CreateMul(ir_.CreateAnd(row, 7), rowBytes),
                           ir_.CreateMul(ir_.CreateLShr(row, 3), ofEight));
    };
    Value *plain =
        ir_.CreateAdd(rows(ir_.CreateLShr(chunk, 1), stride_),
                      ir_.CreateMul(ir_.CreateAnd(chunk, 1), ir_.CreateSelect(isSwizzled_, sixteen, leading_)));
    Value *column = ir_.CreateLShr(chunk, 4);
    Value *transposed = ir_.CreateAdd(rows(ir_.CreateAnd(chunk, 15), ir_.CreateSelect(isSwizzled_, stride_, leading_)),
                                      ir_.CreateAdd(ir_.CreateMul(ir_.CreateURem(column, rowChunks_), sixteen),
                                                    ir_.CreateMul(ir_.CreateUDiv(column, rowChunks_),
                                                                  ir_.CreateSelect(isSwizzled_, leading_, stride_))));
    Value *offset = ir_.CreateAdd(start_, ir_.CreateSelect(isTransposed_, transposed, plain));
    Value *twist = ir_.CreateAnd(ir_.CreateLShr(offset, 7), ir_.CreateSub(rowChunks_, ir_.getInt32(1)));
    return ir_.CreateXor(offset, ir_.CreateMul(twist, sixteen));
  }

private:
  Emitter &ir_;
  Value *isTransposed_, *isSwizzled_, *start_, *leading_, *stride_, *rowChunks_;
};

Value *rankInGroup(Emitter &ir) {
  Value *rank = ir.callIntrinsic("read.ptx.sreg.tid.z", {});
  for (const StringRef axis : {"y", "x"})
    rank = ir.CreateAdd(ir.CreateMul(rank, ir.callIntrinsic("read.ptx.sreg.ntid." + axis, {})),
                        ir.callIntrinsic("read.ptx.sreg.tid." + axis, {}));
  return ir.CreateAnd(rank, kGroupThreads - 1);
}

/// Shares the matrix's chunks out among the four warps, and mixes what they read into `word`.
Value *readMatrix(Emitter &ir, const Descriptor &matrix, unsigned rows, Value *word) {
  Value *rank = rankInGroup(ir);
  for (unsigned first = 0; first < 2 * rows; first += kGroupThreads) {
    Value *chunk = ir.CreateURem(ir.CreateAdd(rank, ir.getInt32(first)), ir.getInt32(2 * rows));
    LoadInst *load = ir.CreateAlignedLoad(FixedVectorType::get(ir.getInt32Ty(), kChunkBytes / 4),
                                          ir.CreateIntToPtr(matrix.offsetOf(chunk), ir.getPtrTy(kSharedAddressSpace)),
                                          Align(kChunkBytes));
    mark(*load, {kPtxMark, kMatrixMark, kAsyncMark, kUnbankedMark, kDescribedMark});
    word = ir.CreateAdd(word, ir.CreateExtractElement(load, uint64_t{0}));
  }
  return word;
}

} // namespace

/// The operands are D, A and B, and then some numbers. For 16-bit types the last say which matrices are transposed.
bool lowerProduct64(Emitter &ir, const Statement &statement) {
  const ArrayRef<Operand> operands = statement.operands;
  StringRef shape = StringRef(statement.opcode).split(".m64n").second;
  unsigned columns = 0;
  if (statement.has("sp") || shape.consumeInteger(10, columns) || columns < 8 || columns > 256 || operands.size() < 4)
    return false;
  const bool readsA = operands[1].kind != Operand::Kind::Vector;
  const auto describe = [&](size_t index, size_t fromEnd) {
    return Descriptor(ir, ir.read(operands[index], {64}),
                      operands.size() > 6 ? ir.CreateIsNotNull(ir.readWord(operands[operands.size() - fromEnd]))
                                          : ir.getFalse());
  };
  // The four warps begin a product together. racecheck too takes it to follow all that any of them did before.
  ir.CreateCall(ir.GetInsertBlock()->getModule()->getOrInsertFunction(kTileSync, ir.getVoidTy(), ir.getInt32Ty()),
                ir.getInt32(kGroupThreads / 32));
  Value *word = readMatrix(ir, describe(2, 1), columns, ir.getInt32(0));
  if (readsA)
    word = readMatrix(ir, describe(1, 2), kRowsOfA, word);
  for (const Operand &each : readsA ? ArrayRef<Operand>() : operands[1].elements())
    word = ir.CreateAdd(word, ir.readWord(each));
  for (const Operand &sum : operands[0].elements())
    ir.write(sum, ir.CreateAdd(ir.readWord(sum), word));
  return true;
}

} // namespace cudalint::ptx
