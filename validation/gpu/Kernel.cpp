#include "validation/gpu/Kernel.h"

#include "observer/Abi.h"
#include "validation/tools/Nvcc.h"

#include <llvm/ADT/StringExtras.h>

#include <cstring>

namespace cudalint {
namespace {

// From cuda.h.
constexpr int kStaticSharedBytes = 1, kRegisters = 4, kMaxDynamicSharedBytes = 8;
constexpr uint32_t kCooperativeAttribute = 2;

} // namespace

Kernel::Kernel(Gpu &gpu, const Version &version)
    : gpu_(gpu), extraSharedBytes_(version.extraSharedBytes), poison_(version.poison) {
  if (llvm::Error error = Cubin::read(version.cubin).moveInto(cubin_))
    gpu.fail("cannot be loaded: " + toString(std::move(error)));
  gpu.call("cuModuleLoadData", &module_, cubin_.image().data());
  gpu.call("cuModuleGetFunction", &function_, module_, cubin_.find(version.symbol).value_or(version.symbol).c_str());
}

int Kernel::attribute(int which) const {
  int value = 0;
  gpu_.call("cuFuncGetAttribute", &value, which, function_);
  return value;
}

/// More than 48 KB has to be asked for, as the user's host code must.
unsigned Kernel::reserveSharedBytes(const LaunchPlan &plan) const {
  const auto bytes = static_cast<int>(std::min<uint64_t>(plan.sharedBytes + extraSharedBytes_, INT32_MAX));
  if (plan.optsIn && bytes > attribute(kMaxDynamicSharedBytes))
    gpu_.call("cuFuncSetAttribute", function_, kMaxDynamicSharedBytes, bytes);
  return bytes;
}

/// Shared memory keeps its contents from one kernel to the next.
void Kernel::poisonSharedMemory(uint32_t word) const {
  constexpr unsigned kWaves = 4, kThreads = 256;
  const Device &device = gpu_.device();
  Handle function = nullptr;
  gpu_.call("cuModuleGetFunction", &function, module_, kPoisonKernel);
  gpu_.call("cuFuncSetAttribute", function, kMaxDynamicSharedBytes, static_cast<int>(device.mostSharedBytes));
  uint32_t count = device.mostSharedBytes / sizeof word;
  std::array<void *, 2> arguments{&word, &count};
  gpu_.call("cuLaunchKernel", function, device.multiprocessors * kWaves, 1U, 1U, kThreads, 1U, 1U,
            device.mostSharedBytes, gpu_.stream(), arguments.data(), static_cast<void **>(nullptr));
}

void Kernel::launch(const LaunchPlan &plan, llvm::ArrayRef<DeviceAddress> buffers) const {
  std::vector<std::vector<char>> values;
  std::vector<void *> pointers;
  values.reserve(plan.parameterBytes.size());
  pointers.reserve(plan.parameterBytes.size());
  for (const uint64_t bytes : plan.parameterBytes)
    pointers.push_back(values.emplace_back(bytes + sizeof(uint64_t)).data());
  for (auto [value, captured] : llvm::zip(values, plan.capturedParameters))
    llvm::copy(llvm::fromHex(captured), value.begin());
  for (const ArgumentPlan &argument : plan.arguments) {
    const uint64_t bits = argument.buffer ? buffers[*argument.buffer] + argument.start : argument.bits;
    std::memcpy(&values[argument.parameter][argument.offset], &bits, bytesOf(argument.type));
  }
  if (poison_)
    poisonSharedMemory(*poison_);
  const Dim3 &grid = plan.grid, &block = plan.block;
  const unsigned bytes = reserveSharedBytes(plan);
  if (!plan.isCooperative && !plan.cluster)
    return gpu_.call("cuLaunchKernel", function_, grid.x, grid.y, grid.z, block.x, block.y, block.z, bytes,
                     gpu_.stream(), pointers.data(), static_cast<void **>(nullptr));
  std::vector<observer::LaunchAttribute> attributes;
  if (plan.isCooperative)
    attributes.push_back({kCooperativeAttribute, {1}});
  if (plan.cluster)
    attributes.push_back({observer::kClusterAttribute, {plan.cluster->x, plan.cluster->y, plan.cluster->z}});
  const observer::LaunchConfiguration configuration{{grid.x, grid.y, grid.z},
                                                    {block.x, block.y, block.z},
                                                    bytes,
                                                    gpu_.stream(),
                                                    attributes.data(),
                                                    static_cast<uint32_t>(attributes.size())};
  gpu_.call("cuLaunchKernelEx", &configuration, function_, pointers.data(), static_cast<void **>(nullptr));
}

unsigned Kernel::residentBlocks(const LaunchPlan &plan) const {
  int blocks = 0;
  gpu_.call("cuOccupancyMaxActiveBlocksPerMultiprocessor", &blocks, function_, static_cast<int>(plan.block.count()),
            size_t{reserveSharedBytes(plan)});
  return blocks * gpu_.device().multiprocessors;
}

Resources Kernel::resources(const LaunchPlan &plan) const {
  const Device &device = gpu_.device();
  const uint64_t threads = residentBlocks(plan) * llvm::alignTo(plan.block.count(), kWarpSize);
  return {static_cast<unsigned>(attribute(kRegisters)), attribute(kStaticSharedBytes) + reserveSharedBytes(plan),
          static_cast<double>(threads) / device.threadsPerMultiprocessor / device.multiprocessors};
}

DeviceAddress Kernel::addressOf(const BufferPlan &variable) const {
  DeviceAddress address = 0;
  size_t bytes = 0;
  if (const std::optional<std::string> name = cubin_.find(variable.symbol))
    gpu_.call("cuModuleGetGlobal_v2", &address, &bytes, module_, name->c_str());
  return bytes >= variable.bytes ? address : 0;
}

} // namespace cudalint
