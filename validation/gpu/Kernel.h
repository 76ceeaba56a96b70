// One version of a kernel, loaded on the GPU.
#pragma once

#include "validation/Trial.h"
#include "validation/gpu/Gpu.h"
#include "validation/tools/Cubin.h"

namespace cudalint {

class Kernel {
public:
  Kernel(Gpu &gpu, const Version &version);

  /// Queues one launch. `buffers` has the address of each of the plan's.
  void launch(const LaunchPlan &plan, llvm::ArrayRef<DeviceAddress> buffers) const;
  Resources resources(const LaunchPlan &plan) const;
  /// The most blocks that the GPU holds at once.
  unsigned residentBlocks(const LaunchPlan &plan) const;
  /// The address of a variable in this version's module, or 0 where nvcc has dropped it.
  DeviceAddress addressOf(const BufferPlan &variable) const;

private:
  void poisonSharedMemory(uint32_t word) const;
  int attribute(int which) const;
  unsigned reserveSharedBytes(const LaunchPlan &plan) const;

  Gpu &gpu_;
  uint64_t extraSharedBytes_;
  std::optional<uint32_t> poison_;
  Cubin cubin_;
  Handle module_ = nullptr, function_ = nullptr;
};

} // namespace cudalint
