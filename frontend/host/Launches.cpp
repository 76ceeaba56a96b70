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
  llvm::SetVector<const clang::FunctionDecl *> unfollowed = interpreter.passedOver();
  for (size_t next = 0; next < unfollowed.size(); ++next)
    if (const HostCalls::Function *function = calls.find(unfollowed[next]); function && function->leadsToLaunch)
      unfollowed.insert_range(function->callees);
  // Launches that the callers did not reach, or not in every way, still say what they can by themselves.
  for (const auto &[definition, function] : calls.functions())
    if (function.isCalled && llvm::any_of(function.launches, [&](const clang::Stmt *site) {
          return !log.hasSeen(site) || unfollowed.contains(definition);
        }))
      interpreter.run(*definition, true);
  return log.finish();
}

} // namespace cudalint
