#include "frontend/Environment.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/xxhash.h>

#include <set>

namespace cudalint {
namespace {

using namespace llvm;

std::string headersOfToolkit(const std::string &toolkit) {
  for (const char *folder : {"/include", "/targets/x86_64-linux/include", "/targets/sbsa-linux/include"})
    if (sys::fs::exists(toolkit + folder + "/cuda_runtime.h") &&
        sys::fs::exists(toolkit + folder + "/crt/host_config.h"))
      return realPathOf(toolkit + folder);
  return "";
}

std::string searchForToolkit() {
  std::vector<std::string> candidates;
  for (const char *variable : {"CUDA_PATH", "CUDA_HOME"})
    candidates.push_back(sys::Process::GetEnv(variable).value_or(""));
  if (const ErrorOr<std::string> nvcc = sys::findProgramByName("nvcc"))
    candidates.push_back(sys::path::parent_path(sys::path::parent_path(realPathOf(*nvcc))).str());
  candidates.insert(candidates.end(), {"/usr/local/cuda", "/opt/cuda"});
  const auto found =
      find_if(candidates, [](const std::string &each) { return !each.empty() && !headersOfToolkit(each).empty(); });
  return found == candidates.end() ? "" : *found;
}

/// Changes when any of cudalint's own headers does.
std::string stampOfHeaders(const std::string &resources) {
  std::set<std::string> stamps;
  std::error_code error;
  for (sys::fs::recursive_directory_iterator entry(realPathOf(resources + "/headers"), error), end;
       entry != end && !error; entry.increment(error))
    stamps.insert(entry->path() + stampOf(entry->path()));
  return utohexstr(xxh3_64bits(join(stamps, "\n")));
}

} // namespace

std::string stampOf(const Twine &path) {
  sys::fs::file_status status;
  if (sys::fs::status(path, status))
    return "missing";
  return std::to_string(status.getSize()) + "@" +
         std::to_string(status.getLastModificationTime().time_since_epoch().count());
}

Expected<Environment> findEnvironment(StringRef cudaPath) {
  Environment environment;
  const std::string program = sys::fs::getMainExecutable("cudalint", nullptr);
  environment.resources = realPathOf(sys::path::parent_path(program) + "/../share/cudalint");
  if (!sys::fs::is_directory(environment.resources + "/headers"))
    return createStringError("cudalint's headers are missing from " + environment.resources);

  if (cudaPath != "none") {
    environment.toolkit = cudaPath.empty() ? searchForToolkit() : realPathOf(cudaPath);
    environment.toolkitHeaders = environment.toolkit.empty() ? "" : headersOfToolkit(environment.toolkit);
    if (!cudaPath.empty() && environment.toolkitHeaders.empty())
      return createStringError("no CUDA toolkit in '" + cudaPath +
                               "': include/cuda_runtime.h or include/crt is missing");
  }

  if (const std::optional<std::string> chosen = sys::Process::GetEnv("CUDALINT_CACHE_DIR"))
    environment.cache = chosen->empty() ? "" : realPathOf(*chosen);
  else if (SmallString<256> cache; sys::path::cache_directory(cache))
    environment.cache = (cache + "/cudalint").str();
  environment.buildId = stampOf(program) + " " + stampOfHeaders(environment.resources) + " " +
                        environment.toolkitHeaders + " " + stampOf(environment.toolkitHeaders + "/cuda.h");
  // Clang reads these itself, and their folders may be relative.
  for (const char *variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    for (const std::string folders = sys::Process::GetEnv(variable).value_or("");
         StringRef folder : split(folders, ':'))
      if (!folders.empty())
        environment.buildId += std::string(" ") + variable + "=" + realPathOf(folder);
  return environment;
}

} // namespace cudalint
