#include "rewrite/LaunchSite.h"

#include "frontend/UnitIndex.h"

#include <clang/AST/ExprCXX.h>

namespace cudalint {

using namespace clang;

LaunchSite launchSiteAt(const TranslationUnit &unit, const SourcePlace &place) {
  LaunchSite site;
  for (const FunctionDecl *function : UnitIndex(unit).hostFunctions)
    forEachStatement(function->getBody(), [&](const Stmt &statement) {
      if (const auto *launch = dyn_cast<CUDAKernelCallExpr>(&statement);
          launch && launch->getConfig() && launch->getConfig()->getNumArgs() > 2 &&
          unit.placeOf(launch->getBeginLoc()) == place && !launch->getConfig()->getArg(2)->isDefaultArgument())
        site = {launch->getConfig()->getArg(2), function->isTemplateInstantiation(), launch};
    });
  return site;
}

} // namespace cudalint
