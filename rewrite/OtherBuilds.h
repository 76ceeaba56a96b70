// What the inactive text of a file says that its other builds may compile differently.
#pragma once

#include "rewrite/KernelSyntax.h"

namespace cudalint {

bool isInInactiveCode(const SourceWords &words, llvm::StringRef name);

/// Whether inactive code gives another definition of a macro, variable or type that the range depends on.
bool mayChange(const SourceWords &words, clang::SourceRange range);

/// Whether the range depends on a macro that a command line is invited to set, as by `#ifndef`, or may change.
bool hasDefaultedMacro(const SourceWords &words, clang::SourceRange range);

/// Whether another build may launch or instantiate the kernel in other ways, itself or through its wrappers.
bool mayBeUsedOtherwise(const KernelSyntax &syntax);
/// Whether the kernel's name also stands outside a `<<<...>>>` launch, as it does for a graph's node.
bool mayBeLaunchedByAddress(const KernelSyntax &syntax);

/// A place at which other builds, or other instantiations, may compile other code for the kernel, and not just other
/// sizes or number types. Invalid if there is none.
clang::SourceLocation otherCodeIn(const KernelSyntax &syntax);

} // namespace cudalint
