// Prints what each stage of the analysis makes of a kernel, for people who work on cudalint.
#pragma once

#include "driver/engine/Monitor.h"

#include <llvm/Support/raw_ostream.h>

#include <set>

namespace cudalint {

enum class DumpStage : uint8_t { Ir, Program, Launches, Trace, Facts };

struct DumpSettings {
  std::set<DumpStage> stages;
  std::string kernel; ///< A name, with or without template arguments. Empty for every kernel.
};

class Dumper : public Monitor {
public:
  Dumper(DumpSettings settings, llvm::raw_ostream &out) : settings_(std::move(settings)), out_(out) {}

  void prepared(const PreparedKernel &kernel) override;
  void choseLaunches(const PreparedKernel &kernel, llvm::ArrayRef<Launch> launches) override;
  void simulated(const PreparedKernel &kernel, const Scenario &scenario, const Trace &trace) override;
  void described(const KernelFacts &facts) override;

private:
  void print(DumpStage stage, const char *title, const KernelSource &kernel,
             llvm::function_ref<void(llvm::raw_ostream &)> body);

  DumpSettings settings_;
  llvm::raw_ostream &out_;
};

} // namespace cudalint
