// Guesses the block shape of a launch that does not state one, from the usual shapes that best fit the kernel's
// buffers.
#pragma once

#include "analysis/sim/Simulations.h"

#include <map>

namespace cudalint {

struct GuessedBlocks {
  std::vector<Dim3> shapes; ///< The likeliest first. Never empty.
  bool fit = true;          ///< False when even these make the kernel leave its buffers.
};

class BlockGuesser {
public:
  /// Both must outlive it.
  BlockGuesser(Simulations &simulations, const Launch &launch) : simulations_(simulations), launch_(launch) {}

  /// Up to `most` shapes that fit equally well. Asking again for more simulates no shape twice.
  GuessedBlocks guess(size_t most);
  bool fitsAsWell(Dim3 shape, Dim3 as) { return misfitOf(shape) <= misfitOf(as); }
  /// If it does not, the kernel may be meant for one thread in each block.
  bool readsThreadIndex() const;

private:
  /// How badly the shape suits the kernel's buffers; 0 at best.
  unsigned misfitOf(Dim3 shape);

  Simulations &simulations_;
  const Launch &launch_;
  std::map<Dim3, unsigned> misfits_;
};

} // namespace cudalint
