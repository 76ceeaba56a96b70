// Tells whether a shared buffer passes nothing between threads, or is only a copy of global memory.
#pragma once

#include "analysis/models/Accesses.h"

namespace cudalint {

/// The trace must hold every access to the object, each with its exact address.
/// `hasChosenSizes`: the launch's known arguments are only some of those that it may get.
SingleUse singleUseOf(const Trace &trace, ObjectId object, const SharedDeclaration &declaration,
                      bool hasChosenSizes = false);

} // namespace cudalint
