#include "rewrite/Ranges.h"

#include "rewrite/CountedLoop.h"
#include "rewrite/OtherBuilds.h"

#include <clang/AST/ASTContext.h>

#include <numeric>

namespace cudalint {
namespace {

using namespace clang;

/// Values past this count as unknown, so that the product of two that are known fits.
constexpr int64_t kHuge = int64_t{1} << 31;
constexpr unsigned kDeepest = 48;

/// The initialiser of a variable that keeps its first value. Otherwise null.
const Expr *lastingValueOf(const KernelSyntax &syntax, const Expr &expression) {
  const VarDecl *variable = isa<DeclRefExpr>(expression) ? variableIn(&expression) : nullptr;
  const bool lasts =
      variable && !isa<ParmVarDecl>(variable) && !variable->getType()->isReferenceType() &&
      (variable->hasLocalStorage() ? !syntax.isModified(*variable) : variable->getType().isConstQualified());
  return lasts ? variable->getAnyInitializer() : nullptr;
}

class RangeFinder {
public:
  RangeFinder(const KernelSyntax &syntax, Dim3 threads) : syntax_(syntax), threads_(threads) {}

  Range of(const Expr &written) {
    const Expr &expression = *written.IgnoreParens();
    const bool isUnsigned = expression.getType()->isUnsignedIntegerType();
    const Range any{isUnsigned ? 0 : -kHuge, kHuge};
    if (!expression.getType()->isIntegralOrEnumerationType() || depth_ > kDeepest)
      return any;
    ++depth_;
    const std::optional<Range> found = evaluate(expression);
    --depth_;
    const int64_t limit = std::min(
        int64_t{1} << std::min(syntax_.unit().context().getIntWidth(expression.getType()) - (isUnsigned ? 0 : 1), 62U),
        kHuge);
    if (found && found->isWithin(isUnsigned ? 0 : 1 - limit, limit - 1))
      return *found;
    // A signed sum does not wrap, so it keeps a lower bound that is known.
    return found && found->least >= 0 && limit == kHuge && !isa<CastExpr>(expression) ? Range{0, kHuge} : any;
  }

private:
  std::optional<Range> evaluate(const Expr &expression) {
    if (const std::optional<int64_t> value = constantOf(syntax_, expression))
      return Range{*value, *value};
    if (const std::optional<unsigned> axis = axisIn(expression); axis && isa<PseudoObjectExpr>(expression))
      return Range{0, threads_[*axis] - 1};
    if (axisIn(expression, "blockDim") && isa<PseudoObjectExpr>(expression))
      return Range{1, kMaxBlockThreads};
    if (const auto *conversion = dyn_cast<CastExpr>(&expression))
      return conversion->getCastKind() == CK_IntegralToBoolean ? truthOf(of(*conversion->getSubExpr()), BO_NE, {})
                                                               : of(*conversion->getSubExpr());
    if (const auto *name = dyn_cast<DeclRefExpr>(&expression))
      return ofName(*name);
    if (const auto *negation = dyn_cast<UnaryOperator>(&expression); negation && negation->getOpcode() == UO_LNot)
      return truthOf(of(*negation->getSubExpr()), BO_EQ, {});
    if (const auto *binary = dyn_cast<BinaryOperator>(&expression))
      return combine(of(*binary->getLHS()), binary->getOpcode(), of(*binary->getRHS()));
    if (const auto *choice = dyn_cast<ConditionalOperator>(&expression))
      return either(of(*choice->getTrueExpr()), of(*choice->getFalseExpr()));
    if (isRankInBlock(expression))
      return Range{0, threads_.count() == 1 ? 0 : kMaxBlockThreads - 1};
    const auto *call = dyn_cast<CallExpr>(&expression);
    const FunctionDecl *callee = call && call->getDirectCallee() ? call->getDirectCallee()->getDefinition() : nullptr;
    const auto *result =
        llvm::is_contained(syntax_.functions(), callee) ? dyn_cast<ReturnStmt>(bare(callee->getBody())) : nullptr;
    return result && result->getRetValue() ? std::optional(of(*result->getRetValue())) : std::nullopt;
  }

  static Range either(Range a, Range b) { return {std::min(a.least, b.least), std::max(a.most, b.most)}; }

  static Range truthOf(Range a, BinaryOperatorKind test, Range b) {
    const bool areKnown = a.isWithin(1 - kHuge, kHuge - 1) && b.isWithin(1 - kHuge, kHuge - 1);
    const bool areEqual = a.least == b.most && a.most == b.least, differ = a.most < b.least || b.most < a.least;
    const bool holds = test == BO_EQ   ? areEqual
                       : test == BO_NE ? differ
                       : test == BO_LT ? a.most < b.least
                                       : test == BO_LE && a.most <= b.least;
    return {areKnown && holds ? 1 : 0, areKnown && test == BO_NE && areEqual ? 0 : 1};
  }

