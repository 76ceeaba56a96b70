#include "validation/run/Observe.h"

#include "core/Files.h"
#include "observer/Sampling.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

#include <cstdlib>
#include <sys/wait.h>

namespace cudalint {

using namespace llvm;

constexpr const char *kInjectionVariable = "CUDA_INJECTION64_PATH";
constexpr int kStatusOfSignals = 128;

Error Observation::findLibraries(const Environment &environment) {
  observer = environment.resources + "/observer.so";
  if (!sys::fs::exists(observer))
    return createStringError("--run needs " + observer + ", which is missing");
  // The places of NVIDIA's installers, conda, pip and Debian.
  for (const char *folder :
       {"/lib64", "/extras/CUPTI/lib64", "/lib", "/lib/x86_64-linux-gnu", "/lib/aarch64-linux-gnu"})
    for (const char *name : {"/libcupti.so", "/libcupti.so.13", "/libcupti.so.12"})
      if (cupti = environment.toolkit + folder + name; !environment.toolkit.empty() && sys::fs::exists(cupti))
        return Error::success();
  return createStringError("--run needs CUPTI (libcupti.so); pass a toolkit that has it with --cuda-path");
}

Expected<int> Observation::run(const std::string &command, const std::string &folder) const {
  const ErrorOr<sys::fs::space_info> space = sys::fs::disk_space(folder);
  std::string request = formatv("cupti {0}\nroom {1}\nwait {2}\n", cupti,
                                space ? std::min(mostBytes, space->available / 2) : mostBytes, waitSeconds);
  for (const std::string &symbol : flaggedSymbols)
    request += "flagged " + observer::scopedNameOf(symbol) + "\n";
  for (const std::string &name : kernelNames)
    request += "known " + name + "\n";
  if (Error error = writeWholeFile(folder + observer::kRequestFile, request))
    return error;

  setenv(kInjectionVariable, observer.c_str(), /*replace=*/1);
  setenv(observer::kFolderVariable, folder.c_str(), /*replace=*/1);
  // NOLINTNEXTLINE(bugprone-command-processor): the user wrote it for a shell, and nothing else goes into it.
  const int status = std::system(("exec >&2; " + command).c_str());
  const std::error_code error = errnoAsErrorCode();
  unsetenv(kInjectionVariable);
  unsetenv(observer::kFolderVariable);
  if (status < 0)
    return createStringError("the program could not be started: " + error.message());
  return WIFSIGNALED(status) ? kStatusOfSignals + WTERMSIG(status) : WEXITSTATUS(status);
}

} // namespace cudalint
