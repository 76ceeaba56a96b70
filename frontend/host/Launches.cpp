#include "frontend/host/Launches.h"

#include "frontend/host/Interpreter.h"

namespace cudalint {

KernelLaunches findLaunches(const TranslationUnit &unit, const UnitIndex &index) {
  const HostCalls calls(unit, index);
  const OptIns optIns(unit, calls);
  LaunchLog log(unit, optIns);
  Interpreter interpreter(unit, calls, log);
  for (const auto &[definition, function] : calls.functions())
    if (function.leadsToLaunch && !function.isCalled)
      interpreter.run(*definition, false);
  // Launches that the callers did not reach, or not in every way, still say what they can by themselves.
  llvm::DenseSet<const clang::FunctionDecl *> done;
  for (size_t count = SIZE_MAX; count != done.size();) {
    count = done.size();
    for (const auto &[definition, function] : calls.functions())
      if (function.isCalled &&
          (interpreter.hasPassedOver(definition) ||
           llvm::any_of(function.launches, [&](const clang::Stmt *site) { return !log.hasSeen(site); })) &&
          done.insert(definition).second)
        interpreter.run(*definition, true);
  }
  return log.finish();
}

} // namespace cudalint
