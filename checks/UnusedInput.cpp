// unused-input: a launch passes a buffer to a parameter that the kernel never mentions.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkUnusedInput(const KernelFacts &kernel, Findings &findings) {
  for (const auto &[index, parameter] : llvm::enumerate(kernel.source->parameters))
    if (const LaunchArgument *argument = kernel.launch.argumentAt(index);
        argument && argument->buffer && !parameter.isMentioned && parameter.place.line)
      findings
          .add(parameter.place, llvm::formatv("kernel '{0}' never uses '{1}'", kernel.source->name, parameter.name),
               "a launch passes it a buffer", "use the buffer; if it is not needed, remove the parameter or its name")
          .buffer = parameter.name;
}

} // namespace cudalint
