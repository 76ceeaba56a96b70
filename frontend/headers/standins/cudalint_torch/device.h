// PyTorch's utilities for kernels: warp intrinsics and loads.
#pragma once

#include "torch.h"

CUDALINT_DEVICE unsigned ACTIVE_MASK() { return __activemask(); }
CUDALINT_DEVICE void WARP_SYNC(unsigned mask = ~0u) { __syncwarp(mask); }
CUDALINT_DEVICE unsigned WARP_BALLOT(int predicate, unsigned mask = ~0u) { return __ballot_sync(mask, predicate); }

// By words, which also serves the types that CUDA's own overloads leave out.
#define CUDALINT_TORCH_SHUFFLE(name, intrinsic, Operand)                                                               \
  template <class Ty> CUDALINT_DEVICE Ty name(Ty value, Operand operand, int width = 32, unsigned mask = ~0u) {        \
    return __cudalint::mapWords(value, [=](unsigned word) { return intrinsic(mask, word, operand, width); });          \
  }
CUDALINT_TORCH_SHUFFLE(WARP_SHFL, __shfl_sync, int)
CUDALINT_TORCH_SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync, int)
CUDALINT_TORCH_SHUFFLE(WARP_SHFL_UP, __shfl_up_sync, unsigned)
CUDALINT_TORCH_SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync, unsigned)

template <class Ty> CUDALINT_DEVICE Ty doLdg(const Ty *address) { return *address; }
