// Translates single IR instructions and constants into a program's steps, registers and sites.
#pragma once

#include "analysis/ir/IndexArithmetic.h"
#include "analysis/program/Program.h"
#include "analysis/ptx/Calls.h"

namespace cudalint {

/// Nothing is known of the scalars past this many in one value.
constexpr size_t kMaxLeaves = 64;

class StepBuilder {
public:
  StepBuilder(const KernelGraph &graph, const Liveness &liveness, const CompilerModel &compiler,
              const ThreadDependence &threads, const UnmodelledCode &unmodelled, const Slice &slice, Program &program);

  /// Appends the steps for whatever part of the instruction the slice needs.
  void translate(const llvm::Instruction &instruction, std::vector<Step> &steps);
  /// The first register of a value.
  Slot slotOf(const llvm::Value &value);
  unsigned slotCount(llvm::Type *type) const;
  Slot constant(ThreadValue value);
  /// The register with the pointer that `pointer` is an offset from.
  Slot originOf(const llvm::Value &pointer);
  /// Whether the phi has a second register, which chooses among the origins of its values.
  bool followsOrigin(const llvm::PHINode &phi) const { return origins_.contains(&phi); }
  /// The register with what the value would be if no index wrapped.
  Slot wideOf(const llvm::Value &value);

private:
  Slot allocate(unsigned count);
  Slot emit(Step step);
  Slot compute(Operation operation, unsigned width, Slot a, Slot b);
  Slot opaque(const llvm::User &user, Operation operation = Operation::Pick);
  Slot translateValue(const llvm::Instruction &instruction);
  Slot translateAddress(const llvm::Instruction &instruction, Slot (StepBuilder::*registerOf)(const llvm::Value &));
  void translateWide(const llvm::Instruction &instruction);
  Slot translateComparison(const llvm::CmpInst &comparison);
  Slot translateCast(const llvm::CastInst &cast);
  Slot translateAggregate(const llvm::Instruction &instruction);
  void translateWarpSync(const llvm::CallBase &call, const CallInfo &info, Slot members);
  void translateSync(const llvm::CallBase &call, SyncOp op, Slot a, Slot b);
  void translateCall(const llvm::CallBase &call);
  void translateAccess(const llvm::Instruction &instruction);
  SiteId addSite(const llvm::Instruction &instruction, AccessKind kind, const llvm::Value &pointer,
                 llvm::Align alignment, llvm::Type *type);

  const KernelGraph &graph_;
  const llvm::DataLayout &layout_;
  const Liveness &liveness_;
  const CompilerModel &compiler_;
  const ThreadDependence &threads_;
  const UnmodelledCode &unmodelled_;
  const Slice &slice_;
  Program &program_;
  std::vector<Step> *steps_ = nullptr;
  llvm::DenseMap<const llvm::Value *, Slot> slots_, origins_;
  IndexArithmetic indices_; ///< Empty unless the program is for the grid.
};

/// Whether the simulator records the instruction's accesses.
bool isRecordedAccess(const llvm::Instruction &instruction, const KernelGraph &graph, const Liveness &liveness,
                      Detail detail);

} // namespace cudalint
