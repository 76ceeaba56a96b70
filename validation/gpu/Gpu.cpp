#include "validation/gpu/Gpu.h"

#include <llvm/ADT/StringExtras.h>

#include <array>
#include <chrono>
#include <dlfcn.h>
#include <thread>

namespace cudalint {
namespace {

using namespace llvm;

// From cuda.h. The driver's binary interface keeps them fixed.
constexpr int kNotReady = 600;
constexpr int kMultiprocessorCount = 16, kMaxThreadsPerMultiprocessor = 39;
constexpr int kCapabilityMajor = 75, kCapabilityMinor = 76, kMaxSharedBytesOptIn = 97;

} // namespace

Expected<std::unique_ptr<Gpu>> Gpu::open() {
  void *library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library)
    return createStringError("no NVIDIA driver was found (libcuda.so.1)");
  auto gpu = std::make_unique<Gpu>(library);
  gpu->call("cuInit", 0U);
  gpu->call("cuDeviceGet", &gpu->ordinal_, 0);
  std::array<char, 256> name{};
  gpu->call("cuDeviceGetName", name.data(), static_cast<int>(name.size() - 1), gpu->ordinal_);
  gpu->device_ = {name.data(), "sm_" + utostr(gpu->attribute(kCapabilityMajor) * 10 + gpu->attribute(kCapabilityMinor)),
                  gpu->attribute(kMultiprocessorCount), gpu->attribute(kMaxThreadsPerMultiprocessor),
                  gpu->attribute(kMaxSharedBytesOptIn)};
  if (!gpu->isWorking())
    return createStringError("no usable GPU was found: " + gpu->failure());
  return gpu;
}

Gpu::~Gpu() {
  // Releasing would wait for the kernel. The end of the process stops it.
  if (!context_ || hasHung_)
    return;
  failure_.clear();
  call("cuDevicePrimaryCtxRelease_v2", ordinal_);
}

void Gpu::start(unsigned seconds) {
  seconds_ = seconds;
  call("cuDevicePrimaryCtxRetain", &context_, ordinal_);
  call("cuCtxSetCurrent", context_);
  // A blocking stream, so that copies to and from the host keep their place in its order.
  call("cuStreamCreate", &stream_, 0U);
}

DeviceAddress Gpu::allocate(size_t bytes) {
  DeviceAddress address = 0;
  call("cuMemAlloc_v2", &address, std::max<size_t>(bytes, 1));
  return address;
}

void Gpu::copy(DeviceAddress to, DeviceAddress from, size_t bytes) {
  call("cuMemcpyDtoDAsync_v2", to, from, bytes, stream_);
}

void Gpu::wait(unsigned launches) {
  using namespace std::chrono;
  const auto query = reinterpret_cast<int (*)(Handle)>(lookUp("cuStreamQuery"));
  const auto deadline = steady_clock::now() + seconds(uint64_t{seconds_} * launches);
  while (isWorking()) {
    const int status = query(stream_);
    if (status == 0)
      return;
    if (status != kNotReady)
      return fail("faults: " + describe(status));
    if ((hasHung_ = steady_clock::now() > deadline))
      return fail("is still running after " + Twine(seconds_) + " s (see --launch-limit)");
    std::this_thread::sleep_for(microseconds(50));
  }
}

void Gpu::fail(const Twine &reason) {
  if (failure_.empty())
    failure_ = reason.str();
}

void *Gpu::lookUp(const char *name) {
  void *function = dlsym(library_, name);
  if (!function)
    fail("needs a newer driver, one that has " + Twine(name));
  return function;
}

void Gpu::check(const char *name, int status) {
  if (status != 0)
    fail("fails in " + StringRef(name).split("_v").first + ": " + describe(status));
}

std::string Gpu::describe(int status) const {
  const char *text = nullptr;
  if (const auto textOf = reinterpret_cast<int (*)(int, const char **)>(dlsym(library_, "cuGetErrorString")))
    textOf(status, &text);
  return text ? text : "error " + itostr(status);
}

unsigned Gpu::attribute(int which) {
  int value = 0;
  call("cuDeviceGetAttribute", &value, which, ordinal_);
  return value;
}

} // namespace cudalint
