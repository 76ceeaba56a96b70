#include "validation/run/PyTorch.h"

#include "validation/tools/Programs.h"

#include <llvm/Support/Regex.h>

namespace cudalint {

using namespace llvm;

bool isPyTorchHeader(StringRef includedName) {
  return is_contained({"torch", "ATen", "c10"}, includedName.split('/').first);
}

static CompileFlags flagsFor(StringRef package, std::vector<std::string> pythonHeaders) {
  if (package.empty())
    return {};
  pythonHeaders.insert(pythonHeaders.begin(),
                       {package.str() + "/include", package.str() + "/include/torch/csrc/api/include"});
  return {.macros = {"-D__CUDA_NO_HALF_OPERATORS__", "-D__CUDA_NO_HALF_CONVERSIONS__", "-D__CUDA_NO_HALF2_OPERATORS__",
                     "-D__CUDA_NO_BFLOAT16_CONVERSIONS__", "-DTORCH_API_INCLUDE_EXTENSION_H"},
          .guessedFolders = std::move(pythonHeaders)};
}

CompileFlags extensionFlagsOf(const std::set<std::string> &mappedFiles) {
  const Regex torch(R"(^(.*)/lib/libtorch_cpu\.so$)");
  const Regex python(R"(^(.*)/(bin/|lib[^/]*/([^/]*-linux-gnu/)?lib)(python3\.[0-9]+t?)(\.so.*)?$)");
  StringRef package;
  std::vector<std::string> headers;
  for (const std::string &file : mappedFiles)
    if (SmallVector<StringRef> match; torch.match(file, &match))
      package = match[1];
    else if (python.match(file, &match))
      headers.push_back((match[1] + "/include/" + match[4]).str());
  return flagsFor(package, headers);
}

CompileFlags installedExtensionFlags(const std::string &log) {
  // Importing PyTorch would take seconds. A folder named torch in the working directory is no installation.
  constexpr const char *kScript = "import sys; del sys.path[0]; import importlib.util, sysconfig\n"
                                  "print(sysconfig.get_path('include'))\n"
                                  "print(importlib.util.find_spec('torch').submodule_search_locations[0])";
  constexpr unsigned kSeconds = 20;
  const std::string python = findTool("python3", "");
  const std::optional<ProgramOutput> output =
      python.empty() ? std::nullopt : expectedToOptional(runProgram({python, "-c", kScript}, log, kSeconds));
  if (!output || output->status != 0)
    return {};
  const auto [earlier, package] = StringRef(output->text).rtrim().rsplit('\n');
  return flagsFor(package, {earlier.substr(earlier.rfind('\n') + 1).str()});
}

} // namespace cudalint
