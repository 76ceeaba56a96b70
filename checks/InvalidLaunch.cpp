// invalid-launch: a launch that asks for more than the GPU or the kernel allows.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {
namespace {

using Kind = LaunchFault::Kind;

constexpr uint64_t kMostSharedBytes = uint64_t{227} * 1024;

struct Words {
  const char *message, *limit, *advice;
};

Words wordsFor(Kind kind) {
  switch (kind) {
  case Kind::Threads:
    return {
        "{0} threads in a block", "a block may have {0}",
        "use more blocks with fewer threads each; the first operand of a launch is the grid, and the second the block"};
  case Kind::BlockDepth:
    return {"a block {0} threads deep", "blockDim.z may be {0} at most", "put the long axis in x or y"};
  case Kind::Bounds:
    return {"{0} threads in a block", "the kernel's __launch_bounds__ allow {0}",
            "launch fewer threads, or raise the bound"};
  case Kind::GridHeight:
    return {"a grid {0} blocks high", "gridDim.y may be {0} at most", "put the long axis in x, or loop over it"};
  case Kind::GridDepth:
    return {"a grid {0} blocks deep", "gridDim.z may be {0} at most", "put the long axis in x, or loop over it"};
  case Kind::SharedBytes: break;
  }
  return {"{0} bytes of dynamic shared memory", "with no opt-in, the kernel may have {0}",
          "first raise the kernel's cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute"};
}

} // namespace

void checkInvalidLaunch(const KernelFacts &kernel, Findings &findings) {
  if (!kernel.launchFault || !kernel.launch.place.line)
    return;
  const LaunchFault &fault = *kernel.launchFault;
  const auto [message, limit, advice] = wordsFor(fault.kind);
  const bool isOfMemory = fault.kind == Kind::SharedBytes;
  Finding &finding = findings.add(
      kernel.launch.place,
      "'" + kernel.source->name + "' is launched with " + llvm::formatv(message, fault.value).str(),
      llvm::formatv(limit, fault.limit).str() +
          (isOfMemory && fault.staticBytes ? llvm::formatv(" beside its {0} static bytes", fault.staticBytes).str()
                                           : "") +
          ", so the launch fails and nothing runs",
      advice);
  finding.severity = fault.isAlways ? Severity::Error : Severity::Warning;
  const bool canOptIn = isOfMemory && fault.value + fault.staticBytes <= kMostSharedBytes;
  finding.weight = canOptIn ? fault.limit : 0;
  if (isOfMemory && !canOptIn)
    finding.advice = "use less, since even with an opt-in a block may have 227 KB at most";
}

} // namespace cudalint
