// Is told of each stage of the analysis of a file, to name it after a crash or to print what it made.
#pragma once

#include "core/KernelFacts.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/Twine.h>

namespace cudalint {

class PreparedKernel;
struct KernelResult;
struct Scenario;
struct Trace;
struct UnitResult;

/// This one does nothing.
class Monitor {
public:
  virtual ~Monitor() = default;

  /// `activity` completes "it crashed while", as in "simulating kernel 'scan<int>'".
  virtual void begin(const llvm::Twine & /*activity*/) {}

  /// The result so far, whose kernels have only their names and places.
  virtual void lowered(const UnitResult &) {}
  virtual void prepared(const PreparedKernel &) {}
  virtual void choseLaunches(const PreparedKernel &, llvm::ArrayRef<Launch>) {}
  virtual void simulated(const PreparedKernel &, const Scenario &, const Trace &) {}
  virtual void described(const KernelFacts &) {}
  /// For each kernel in turn, before any finding has its fix.
  virtual void finished(const KernelResult &) {}
};

} // namespace cudalint
