// Finds the `double` literals that pull a `float` computation into `double`.
#pragma once

namespace clang {
class FloatingLiteral;
class Stmt;
} // namespace clang

namespace cudalint {

/// If `statement` rounds a computation back to `float` that is in `double` only because of literals, the first of them.
const clang::FloatingLiteral *promotingLiteralOf(const clang::Stmt &statement);

} // namespace cudalint
