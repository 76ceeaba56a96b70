// PyTorch's random generators, and the Philox state that they hand to a kernel.
#pragma once

#include "tensor.h"

#include <mutex>

namespace at {

struct PhiloxCudaState {
  PhiloxCudaState() = default;
  PhiloxCudaState(uint64_t seed, uint64_t offset);
  PhiloxCudaState(int64_t *seed, int64_t *offset, uint32_t offsetInGraph);

  union Payload {
    uint64_t val;
    int64_t *ptr;
  };
  Payload seed_{}, offset_{};
  uint32_t offset_intragraph_ = 0;
  bool captured_ = false;
};

struct CUDAGeneratorImpl {
  PhiloxCudaState philox_cuda_state(uint64_t increment);
  std::pair<uint64_t, uint64_t> philox_engine_inputs(uint64_t increment);
  uint64_t current_seed() const, get_offset() const;
  std::mutex mutex_;
};

struct Generator {
  template <class Ty> Ty *get() const;
  std::mutex &mutex();
  bool defined() const;
  uint64_t current_seed() const;
};
template <class Ty, class Given> Ty *get_generator_or_default(const Given &, const Generator &);
template <class Ty, class Given> Ty *check_generator(const Given &);

namespace cuda {
namespace detail {
const Generator &getDefaultCUDAGenerator(DeviceIndex = -1);
}
namespace philox {
// The seed and the offset. They are the same in every thread, and no kernel's addresses depend on them.
CUDALINT_ANYWHERE std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState state) {
  return std::tuple<uint64_t, uint64_t>(state.seed_.val, state.offset_.val + state.offset_intragraph_);
}
} // namespace philox
} // namespace cuda
} // namespace at
