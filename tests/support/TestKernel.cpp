#include "tests/support/TestKernel.h"

#include "analysis/ir/Places.h"
#include "analysis/models/DescribeRun.h"
#include "tests/support/Lowered.h"

#include <llvm/IR/Module.h>

namespace cudalint::test {

TestKernel::TestKernel(const std::string &body, const Launch &launch, Detail detail)
    : unit(lower("__global__ void k(const int *in, int *out, int n) { const int t = threadIdx.x; " + body + "\n}")),
      scenario{launch, launch.block.value_or(Dim3{64})} {
  const LoweredInstantiation &kernel = unit.kernels.at(0).instantiations.at(0);
  Flattener flattener(*unit.module);
  prepared = llvm::cantFail(PreparedKernel::create(flattener, *kernel.function, kernel.source));
  trace = simulate(*prepared, scenario, detail);
  buffers = sharedBuffersOf(*prepared, launch);
}

KernelFacts TestKernel::facts() const {
  Simulations simulations(*prepared);
  return describeRun(simulations, scenario, *simulations.run(scenario), /*keepsFootprints=*/false);
}

std::vector<const Event *> TestKernel::events(EventKind kind) const {
  std::vector<const Event *> found;
  for (const Event &event : trace->events)
    if (event.kind == kind)
      found.push_back(&event);
  return found;
}

std::vector<const Event *> TestKernel::sharedAccesses() const {
  std::vector<const Event *> found = events(EventKind::Access);
  std::erase_if(found, [&](const Event *event) { return !trace->isAccess(*event, Space::Shared); });
  return found;
}

std::vector<int64_t> TestKernel::offsetsOf(unsigned thread) const {
  std::vector<int64_t> offsets;
  for (const Event *event : sharedAccesses())
    if (trace->threadsOf(*event).has(thread))
      offsets.push_back(trace->offsetOf(*event, thread));
  return offsets;
}

unsigned TestKernel::lineOf(const AccessId &access) const {
  return placeOf(*std::get<0>(access), prepared->source).place.line;
}

} // namespace cudalint::test
