#include "driver/cli/ValidateCommandLine.h"

namespace cudalint {

llvm::Expected<ValidateOptions> ValidateCommandLine::read(bool isValidate) const {
  for (const llvm::cl::Option *option : std::initializer_list<const llvm::cl::Option *>{
           &compileOnly, &requireBuilt, &spec, &run, &captureLimit, &saveLaunches, &noCounters, &launchLimit, &sanitize,
           &keep, &trial})
    if (option->getNumOccurrences() && !isValidate)
      return llvm::createStringError("--" + option->ArgStr + " is an option of `cudalint validate`");
  if (launchLimit == 0 || launchLimit > 86400)
    return llvm::createStringError("--launch-limit must be from 1 second to a day");
  if (run.getNumOccurrences() && llvm::StringRef(run).trim().empty())
    return llvm::createStringError("--run needs a command");
  if (!run.empty() && (compileOnly || !spec.empty()))
    return llvm::createStringError(
        "--run takes the launches from the program, so it cannot go with --spec or --compile-only");
  if (requireBuilt && !compileOnly)
    return llvm::createStringError("--require-built goes with --compile-only");
  if (run.empty() && (captureLimit.getNumOccurrences() || saveLaunches.getNumOccurrences()))
    return llvm::createStringError("--capture-limit and --save-launches go with --run");
  return ValidateOptions{compileOnly, !noCounters,  sanitize,     spec,  keep,        launchLimit,
                         run,         captureLimit, saveLaunches, trial, requireBuilt};
}

} // namespace cudalint
