#include "driver/engine/Dumper.h"

#include "analysis/models/PrintFacts.h"
#include "analysis/program/PrintProgram.h"
#include "analysis/search/PrintFamily.h"
#include "analysis/sim/PrintTrace.h"

namespace cudalint {

using namespace llvm;

void Dumper::print(DumpStage stage, const char *title, const KernelSource &kernel,
                   function_ref<void(raw_ostream &)> body) {
  if (!settings_.stages.contains(stage) ||
      !(settings_.kernel.empty() || settings_.kernel == kernel.name || settings_.kernel == kernel.instantiation))
    return;
  // Standard error has no buffer of its own.
  buffer_ostream out(out_);
  out << "== " << title << " of " << kernel.instantiation << "\n";
  body(out);
}

void Dumper::prepared(const PreparedKernel &kernel) {
  print(DumpStage::Ir, "ir", kernel.source, [&](raw_ostream &out) { kernel.graph.function.print(out); });
  print(DumpStage::Program, "program", kernel.source, [&](raw_ostream &out) { printProgram(kernel, out); });
}

void Dumper::choseLaunches(const PreparedKernel &kernel, ArrayRef<Launch> launches) {
  print(DumpStage::Launches, "launches", kernel.source, [&](raw_ostream &out) {
    for (const Launch &launch : launches) {
      printLaunch(kernel.source, launch, out);
      for (const LaunchFamily &family : launch.families)
        printFamily(family, out);
    }
  });
}

void Dumper::simulated(const PreparedKernel &kernel, const Scenario &scenario, const Trace &trace) {
  print(DumpStage::Trace, "trace", kernel.source, [&](raw_ostream &out) { printTrace(kernel, scenario, trace, out); });
}

void Dumper::described(const KernelFacts &facts) {
  print(DumpStage::Facts, "facts", *facts.source, [&](raw_ostream &out) { printFacts(facts, out); });
}

} // namespace cudalint
