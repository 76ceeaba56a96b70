// unread-output: a kernel only writes a buffer, which the host then frees unread.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkUnreadOutput(const KernelFacts &kernel, Findings &findings) {
  for (const unsigned index : kernel.writeOnlyParameters)
    if (const LaunchArgument *argument = kernel.launch.argumentAt(index);
        argument && argument->isDiscarded && index < kernel.source->parameters.size()) {
      const std::string &name = kernel.source->parameters[index].name;
      findings
          .add(kernel.launch.place,
               llvm::formatv("nothing reads what '{0}' writes to '{1}'", kernel.source->name, name),
               "the host frees the buffer without copying it or passing it on",
               "copy the result back and check it, unless this is a benchmark")
          .buffer = name;
    }
}

} // namespace cudalint
