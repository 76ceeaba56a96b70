// PyTorch's comparisons of small floats, its utilities for kernels, and its Philox state.
#include <ATen/cuda/CUDAGeneratorImpl.h>
#include <ATen/cuda/CUDAGraphsUtils.cuh>
#include <ATen/cuda/DeviceUtils.cuh>
#include <ATen/cuda/NumericLimits.cuh>
#include <torch/extension.h>

template <class scalar_t> __global__ void largest(scalar_t *values, at::PhiloxCudaState random) {
  scalar_t best = values[threadIdx.x];
  const scalar_t other = WARP_SHFL_XOR(best, 1);
  if (other > best || best == 0 || 0.5 >= other || best != at::numeric_limits<scalar_t>::lowest())
    best = other;
  const auto [seed, offset] = at::cuda::philox::unpack(random);
  values[threadIdx.x] = seed + offset > 7 && best < FLT_MAX ? best : at::numeric_limits<scalar_t>::upper_bound();
}

void run(torch::Tensor values, c10::optional<at::Generator> given) {
  auto generator = at::get_generator_or_default<at::CUDAGeneratorImpl>(given, at::cuda::detail::getDefaultCUDAGenerator());
  const std::lock_guard<std::mutex> lock(generator->mutex_);
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, values.scalar_type(), "largest", [&] {
    largest<<<1, 32>>>(values.data_ptr<scalar_t>(), generator->philox_cuda_state(4));
  });
}
