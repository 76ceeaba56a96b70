// Turns what the host interpreter sees of launches and device allocations into plain `Launch` values.
#pragma once

#include "frontend/host/FamilyBuilder.h"
#include "frontend/host/HostValue.h"
#include "frontend/host/Launches.h"
#include "frontend/host/OptIns.h"
#include "frontend/host/PinnedValues.h"

namespace cudalint {

struct LaunchOperands {
  const clang::Expr *site = nullptr;
  HostValue kernel, grid, block, sharedBytes;
  std::vector<HostValue> arguments;
  PathConditions conditions;
};

class LaunchLog {
public:
  LaunchLog(const TranslationUnit &unit, const OptIns &optIns) : unit_(unit), optIns_(optIns) {}

  void launch(const LaunchOperands &operands);
  void allocate(Symbol allocation, const HostValue &bytes);
  void release(const HostValue &pointer);
  /// The memory that the value points to may be read by code that is not followed.
  void expose(const HostValue &value);
  /// An input that is no parameter goes by the name of the first variable that holds it.
  void name(const HostValue &value, const clang::NamedDecl &variable);

  bool hasSeen(const clang::Stmt *site) const { return sites_.contains(site); }
  /// A sum over the launches so far, so the same launches change it by the same amount.
  uint64_t signature() const { return signature_; }
  KernelLaunches finish();

private:
  struct Allocation {
    HostValue bytes;
    bool isExposed = false, isReleased = false;
    llvm::SmallDenseSet<std::pair<const clang::Expr *, unsigned>> uses;
  };
  struct Entry {
    Launch launch;
    std::vector<Symbol> buffers;                                    ///< By the launch's own numbering, from 1.
    std::vector<std::pair<ArgumentTerm, TermPtr>> formulas;         ///< Of the integer arguments that are not known.
    std::vector<std::tuple<BufferTerm, TermPtr, TermPtr>> pointers; ///< With the formulas of their size and start.
    bool mayBeRefused = false;
  };

  void expand(const LaunchOperands &operands, const PathFacts &facts, const PathConditions &conditions);
  void record(const clang::FunctionDecl &kernel, const Entry &entry, const LaunchOperands &operands,
              const PathConditions &conditions, PinnedValues &pinned);
  LaunchFamily familyOf(const Entry &entry, const LaunchOperands &operands, const PathConditions &conditions) const;
  void addAllocation(Entry &entry, LaunchArgument &argument, const HostValue &pointer, const clang::Expr *site,
                     PinnedValues &pinned);
  void addArgument(Entry &entry, LaunchArgument argument, const HostValue &value, clang::QualType type,
                   const clang::Expr *site, PinnedValues &pinned);

  const TranslationUnit &unit_;
  const OptIns &optIns_;
  std::map<Symbol, Allocation> allocations_;
  llvm::MapVector<const clang::FunctionDecl *, std::vector<Entry>> entries_;
  llvm::DenseSet<const clang::Stmt *> sites_;
  InputNames names_;
  llvm::DenseSet<llvm::hash_code> described_; ///< The formulas and conditions of each family that was built.
  llvm::DenseMap<const clang::FunctionDecl *, size_t> termsBuilt_;
  uint64_t signature_ = 0;
};

} // namespace cudalint
