// Finds a launch's size of dynamic shared memory in the host code.
#pragma once

#include "frontend/TranslationUnit.h"

#include <clang/AST/Expr.h>

namespace cudalint {

struct LaunchSite {
  const clang::Expr *bytes = nullptr; ///< Null if the launch is not in this file, or does not write a size.
  bool isInTemplate = false;
  const clang::CallExpr *call = nullptr;
  bool isStatement = false; ///< Of a block, so that another can be put before it.
};

LaunchSite launchSiteAt(const TranslationUnit &unit, const SourcePlace &place);

} // namespace cudalint
