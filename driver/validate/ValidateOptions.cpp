#include "driver/validate/ValidateOptions.h"

namespace cudalint {

llvm::Expected<ValidateOptions> ValidateCommandLine::read(bool isValidate) const {
  for (const llvm::cl::Option *option : std::initializer_list<const llvm::cl::Option *>{
           &compileOnly, &spec, &noCounters, &launchLimit, &sanitize, &keep, &trial})
    if (option->getNumOccurrences() && !isValidate)
      return llvm::createStringError("--" + option->ArgStr + " is an option of `cudalint validate`");
  if (launchLimit == 0 || launchLimit > 86400)
    return llvm::createStringError("--launch-limit must be from 1 second to a day");
  return ValidateOptions{compileOnly, !noCounters, sanitize, spec, keep, launchLimit, trial};
}

} // namespace cudalint
