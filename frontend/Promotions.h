// Finds the `double` literals that pull a `float` computation into `double`.
#pragma once

#include <vector>

namespace clang {
class FloatingLiteral;
class Stmt;
} // namespace clang

namespace cudalint {

/// If `statement` rounds a computation back to `float` that is in `double` only because of literals, those literals.
std::vector<const clang::FloatingLiteral *> promotingLiteralsOf(const clang::Stmt &statement);

} // namespace cudalint
