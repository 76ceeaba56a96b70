// A PyTorch extension, whose kernel is instantiated only by a dispatch macro.
#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

template <class scalar_t>
__global__ void scaleRows(torch::PackedTensorAccessor32<scalar_t, 2, torch::RestrictPtrTraits> rows, scalar_t *sum) {
  at::acc_type<scalar_t, true> value = rows[blockIdx.x][threadIdx.x];
  rows[blockIdx.x][threadIdx.x] = value * 2;
  gpuAtomicAdd(sum, scalar_t(value) * 0.5f);
}

torch::Tensor scale(torch::Tensor rows) {
  TORCH_CHECK(rows.is_cuda() && rows.dtype() != torch::kInt32, "expected floats on a GPU");
  const at::cuda::OptionalCUDAGuard guard(device_of(rows));
  auto sum = torch::zeros({1}, rows.options());
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::ScalarType::BFloat16, rows.scalar_type(), "scale", [&] {
    scaleRows<scalar_t><<<rows.size(0), 64, 0, at::cuda::getCurrentCUDAStream()>>>(
        rows.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>(), sum.data_ptr<scalar_t>());
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return sum;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("scale", &scale, py::arg("rows")); }
