// Stands in for all of PyTorch: tensors, and the checks, streams and bindings that surround them.
#pragma once

#include "random.h"

#include <cuda.h>
#include <cuda_runtime.h>

#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 6
#define TORCH_API

// Messages are dropped, since they may print types that are not declared here.
#define TORCH_CHECK(condition, ...)                                                                                    \
  if (!(condition)) {                                                                                                  \
    __builtin_trap();                                                                                                  \
  }
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_CHECK TORCH_CHECK
#define CUDA_KERNEL_ASSERT TORCH_CHECK
#define TORCH_CHECK_EQ(a, b) TORCH_CHECK((a) == (b))
#define TORCH_CHECK_NE(a, b) TORCH_CHECK((a) != (b))
#define TORCH_CHECK_LT(a, b) TORCH_CHECK((a) < (b))
#define TORCH_CHECK_LE(a, b) TORCH_CHECK((a) <= (b))
#define TORCH_CHECK_GT(a, b) TORCH_CHECK((a) > (b))
#define TORCH_CHECK_GE(a, b) TORCH_CHECK((a) >= (b))
#define AT_ERROR(...) __builtin_trap()
#define TORCH_WARN(...) ((void)0)
#define TORCH_WARN_ONCE TORCH_WARN
#define C10_CUDA_CHECK(...) ((void)(__VA_ARGS__))
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define THCudaCheck C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())

// The macros of c10's logging are streams. A program that has its own of these names keeps them.
#ifndef LOG
#define LOG(severity) std::cerr
#endif
#ifndef VLOG
#define VLOG(level) std::cerr
#endif
#ifndef CHECK
#define CHECK(condition) ((condition) ? std::cerr : (__builtin_trap(), std::cerr))
#endif

struct cublasContext;

namespace c10 {

struct DeviceGuard {
  template <class... Args> DeviceGuard(Args...);
  template <class Ty> void set_device(Ty);
  void set_index(DeviceIndex);
};
typedef DeviceGuard OptionalDeviceGuard;

struct DataPtr {
  void *get() const;
};
struct Allocator {
  DataPtr allocate(size_t);
};

namespace cuda {

namespace CUDACachingAllocator {
Allocator *get();
void *raw_alloc(size_t), raw_delete(void *), emptyCache();
} // namespace CUDACachingAllocator

typedef DeviceGuard CUDAGuard, OptionalCUDAGuard, CUDAStreamGuard, OptionalCUDAStreamGuard;

struct CUDAStream {
  operator cudaStream_t() const;
  cudaStream_t stream() const;
  DeviceIndex device_index() const;
  void synchronize() const;
};
CUDAStream getCurrentCUDAStream(DeviceIndex = -1), getDefaultCUDAStream(DeviceIndex = -1),
    getStreamFromPool(bool = false, DeviceIndex = -1);
void setCurrentCUDAStream(CUDAStream), set_device(DeviceIndex), device_synchronize(), synchronize(int64_t = -1);
DeviceIndex current_device(), device_count();
bool is_available();
cudaDeviceProp *getCurrentDeviceProperties(), *getDeviceProperties(DeviceIndex);
cublasContext *getCurrentCUDABlasHandle();
int warp_size();
template <class Ty> C10_HOST_DEVICE constexpr Ty ATenCeilDiv(Ty a, Ty b) { return (a + b - 1) / b; }

} // namespace cuda
} // namespace c10

namespace at {
Device device_of(const Tensor &);
namespace cuda {
using namespace c10::cuda;
namespace detail {
bool canUse32BitIndexMath(const Tensor &, int64_t = INT32_MAX);
}
} // namespace cuda
int64_t numel(const Tensor &);
namespace native {}
} // namespace at

namespace pybind11 {

struct arg {
  arg(const char *name);
  template <class Ty> arg &operator=(Ty);
};

struct module_ {
  template <class... Args> module_ &def(Args &&...) { return *this; }
  template <class... Args> module_ &impl(Args &&...) { return *this; }
  module_ def_submodule(const char *, const char * = nullptr);
  arg doc(), attr(const char *);
};
typedef module_ module;

template <class... Args> int init();
template <class... Types> struct class_ {
  template <class... Args> class_(Args &&...) {}
  template <class... Args> class_ &def(Args &&...) { return *this; }
  template <class... Args> class_ &def_static(Args &&...) { return *this; }
  template <class... Args> class_ &def_readonly(Args &&...) { return *this; }
  template <class... Args> class_ &def_readwrite(Args &&...) { return *this; }
};

} // namespace pybind11
namespace py = pybind11;

namespace torch {
using namespace at;
typedef ScalarType Dtype;
typedef pybind11::module_ Library;
struct NoGradGuard {};
constexpr Dtype kU8 = kByte, kI8 = kChar, kI16 = kShort, kI32 = kInt, kI64 = kLong, kF16 = kHalf, kF32 = kFloat,
                kF64 = kDouble;
} // namespace torch

#define CUDALINT_PASTE(a, b) a##b
#define CUDALINT_BINDINGS(number, variable)                                                                            \
  static void CUDALINT_PASTE(__cudalint_bindings, number)(pybind11::module_ & variable)
#define PYBIND11_MODULE(name, variable) CUDALINT_BINDINGS(__COUNTER__, variable)
#define TORCH_LIBRARY PYBIND11_MODULE
#define TORCH_LIBRARY_FRAGMENT PYBIND11_MODULE
#define TORCH_LIBRARY_IMPL(name, key, variable) PYBIND11_MODULE(name, variable)
#define TORCH_FN(function) function
