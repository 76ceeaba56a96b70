// The inputs of a launch that bear on a kernel's shared accesses and barriers.
#pragma once

#include "analysis/program/PreparedKernel.h"

namespace cudalint {

class SharedInputs {
public:
  explicit SharedInputs(const PreparedKernel &kernel);

  /// Whether the launches agree in all of them, so that simulating one shows what the other does to shared memory.
  bool areAlike(const Launch &a, const Launch &b) const { return essenceOf(a).runsLike(essenceOf(b)); }
  /// `offset` is that of a field, in a struct that is passed by value.
  bool bears(unsigned parameter, uint64_t offset) const;
  bool usesGrid() const { return usesGrid_; }

private:
  struct Bytes {
    unsigned parameter = 0;
    uint64_t begin = 0, end = UINT64_MAX;
  };

  void addFields(const llvm::Value &pointer, Bytes at, const Slice &slice, const llvm::DataLayout &layout);
  Launch essenceOf(const Launch &launch) const;

  std::vector<Bytes> bearing_;
  bool usesGrid_ = false;
};

} // namespace cudalint
