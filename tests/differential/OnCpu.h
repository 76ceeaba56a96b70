// Runs generated kernels on the CPU. Each thread runs by itself up to its next barrier, in an order that the first
// argument of the program chooses. The second chooses between the launch in the source and one that is not there.
#pragma once

#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <ucontext.h>

#define __global__
#define __device__
#define __host__
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))

struct dim3 {
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  unsigned x, y, z;
};
struct alignas(16) int4 {
  int x, y, z, w;
};
struct alignas(8) int2 {
  int x, y;
};

inline dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace cpu {

constexpr unsigned kMostThreads = 256, kStackBytes = 16384, kWords = 16384;

inline jmp_buf scheduler, resumed[kMostThreads];
inline sigjmp_buf afterFault;
inline bool isDone[kMostThreads];
inline unsigned current, order, variant, blocks;
inline void (*body)(void *);
inline void *closure;

inline void yield() {
  if (!_setjmp(resumed[current]))
    _longjmp(scheduler, 1);
}

inline void serve() {
  for (;;) {
    yield();
    body(closure);
    isDone[current] = true;
  }
}

inline void makeThreads() {
  static char stacks[kMostThreads][kStackBytes];
  static ucontext_t context;
  for (current = 0; current < kMostThreads; ++current)
    if (!_setjmp(scheduler)) {
      getcontext(&context);
      context.uc_stack = {stacks[current], 0, kStackBytes};
      makecontext(&context, serve, 0);
      setcontext(&context);
    }
}

inline void resume(unsigned thread) {
  current = thread;
  threadIdx = {thread % blockDim.x, thread / blockDim.x % blockDim.y, thread / blockDim.x / blockDim.y};
  if (!_setjmp(scheduler))
    _longjmp(resumed[thread], 1);
}

template <class Kernel> void launch(Kernel kernel, dim3 grid, dim3 block) {
  body = [](void *each) { (*static_cast<Kernel *>(each))(); };
  closure = &kernel;
  gridDim = grid;
  blockDim = block;
  const unsigned count = block.x * block.y * block.z;
  for (blockIdx = {0, 0, 0}; blockIdx.x < grid.x; ++blockIdx.x) {
    memset(isDone, 0, sizeof isDone);
    ++blocks;
    while (memchr(isDone, 0, count))
      for (unsigned turn = 0; turn < count; ++turn)
        // 29 is a prime that divides the size of no block.
        if (const unsigned thread = order == 0   ? turn
                                    : order == 1 ? count - 1 - turn
                                                 : (turn * 29 + 11) % count;
            !isDone[thread])
          resume(thread);
  }
}

/// Fills a shared array when a block first comes to it, in another way for each order. `block` is the last that did.
inline void soil(void *array, size_t bytes, unsigned &block) {
  if (block != blocks)
    memset(array, static_cast<int>(order * 37), bytes);
  block = blocks;
}

/// Prints a hash of the memory that the kernel leaves.
inline void report(const char *name, void (*run)(int *), void (*runUnseen)(int *)) {
  alignas(16) static int memory[kWords];
  unsigned state = 1, hash = 0;
  for (int &word : memory)
    word = static_cast<int>((state = state * 22695477 + 1) >> 20);
  if (sigsetjmp(afterFault, 1)) {
    makeThreads();
    printf("%s fault\n", name);
    return;
  }
  (variant ? runUnseen : run)(memory);
  for (const int word : memory)
    hash = hash * 1000003 + word;
  printf("%s %08x\n", name, hash);
}

inline void start(char **arguments) {
  order = atoi(arguments[1]);
  variant = atoi(arguments[2]);
  for (const int fault : {SIGILL, SIGTRAP, SIGSEGV, SIGFPE})
    signal(fault, [](int) { siglongjmp(afterFault, 1); });
  makeThreads();
}

} // namespace cpu

inline void __syncthreads() { cpu::yield(); }
inline void __threadfence() {}
inline int atomicAdd(int *word, int value) { return (*word += value) - value; }
inline int max(int a, int b) { return a < b ? b : a; }
