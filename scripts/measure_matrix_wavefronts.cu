// Issues ldmatrix, stmatrix and cp.async with many lane-address patterns, so that a profiler can count wavefronts.
//
//   nvcc -O3 -arch=sm_90 -o measure measure_matrix_wavefronts.cu
//   ncu --clock-control none --cache-control none --csv --page raw --log-file counts.csv --metrics \
//       l1tex__data_pipe_lsu_wavefronts_mem_shared.sum,l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum \
//       ./measure [FIRST_PATTERN [PATTERN_COUNT]] > patterns.tsv
//
// Line n of patterns.tsv (op, bytes a lane, each lane's byte offset or -1) describes launch n of counts.csv.
// A launch is one warp that makes the same request kRepeats times, so divide each count by kRepeats.
// A cp.async and its wait add 3 wavefronts whatever the addresses, which the table of results leaves out.
// These counters never see the writes of cp.async.cg, so the table has no rows for it.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

constexpr int kLanes = 32;
constexpr int kSharedBytes = 32768;
// Enough that the few wavefronts which any launch costs vanish in the rounding.
constexpr int kRepeats = 256;

struct Pattern {
  int offset[kLanes];
};

#define KERNEL(name, ...)                                                                                              \
  __global__ void name(Pattern pattern, const char *source, unsigned *sink, int width, int zero) {                     \
    __shared__ __align__(1024) char buffer[kSharedBytes];                                                              \
    const int offset = pattern.offset[threadIdx.x];                                                                    \
    unsigned address = __cvta_generic_to_shared(buffer) + offset, a = 1, b = 2, c = 3, d = 4, sum = 0;                 \
    source += threadIdx.x * width;                                                                                     \
    if (offset < 0)                                                                                                    \
      return;                                                                                                          \
    /* The run-time zero keeps ptxas from hoisting the request out of the loop. */                                     \
    _Pragma("unroll 1") for (int i = 0; i < kRepeats; ++i, address += zero) {                                          \
      asm volatile(__VA_ARGS__ : "+r"(a), "+r"(b), "+r"(c), "+r"(d) : "r"(address), "l"(source) : "memory");           \
      sum += a + b + c + d;                                                                                            \
    }                                                                                                                  \
    sink[threadIdx.x] = sum;                                                                                           \
  }

