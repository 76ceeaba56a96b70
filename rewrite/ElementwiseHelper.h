// Recognises a helper that walks its pointers over some elements, and treats each alike.
#pragma once

#include "rewrite/KernelSyntax.h"

namespace cudalint {

/// The parameter that gives the number of elements, if one call of the helper does what a call for each element does.
/// Otherwise null.
const clang::ParmVarDecl *elementCountOf(const KernelSyntax &syntax, const clang::FunctionDecl &helper);

} // namespace cudalint
