#include "validation/gpu/Kernel.h"

#include <llvm/ADT/StringExtras.h>

#include <cstring>

namespace cudalint {
namespace {

// From cuda.h.
constexpr int kStaticSharedBytes = 1, kRegisters = 4, kMaxDynamicSharedBytes = 8;

} // namespace

Kernel::Kernel(Gpu &gpu, const Version &version) : gpu_(gpu), extraSharedBytes_(version.extraSharedBytes) {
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
  if (bytes > attribute(kMaxDynamicSharedBytes))
    gpu_.call("cuFuncSetAttribute", function_, kMaxDynamicSharedBytes, bytes);
  return bytes;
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
    const uint64_t bits = argument.buffer ? buffers[*argument.buffer] : argument.bits;
    std::memcpy(&values[argument.parameter][argument.offset], &bits, bytesOf(argument.type));
  }
  gpu_.call("cuLaunchKernel", function_, plan.grid.x, plan.grid.y, plan.grid.z, plan.block.x, plan.block.y,
            plan.block.z, reserveSharedBytes(plan), gpu_.stream(), pointers.data(), static_cast<void **>(nullptr));
}

Resources Kernel::resources(const LaunchPlan &plan) const {
  const size_t dynamicBytes = reserveSharedBytes(plan);
  int blocks = 0;
  gpu_.call("cuOccupancyMaxActiveBlocksPerMultiprocessor", &blocks, function_, static_cast<int>(plan.block.count()),
            dynamicBytes);
  const uint64_t threads = blocks * llvm::alignTo(plan.block.count(), kWarpSize);
  return {static_cast<unsigned>(attribute(kRegisters)), attribute(kStaticSharedBytes) + dynamicBytes,
          static_cast<double>(threads) / gpu_.device().threadsPerMultiprocessor};
}

DeviceAddress Kernel::addressOf(const BufferPlan &variable) const {
  DeviceAddress address = 0;
  size_t bytes = 0;
  if (const std::optional<std::string> name = cubin_.find(variable.symbol))
    gpu_.call("cuModuleGetGlobal_v2", &address, &bytes, module_, name->c_str());
  return bytes >= variable.bytes ? address : 0;
}

} // namespace cudalint
