#include "driver/workspace/Tool.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <sys/mman.h>
#include <unistd.h>

namespace cudalint {

using namespace llvm;

Expected<std::string> runTool(ArrayRef<StringRef> command, StringRef input,
                              std::optional<ArrayRef<StringRef>> environment) {
  const ErrorOr<std::string> program = sys::findProgramByName(command[0]);
  if (!program)
    return createStringError(command[0] + " is not installed");
  // Files in memory leave nothing behind when the language server stops a stale run.
  std::array<int, 3> files{};
  std::array<std::string, 3> paths;
  for (auto [file, path] : zip(files, paths))
    path = "/proc/self/fd/" + std::to_string(file = memfd_create("tool", MFD_CLOEXEC));
  const scope_exit closeFiles([&] { for_each(files, close); });
  raw_fd_ostream(files[0], /*shouldClose=*/false) << input;
  const int status = sys::ExecuteAndWait(*program, command, environment, {paths[0], paths[1], paths[2]});
  const auto text = MemoryBuffer::getFile(paths[status == 0 ? 1 : 2]);
  if (!text)
    return errorCodeToError(text.getError());
  if (status != 0)
    return createStringError((*text)->getBuffer().split('\n').first);
  return (*text)->getBuffer().str();
}

} // namespace cudalint
