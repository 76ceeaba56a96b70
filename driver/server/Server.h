// The language server: speaks the Language Server Protocol on standard input and output.
#pragma once

#include "driver/server/Documents.h"

namespace cudalint {

/// Returns whether the editor shut it down in good order.
bool serveEditor(LintDocument lint);

} // namespace cudalint
