// What a library's function can do beside computing with its arguments and the memory that they point to.
#pragma once

#include <cstdint>

namespace clang {
class AsmStmt;
class FunctionDecl;
} // namespace clang

namespace cudalint {

/// Each includes those before it.
enum class Behaviour : uint8_t { Computes, ReadsBlockIndex, ReadsThreadIndex, Opaque };

/// It reads the function's body, down to the compiler's built-ins. What it does not know is opaque.
Behaviour behaviourOf(const clang::FunctionDecl &function);
Behaviour behaviourOf(const clang::AsmStmt &assembly);

} // namespace cudalint
