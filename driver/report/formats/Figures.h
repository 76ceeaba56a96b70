// The pictures of the HTML report, as inline SVG.
#pragma once

#include "core/Finding.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// Banks across, wavefronts down, and in each cell the lane that is served.
void drawBankMap(const std::string &caption, const Conflict &conflict, llvm::raw_ostream &out);
/// The two times as bars, and the speed-up with its interval beside the mark for no change.
void drawTiming(const std::string &caption, const Timing &timing, llvm::raw_ostream &out);

} // namespace cudalint
