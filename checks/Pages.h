// Each check's page of the manual, which is compiled in.
#pragma once

#include "core/CheckInfo.h"

namespace cudalint {

/// The text of `docs/checks/NAME.md`. Empty for `unused-nolint`.
llvm::StringRef pageOf(CheckId check);

} // namespace cudalint
