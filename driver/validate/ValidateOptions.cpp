#include "driver/validate/ValidateOptions.h"

namespace cudalint {

llvm::Expected<ValidateOptions> ValidateCommandLine::read(bool isValidate) const {
  for (const llvm::cl::Option *option :
       std::initializer_list<const llvm::cl::Option *>{&compileOnly, &spec, &noCounters, &launchLimit, &trial})
    if (option->getNumOccurrences() && !isValidate)
      return llvm::createStringError("--" + option->ArgStr + " is an option of `cudalint validate`");
  if (launchLimit == 0)
    return llvm::createStringError("--launch-limit must be at least 1 second");
  return ValidateOptions{compileOnly, !noCounters, spec, launchLimit, trial};
}

} // namespace cudalint