#define MATRIX_KERNELS(name, shape, registers)                                                                         \
  KERNEL(load##name, "ldmatrix.sync.aligned.m8n8" shape ".shared.b16 " registers ", [%4];")                            \
  KERNEL(store##name, "stmatrix.sync.aligned.m8n8" shape ".shared.b16 [%4], " registers ";")
#define COPY_KERNEL(name, cache, bytes)                                                                                \
  KERNEL(name, "cp.async." cache ".shared.global [%4], [%5], " bytes "; cp.async.wait_all;")

MATRIX_KERNELS(X1, ".x1", "{%0}")
MATRIX_KERNELS(X2, ".x2", "{%0, %1}")
MATRIX_KERNELS(X4, ".x4", "{%0, %1, %2, %3}")
MATRIX_KERNELS(X1Trans, ".x1.trans", "{%0}")
MATRIX_KERNELS(X2Trans, ".x2.trans", "{%0, %1}")
MATRIX_KERNELS(X4Trans, ".x4.trans", "{%0, %1, %2, %3}")
COPY_KERNEL(copy4, "ca", "4")
COPY_KERNEL(copy8, "ca", "8")
COPY_KERNEL(copy16, "ca", "16")
COPY_KERNEL(copy16Bypass, "cg", "16")

struct Op {
  const char *name;
  void (*kernel)(Pattern, const char *, unsigned *, int, int);
  int width;
  bool needsWholeWarp;
};

const Op kOps[] = {
    {"ldmatrix.x1", loadX1, 16, true},
    {"ldmatrix.x2", loadX2, 16, true},
    {"ldmatrix.x4", loadX4, 16, true},
    {"ldmatrix.x1.trans", loadX1Trans, 16, true},
    {"ldmatrix.x2.trans", loadX2Trans, 16, true},
    {"ldmatrix.x4.trans", loadX4Trans, 16, true},
    {"stmatrix.x1", storeX1, 16, true},
    {"stmatrix.x2", storeX2, 16, true},
    {"stmatrix.x4", storeX4, 16, true},
    {"stmatrix.x1.trans", storeX1Trans, 16, true},
    {"stmatrix.x2.trans", storeX2Trans, 16, true},
    {"stmatrix.x4.trans", storeX4Trans, 16, true},
    {"cp.async.ca", copy4, 4, false},
    {"cp.async.ca", copy8, 8, false},
    {"cp.async.ca", copy16, 16, false},
    {"cp.async.cg", copy16Bypass, 16, false},
};

// Offsets here count elements of the op's width, so that one list serves every width.
std::vector<Pattern> elementPatterns() {
  std::vector<Pattern> patterns;
  auto add = [&](auto elementOfLane) {
    Pattern &pattern = patterns.emplace_back();
    for (int lane = 0; lane < kLanes; ++lane)
      pattern.offset[lane] = elementOfLane(lane);
  };
  for (int stride : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 17, 24, 32, 33, 64})
    add([&](int lane) { return lane * stride; });
  for (int pitch : {2, 3, 4, 5, 8, 9, 16, 17, 32}) {
    for (int rows : {8, 16})
      add([&](int lane) { return lane % rows * pitch + lane / rows; });
    for (int columns : {2, 4, 8})
      add([&](int lane) { return lane / columns * pitch + lane % columns; });
  }
  for (int pitch : {2, 4, 8, 16})
    for (int shift : {0, 1, 2})
      for (int mask : {1, 3, 7})
        if (mask < pitch)
          add([&](int lane) { return lane % 16 * pitch + (lane / 16 ^ (lane % 16 >> shift & mask)); });
  for (int group : {2, 4, 8, 16})
    for (int stride : {1, 4, 8}) {
      add([&](int lane) { return lane / group * stride; });
      add([&](int lane) { return lane % group * stride; });
    }
  for (int stride : {1, 8})
    add([&](int lane) { return (lane & ~2) * stride; });
  std::mt19937 random(1);
  for (int range : {2, 4, 16, 64, 2048})
    for (int i = 0; i < 8; ++i)
      add([&](int) { return int(random() % range); });
  for (int i = 0; i < 8; ++i) {
    int order[kLanes];
    std::iota(order, order + kLanes, 0);
    std::shuffle(order, order + kLanes, random);
    add([&](int lane) { return order[lane]; });
  }
  for (int stride : {1, 2, 8}) {
    for (int active : {1, 8, 16, 20})
      add([&](int lane) { return lane < active ? lane * stride : -1; });
    add([&](int lane) { return lane % 2 ? lane * stride : -1; });
    add([&](int lane) { return random() % 2 ? lane * stride : -1; });
  }
  return patterns;
}

int main(int argc, char **argv) {
  const std::vector<Pattern> patterns = elementPatterns();
  const size_t first = argc > 1 ? std::atoi(argv[1]) : 0;
  const size_t end = argc > 2 ? std::min(patterns.size(), first + std::atoi(argv[2])) : patterns.size();
  char *source = nullptr;
  unsigned *sink = nullptr;
  cudaMalloc(&source, kLanes * 16);
  cudaMalloc(&sink, kLanes * sizeof *sink);
  for (size_t index = first; index < end; ++index)
    for (const Op &op : kOps) {
      Pattern pattern = patterns[index];
      if (op.needsWholeWarp && std::count(pattern.offset, pattern.offset + kLanes, -1))
        continue;
      std::printf("%s\t%d", op.name, op.width);
      for (int lane = 0; lane < kLanes; ++lane) {
        if (pattern.offset[lane] >= 0)
          pattern.offset[lane] *= op.width;
        std::printf("%c%d", lane ? ' ' : '\t', pattern.offset[lane]);
      }
      std::printf("\n");
      op.kernel<<<1, kLanes>>>(pattern, source, sink, op.width, 0);
    }
  if (cudaError_t error = cudaDeviceSynchronize()) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return 1;
  }
}
