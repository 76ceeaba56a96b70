// The parts of CUPTI's and the driver's binary interfaces that the observer uses. Both only ever add to them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <dlfcn.h>

namespace cudalint::observer {

/// A library that is loaded at run time.
struct Library {
  static constexpr int kMissing = -1;
  void *handle = nullptr;

  /// The arguments must have the types of the function's parameters. Both libraries return 0 for success.
  template <typename... Arguments> int operator()(const char *name, Arguments... arguments) const {
    void *function = dlsym(handle, name);
    return function ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : kMissing;
  }
};

// From cupti_callbacks.h, cupti_driver_cbid.h and cupti_activity.h.
constexpr uint32_t kDriverDomain = 1, kResourceDomain = 3;
constexpr uint32_t kModuleLoaded = 6;
constexpr uint32_t kEnter = 0;
constexpr uint32_t kConcurrentKernel = 10;
constexpr uint32_t kForcedFlush = 1;

/// Each call has a twin for programs with a default stream in each thread.
struct Call {
  uint32_t plain, perThread;
  constexpr bool is(uint32_t id) const { return id == plain || id == perThread; }
};
constexpr Call kLaunch{307, 442}, kLaunchCooperative{477, 478}, kLaunchEx{652, 653};
constexpr Call kBeginCapture{539, 540}, kBeginCaptureToGraph{720, 721}, kEndCapture{497, 498};

struct CallbackData {
  uint32_t site;
  const char *functionName;
  const void *parameters;
  const int *result;
  const char *symbol;
};

struct LoadedModule {
  uint32_t id;
  size_t bytes;
  const char *cubin;
};

struct ResourceData {
  void *context, *stream;
  const LoadedModule *module;
};

/// The start of `CUpti_ActivityKernel`, which is the same from its fifth version on.
struct KernelActivity {
  uint32_t kind;
  std::array<uint32_t, 3> cacheSettings;
  uint64_t start, end, completed;
  uint32_t device, context, stream;
  std::array<uint32_t, 3> grid, block;
  uint32_t staticSharedBytes, dynamicSharedBytes, localBytesOfThread, localBytes, correlation;
  int64_t gridId;
  const char *symbol;
  std::array<uint64_t, 4> launchDetails;
  uint64_t graphNode;
};

// From cuda.h and generated_cuda_meta.h.
constexpr int kInvalidValue = 1, kNotReady = 600;
constexpr uint32_t kClusterAttribute = 4;
constexpr int kRangeStartAttribute = 11, kRangeSizeAttribute = 12;
constexpr uintptr_t kStreamOfThread = 2;
constexpr uintptr_t kBufferPointerKey = 1;
constexpr unsigned kNonBlockingStream = 1;

/// Of `cuLaunchKernel`. Those of `cuLaunchCooperativeKernel` end before `extra`.
struct LaunchParameters {
  void *function;
  std::array<uint32_t, 3> grid, block;
  uint32_t sharedBytes;
  void *stream;
  void **arguments, **extra;
};

struct LaunchAttribute {
  uint32_t id;
  alignas(8) std::array<uint32_t, 16> value;
};

struct LaunchConfiguration {
  std::array<uint32_t, 3> grid, block;
  uint32_t sharedBytes;
  void *stream;
  const LaunchAttribute *attributes;
  uint32_t attributeCount;
};

struct LaunchExParameters {
  const LaunchConfiguration *configuration;
  void *function;
  void **arguments, **extra;
};

} // namespace cudalint::observer
