#include "driver/validate/Builder.h"

#include "driver/engine/Workers.h"
#include "driver/report/formats/Presentation.h"
#include "validation/run/PyTorch.h"

#include <llvm/Support/FileSystem.h>

namespace cudalint {

using namespace llvm;

BuildRequest Builder::originalOf(const UnitJob &job, ArrayRef<std::string> userFiles, ArrayRef<Finding> findings) {
  const CompileFlags &flags = job.input.flags;
  BuildRequest request{.unit = job.input.file, .linked = job.input.linked, .kernels = kernelNames};
  bool usesPyTorch = false;
  for (const std::string &path : concat<const std::string>(userFiles, job.reaches)) {
    if (const SourceFile &file = sources_.file(path); file.problem.empty())
      request.files[path] = file.text;
    usesPyTorch |=
        any_of(sources_.scan(path).includes, [](const WrittenInclude &each) { return isPyTorchHeader(each.name); });
  }
  for (const Finding &finding : findings)
    if (request.files.contains(finding.place.file))
      request.lines[finding.place] = finding.place;
  if (usesPyTorch &&
      none_of(concat<const std::string>(flags.includeFolders, flags.systemFolders),
              [](const std::string &folder) { return sys::fs::exists(folder + "/torch/extension.h"); })) {
    if (!extensionFlags)
      extensionFlags = installedExtensionFlags(lab_.folder() + "/python.log");
    request.flags = *extensionFlags;
  }
  request.flags.append(flags);
  return request;
}

void Builder::build(ArrayRef<const BuildRequest *> requests) {
  // A changed version is made from the original's PTX.
  std::array<std::vector<const BuildRequest *>, 2> waves;
  for (const BuildRequest *request : requests)
    if (built_.insert(request->key()).second)
      waves[request->change ? 1 : 0].push_back(request);
  if (const size_t count = waves[0].size() + waves[1].size())
    errs() << "building " << counted(count, "version") << " with nvcc\n";
  for (const std::vector<const BuildRequest *> &missing : waves)
    runInWorkers(
        missing.size(), {jobs_, 0, 0},
        [&](size_t index, WorkerChannel &) { return toString(nvcc_.build(*missing[index], lab_.folder())); },
        [&](size_t index, Expected<std::string> answer) {
          if (const std::string failure = answer ? *answer : toString(answer.takeError()); !failure.empty())
            failures_[missing[index]->key()] = failure;
        });
}

} // namespace cudalint
