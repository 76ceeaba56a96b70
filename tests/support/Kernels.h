// Small kernels for tests that are about something else.
#pragma once

#include <string>

namespace cudalint::test {

/// Five lines, with a 32-way conflict on the fourth when `pitch` is 32 and none when it is 33.
inline std::string columnRead(const std::string &name = "k", const std::string &pitch = "32") {
  return "__global__ void " + name + "(float *out) {\n  __shared__ float tile[32][" + pitch + "];\n" +
         "  tile[threadIdx.y][threadIdx.x] = out[0]; __syncthreads();\n"
         "  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];\n}\n";
}

inline std::string launchOf(const std::string &name = "k", const std::string &block = "dim3(32, 32)") {
  return "void run(float *out) { " + name + "<<<1, " + block + ">>>(out); }\n";
}

} // namespace cudalint::test
