// The rewrites that may cure a bank conflict.
#pragma once

#include "checks/fixes/Proposal.h"

namespace cudalint {

/// Pads, transposes or swizzles the buffer, with the layouts that suit all of its accesses best.
Proposal changeLayout(const FixRequest &request, const clang::VarDecl &buffer);
/// Turns a reduction whose stride doubles into one whose stride halves. It proposes nothing for any other code.
Proposal addressSequentially(const FixRequest &request);

} // namespace cudalint
