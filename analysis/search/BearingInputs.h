// The inputs of a launch that bear on one kind of simulation: on shared accesses and barriers, or on the grid's run.
#pragma once

#include "analysis/program/PreparedKernel.h"

namespace cudalint {

class BearingInputs {
public:
  explicit BearingInputs(const PreparedKernel &kernel, Detail detail = Detail::Addresses);

  /// Whether the launches agree in all of them, so that simulating one shows what the other does.
  bool areAlike(const Launch &a, const Launch &b) const { return essenceOf(a).runsLike(essenceOf(b)); }
  /// `offset` is that of a field, in a struct that is passed by value.
  bool bears(unsigned parameter, uint64_t offset) const;
  bool usesGrid() const { return usesGrid_; }
  Detail detail() const { return detail_; }

private:
  struct Bytes {
    unsigned parameter = 0;
    uint64_t begin = 0, end = UINT64_MAX;
  };

  void addFields(const llvm::Value &pointer, Bytes at, const Slice &slice, const llvm::DataLayout &layout);
  Launch essenceOf(const Launch &launch) const;

  std::vector<Bytes> bearing_;
  Detail detail_;
  bool usesGrid_ = false;
};

} // namespace cudalint
