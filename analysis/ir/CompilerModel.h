// What nvcc can know at compile time: which loops it unrolls, and how many low bits of each value it can prove.
//
// This decides which neighbouring accesses it merges. Where nvcc's choice is a close one the model assumes that it
// unrolls, since that errs towards silence.
#pragma once

#include "analysis/ir/Slice.h"

namespace cudalint {

enum class Unrolling : uint8_t { Full, Partial, None };

class CompilerModel {
public:
  explicit CompilerModel(const KernelGraph &graph);

  Unrolling unrollingOf(const llvm::Loop &loop) const { return loops_.lookup(&loop).unrolling; }
  /// Whether the value is a constant in each unrolled copy of its code.
  bool isConstant(const llvm::Value &value) const { return bitsOf(value).known >= kAll; }
  /// Whether each unrolled copy of its code computes it anew.
  bool variesWithUnrolling(const llvm::Value &value) const { return bitsOf(value).varies; }
  /// The widest access, up to 16 bytes, within which the position of this pointer is known.
  unsigned provableAlignment(const llvm::Value &pointer) const { return 1U << std::min(bitsOf(pointer).known, 4U); }
  /// Whether every pass of the loop computes the same value, with no load.
  bool isInvariant(const llvm::Value &value, const llvm::Loop &loop) const;

private:
  static constexpr unsigned kAll = 64;

  struct Bits {
    unsigned known = kAll; ///< Low bits that are constant after unrolling.
    unsigned zero = kAll;  ///< Low bits that are always zero.
    bool varies = false;
    bool operator==(const Bits &) const = default;
  };
  struct LoopPlan {
    Unrolling unrolling = Unrolling::Full;
    unsigned factorLog2 = 2;
  };

  static Bits sum(Bits a, Bits b);
  static Bits product(Bits a, Bits b);
  Bits bitsOf(const llvm::Value &value) const;
  Bits transfer(const llvm::Instruction &instruction) const;
  Bits transferPhi(const llvm::PHINode &phi) const;
  Bits transferAddress(const llvm::Instruction &address) const;
  void solve();
  /// The loads, stores and float operations of one pass, with its inner loops unrolled.
  uint64_t sizeOf(const llvm::Loop &loop) const;
  bool demote(const llvm::Loop &loop);

  const KernelGraph &graph_;
  llvm::DenseMap<const llvm::Value *, Bits> bits_;
  llvm::DenseMap<const llvm::Loop *, LoopPlan> loops_;
};

} // namespace cudalint
