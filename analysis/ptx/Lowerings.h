// The functions that write a PTX statement as ordinary IR. The table of operations says which serves which opcode.
//
// Each returns false, having emitted nothing that has an effect, for a form of its operation that it does not know.
#pragma once

#include "analysis/ptx/Syntax.h"

#include <llvm/IR/Instructions.h>

namespace cudalint::ptx {

class Emitter;
using Lowering = bool(Emitter &, const Statement &);

// Arithmetic.cpp
Lowering lowerMove, lowerConversion, lowerAddressConversion, lowerSpaceTest, lowerInteger, lowerProduct, lowerBitField,
    lowerComparison, lowerSelection;
// Accesses.cpp
Lowering lowerLoadOrStore, lowerAtomic, lowerMatrix, lowerAsyncCopy;
/// `name` is a modifier of `atom` other than `cas`.
llvm::AtomicRMWInst::BinOp atomicNamed(llvm::StringRef name, bool isSigned);
// Control.cpp
Lowering lowerBranch, lowerTrap, lowerExit, lowerBarrier, lowerWarpBarrier, lowerShuffle, lowerVote, lowerReduction,
    lowerActiveMask, lowerElection;
// Sync.cpp
Lowering lowerGroup, lowerBarrierUpdate, lowerArrival, lowerBarrierTest, lowerBulkCopy;
// Products.cpp
Lowering lowerProduct64;

} // namespace cudalint::ptx
