#include "driver/validate/Builder.h"

#include "driver/engine/Workers.h"
#include "driver/report/formats/Presentation.h"
#include "validation/run/PyTorch.h"

namespace cudalint {

using namespace llvm;

BuildRequest Builder::originalOf(const UnitJob &job, ArrayRef<std::string> userFiles) const {
  BuildRequest request{.unit = job.input.file};
  for (const std::string &path : concat<const std::string>(userFiles, job.reaches)) {
    if (const SourceFile &file = sources_.file(path); file.problem.empty())
      request.files[path] = file.text;
    if (any_of(sources_.scan(path).includes, [](const WrittenInclude &each) { return isPyTorchHeader(each.name); }))
      request.flags = extensionFlags;
  }
  request.flags.append(job.input.flags);
  return request;
}

void Builder::build(ArrayRef<const BuildRequest *> requests) {
  std::vector<const BuildRequest *> missing;
  copy_if(requests, std::back_inserter(missing),
          [&](const BuildRequest *each) { return built_.insert(each->key()).second; });
  if (!missing.empty())
    errs() << "building " << counted(missing.size(), "version") << " with nvcc\n";
  runInWorkers(
      missing.size(), {jobs_, 0, 0},
      [&](size_t index, WorkerChannel &) {
        return toString(nvcc_.build(*missing[index], lab_.folderOf(*missing[index])));
      },
      [&](size_t index, Expected<std::string> answer) {
        if (const std::string failure = answer ? *answer : toString(answer.takeError()); !failure.empty())
          failures_[missing[index]->key()] = failure;
      });
}

} // namespace cudalint
