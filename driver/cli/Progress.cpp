#include "driver/cli/Progress.h"

#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

namespace cudalint {

constexpr std::chrono::milliseconds kQuietTime{500};

void Progress::operator()(size_t done, size_t total) const {
  const auto elapsed = std::chrono::steady_clock::now() - start_;
  if (elapsed < kQuietTime || !llvm::errs().is_displayed() || llvm::sys::Process::GetEnv("TERM") == "dumb")
    return;
  llvm::errs() << "\r\x1B[K";
  if (done < total)
    llvm::errs() << "analysed " << done << " of " << total << " files in "
                 << std::chrono::duration_cast<std::chrono::seconds>(elapsed).count() << " s";
}

} // namespace cudalint
