#include "driver/cli/Progress.h"

#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

namespace cudalint {

constexpr std::chrono::milliseconds kQuietOnTerminal{500};
constexpr std::chrono::seconds kQuietInLog{30};

void Progress::operator()(size_t done, size_t total) {
  const auto now = std::chrono::steady_clock::now();
  const bool isTerminal = llvm::errs().is_displayed() && llvm::sys::Process::GetEnv("TERM") != "dumb";
  if (isTerminal ? now - start_ < kQuietOnTerminal : now - lastLine_ < kQuietInLog)
    return;
  lastLine_ = now;
  llvm::errs() << (isTerminal ? "\r\x1B[K" : "");
  if (done < total)
    llvm::errs() << "analysed " << done << " of " << total << " files in "
                 << std::chrono::duration_cast<std::chrono::seconds>(now - start_).count()
                 << (isTerminal ? " s" : " s\n");
}

} // namespace cudalint
