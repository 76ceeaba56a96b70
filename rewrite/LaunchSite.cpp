#include "rewrite/LaunchSite.h"

#include "frontend/UnitIndex.h"

#include <clang/AST/ExprCXX.h>

namespace cudalint {

using namespace clang;

LaunchSite launchSiteAt(const TranslationUnit &unit, const SourcePlace &place) {
  LaunchSite site;
  llvm::DenseSet<const Stmt *> statements;
  for (const FunctionDecl *function : UnitIndex(unit).hostFunctions)
    forEachStatement(function->getBody(), [&](const Stmt &statement) {
      if (const auto *block = dyn_cast<CompoundStmt>(&statement))
        for (const Stmt *each : block->body())
          statements.insert(isa<Expr>(each) ? cast<Expr>(each)->IgnoreImplicit() : each);
      if (const auto *launch = dyn_cast<CUDAKernelCallExpr>(&statement);
          launch && launch->getConfig() && launch->getConfig()->getNumArgs() > 2 &&
          unit.placeOf(launch->getBeginLoc()) == place && !launch->getConfig()->getArg(2)->isDefaultArgument())
        site = {launch->getConfig()->getArg(2), function->isTemplateInstantiation(), launch,
                statements.contains(launch)};
    });
  return site;
}

} // namespace cudalint
