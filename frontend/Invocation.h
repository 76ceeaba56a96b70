// Sets Clang up for a device-side parse, with the prelude that stands in for what nvcc includes by itself.
#pragma once

#include "frontend/Environment.h"
#include "frontend/ParseInput.h"

#include <memory>

namespace clang {
class CompilerInvocation;
class Decl;
} // namespace clang

namespace cudalint {

/// The prelude is loaded from a precompiled header, which is made on first use. Without a usable cache folder the
/// same text is parsed instead.
llvm::Expected<std::shared_ptr<clang::CompilerInvocation>>
invocationFor(const std::string &file, const CompileFlags &flags, Prelude prelude, const Environment &environment);

/// Whether device code could call the function, so that a library's body for it must be parsed.
bool mayRunOnDevice(const clang::Decl &function);

} // namespace cudalint