  static std::optional<Range> combine(Range a, BinaryOperatorKind operation, Range b) {
    if (BinaryOperator::isComparisonOp(operation))
      return truthOf(a, operation, b);
    if (operation == BO_And && (a.least >= 0 || b.least >= 0))
      return Range{0, std::min(a.least >= 0 ? a.most : kHuge, b.least >= 0 ? b.most : kHuge)};
    if (operation == BO_Rem && a.least >= 0 && b.least >= 0)
      return Range{0, std::min(a.most, b.most == kHuge ? kHuge : b.most - 1)};
    if (operation == BO_Mul && (a.isWithin(0, 0) || b.isWithin(0, 0)))
      return Range{};
    if (!a.isWithin(1 - kHuge, kHuge - 1) || !b.isWithin(1 - kHuge, kHuge - 1))
      return std::nullopt;
    if (operation == BO_Add || operation == BO_Sub)
      return operation == BO_Add ? Range{a.least + b.least, a.most + b.most}
                                 : Range{a.least - b.most, a.most - b.least};
    if (a.least < 0 || b.least < 0)
      return std::nullopt;
    switch (operation) {
    case BO_Mul: return Range{a.least * b.least, a.most * b.most};
    case BO_Div: return Range{a.least / std::max<int64_t>(b.most, 1), a.most / std::max<int64_t>(b.least, 1)};
    case BO_Shr: return b.most < 32 ? std::optional(Range{a.least >> b.most, a.most >> b.least}) : std::nullopt;
    case BO_Shl: return b.most < 32 ? std::optional(Range{a.least << b.least, a.most << b.most}) : std::nullopt;
    case BO_Or:
    case BO_Xor: return Range{0, static_cast<int64_t>(llvm::NextPowerOf2(std::max(a.most, b.most)) - 1)};
    default: return std::nullopt;
    }
  }

  std::optional<Range> ofName(const DeclRefExpr &name) {
    if (const std::optional<CountedLoop> loop = loopCounting(syntax_, name))
      return syntax_.contains(*loop->loop->getBody(), name) ? ofCounter(*loop) : std::nullopt;
    if (const Expr *value = lastingValueOf(syntax_, name))
      return of(*value);
    const auto *parameter = dyn_cast<ParmVarDecl>(name.getDecl());
    const auto *function = parameter ? cast<FunctionDecl>(parameter->getDeclContext()) : nullptr;
    if (!function || syntax_.isModified(*parameter) || syntax_.hasOtherCallers(*function))
      return std::nullopt;
    std::optional<Range> all;
    for (const CallExpr *call : syntax_.callsOf(*function)) {
      const Range range = of(*argumentOf(*call, *parameter));
      all = either(all.value_or(range), range);
    }
    return all;
  }

  std::optional<Range> ofCounter(const CountedLoop &loop) {
    const Range start = of(*loop.start), step = loop.step ? of(*loop.step) : Range{1, 1};
    const int64_t bound = of(loop.bound()).most;
    if (step.least < 0 || loop.test->getOpcode() == BO_NE)
      return std::nullopt;
    int64_t last = bound - (loop.test->getOpcode() == BO_LT && bound < kHuge ? 1 : 0);
    if (start.least == start.most && step.least == step.most && step.least > 0 && last < kHuge)
      last -= std::max<int64_t>(last - start.least, 0) % step.least;
    return Range{start.least, std::max(last, start.least)};
  }

  const KernelSyntax &syntax_;
  Dim3 threads_;
  unsigned depth_ = 0;
};

} // namespace

std::optional<int64_t> constantOf(const KernelSyntax &syntax, const Expr &expression) {
  const auto [entry, isNew] = syntax.words().constants.try_emplace(&expression);
  if (Expr::EvalResult result; isNew && !expression.isValueDependent() &&
                               expression.EvaluateAsInt(result, syntax.unit().context()) &&
                               !mayChange(syntax.words(), expression.getSourceRange()))
    entry->second = result.Val.getInt().tryExtValue();
  return entry->second;
}

Range rangeOf(const KernelSyntax &syntax, const Expr &expression, Dim3 threads) {
  return RangeFinder(syntax, threads).of(expression);
}

uint64_t divisorOf(const KernelSyntax &syntax, const Expr &expression) {
  if (expression.getExprLoc().isMacroID())
    return 1;
  if (isa<ParenExpr, ImplicitCastExpr, ConstantExpr>(expression))
    return divisorOf(syntax, *cast<Expr>(*expression.child_begin()));
  const auto *binary = dyn_cast<BinaryOperator>(&expression);
  if (binary && (binary->isAdditiveOp() || binary->getOpcode() == BO_Mul)) {
    const uint64_t left = divisorOf(syntax, *binary->getLHS()), right = divisorOf(syntax, *binary->getRHS());
    return binary->isAdditiveOp() ? std::gcd(left, right) : llvm::SaturatingMultiply(left, right);
  }
  if (const Expr *value = lastingValueOf(syntax, expression))
    return mayChange(syntax.words(), expression.getSourceRange()) ? 1 : divisorOf(syntax, *value);
  return isa<IntegerLiteral, UnaryExprOrTypeTraitExpr>(expression) ? constantOf(syntax, expression).value_or(1) : 1;
}

} // namespace cudalint
