// The spec file, in which the user states what a launch should be.
#pragma once

#include "validation/LaunchPlan.h"

#include <llvm/Support/Error.h>

namespace cudalint {

constexpr unsigned kSpecVersion = 1;

/// A scalar has a value. The other keys are for a pointer, or for a `__constant__` or `__device__` variable.
struct ArgumentSpec {
  std::string name;
  std::optional<std::string> value;
  std::optional<uint64_t> bytes;
  std::optional<Scalar> type;
  std::optional<double> least, most;
  std::string file;
};

struct KernelSpec {
  std::string name; ///< As written, or with its template arguments.
  std::optional<Dim3> grid, block, cluster;
  std::optional<uint64_t> sharedBytes;
  std::optional<double> tolerance;
  std::vector<ArgumentSpec> arguments;
};

struct Spec {
  unsigned version = 0;
  std::vector<KernelSpec> kernels;

  /// Data files are found from the spec's folder.
  static llvm::Expected<Spec> read(const std::string &path);
  /// The entry for the instantiation, else that for the kernel, else an empty one.
  KernelSpec find(llvm::StringRef kernel, llvm::StringRef instantiation) const;
};

/// A spec that states all of `plan`, for the user to correct.
std::string specOf(llvm::StringRef kernel, const LaunchPlan &plan);

} // namespace cudalint
