#include "frontend/Promotions.h"

#include <clang/AST/Expr.h>

namespace cudalint {
namespace {

using namespace clang;

bool isType(QualType type, BuiltinType::Kind kind) { return !type.isNull() && type->isSpecificBuiltinType(kind); }

/// The leaves of a computation in `double`.
struct Operands {
  std::vector<const FloatingLiteral *> literals;
  unsigned floats = 0;
  unsigned operations = 0;
  bool hasDouble = false; ///< A variable, call or cast that is `double` in its own right.

  void add(const Expr &expression) {
    const Expr *bare = expression.IgnoreParens();
    const auto *binary = dyn_cast<BinaryOperator>(bare);
    const auto *unary = dyn_cast<UnaryOperator>(bare);
    const auto *widening = dyn_cast<ImplicitCastExpr>(bare);
    if (binary && (binary->isAdditiveOp() || binary->isMultiplicativeOp())) {
      ++operations;
      add(*binary->getLHS());
      add(*binary->getRHS());
    } else if (unary && unary->isArithmeticOp()) {
      add(*unary->getSubExpr());
    } else if (const auto *number = dyn_cast<FloatingLiteral>(bare)) {
      literals.push_back(number);
    } else if (widening && widening->getCastKind() == CK_FloatingCast) {
      floats += isa<FloatingLiteral>(widening->getSubExpr()->IgnoreParens()) ? 0 : 1;
    } else {
      hasDouble |= !widening || widening->getCastKind() != CK_IntegralToFloating;
    }
  }

  /// One operation with a literal that `float` holds exactly rounds the same either way, and nvcc does it in `float`.
  bool runsInDouble() const {
    if (literals.empty() || floats == 0 || hasDouble)
      return false;
    const double value = literals[0]->getValueAsApproximateDouble();
    return operations > 1 || static_cast<double>(static_cast<float>(value)) != value;
  }
};

} // namespace

std::vector<const FloatingLiteral *> promotingLiteralsOf(const Stmt &statement) {
  Operands operands;
  if (const auto *rounding = dyn_cast<ImplicitCastExpr>(&statement)) {
    if (isType(rounding->getType(), BuiltinType::Float) &&
        isType(rounding->getSubExpr()->getType(), BuiltinType::Double))
      operands.add(*rounding->getSubExpr());
  } else if (const auto *update = dyn_cast<CompoundAssignOperator>(&statement)) {
    if (isType(update->getType(), BuiltinType::Float) &&
        isType(update->getComputationResultType(), BuiltinType::Double)) {
      operands = {.floats = 1, .operations = 1};
      operands.add(*update->getRHS());
    }
  }
  return operands.runsInDouble() ? operands.literals : std::vector<const FloatingLiteral *>();
}

} // namespace cudalint
