#include "rewrite/Polynomial.h"

#include "rewrite/CountedLoop.h"
#include "rewrite/Effects.h"
#include "rewrite/Ranges.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

namespace cudalint {
namespace {

using namespace clang;

/// Longer sums are left whole, since multiplying them out takes too long.
constexpr size_t kMostTerms = 64;

bool isWide(const Expr &expression, const ASTContext &context) {
  return expression.getType()->isIntegerType() && context.getIntWidth(expression.getType()) >= 32;
}

/// Whether the variable's initialiser gives the variable's value wherever that is used.
bool canBeComputedAgain(const KernelSyntax &syntax, const VarDecl &variable) {
  if (!variable.isLocalVarDecl() || !variable.hasLocalStorage() || !variable.hasInit() || syntax.isModified(variable) ||
      variable.getType()->isReferenceType())
    return false;
  const Effects effects = effectsOf(syntax, variable.getInit());
  bool isSteady = effects.isPure() && !effects.usesMemory();
  forEachStatement(variable.getInit(), [&](const Stmt &part) {
    const auto *name = dyn_cast<DeclRefExpr>(&part);
    if (const VarDecl *used = variableIn(name))
      isSteady &= used != &variable && (!syntax.isModified(*used) || loopCounting(syntax, *name));
  });
  return isSteady;
}

uint64_t hashOf(const Expr &expression, const ASTContext &context) {
  llvm::FoldingSetNodeID profile;
  expression.Profile(profile, context, /*Canonical=*/false);
  // Two macros that are equal in this build need not be in another.
  if (isa<IntegerLiteral>(expression))
    profile.AddInteger(context.getSourceManager().getSpellingLoc(expression.getExprLoc()).getRawEncoding());
  return profile.computeStableHash();
}

} // namespace

Polynomial::Polynomial(const KernelSyntax &syntax, const Expr &written) {
  const ASTContext &context = syntax.unit().context();
  const Expr &expression = *written.IgnoreParens();
  const auto *conversion = dyn_cast<CastExpr>(&expression);
  const auto *binary = dyn_cast<BinaryOperator>(&expression);
  const VarDecl *variable = isa<DeclRefExpr>(expression) ? variableIn(&expression) : nullptr;
  const std::optional<int64_t> shift =
      binary && binary->getOpcode() == BO_Shl ? constantOf(syntax, *binary->getRHS()) : std::nullopt;
  std::optional<Polynomial> found;
  if (const std::optional<int64_t> value = constantOf(syntax, expression))
    found = *value;
  else if (conversion && conversion->getSubExpr()->getType()->isIntegerType() &&
           (isWide(expression, context) || conversion->getCastKind() == CK_LValueToRValue))
    found.emplace(syntax, *conversion->getSubExpr());
  else if (variable && isWide(expression, context) && canBeComputedAgain(syntax, *variable))
    found.emplace(syntax, *variable->getInit());
  else if (shift && *shift >= 0 && *shift < 31)
    found = Polynomial(syntax, *binary->getLHS()) * (int64_t{1} << *shift);
  else if (binary && isWide(expression, context) && (binary->isAdditiveOp() || binary->getOpcode() == BO_Mul)) {
    const Polynomial left(syntax, *binary->getLHS()), right(syntax, *binary->getRHS());
    found = binary->getOpcode() == BO_Add ? left + right : binary->getOpcode() == BO_Sub ? left - right : left * right;
  }
  if (found && found->terms_.size() <= kMostTerms)
    terms_ = std::move(found->terms_);
  else
    add({{hashOf(expression, context), &expression}}, 1);
}

void Polynomial::add(const Product &product, uint64_t coefficient) {
  if ((terms_[product] = static_cast<int64_t>(terms_[product] + coefficient)) == 0)
    terms_.erase(product);
}

std::optional<int64_t> Polynomial::constant() const {
  if (terms_.empty())
    return 0;
  return terms_.size() == 1 && terms_.begin()->first.empty() ? std::optional(terms_.begin()->second) : std::nullopt;
}

Polynomial Polynomial::extract(llvm::function_ref<bool(const Expr &)> isWanted) {
  Polynomial extracted;
  std::erase_if(terms_, [&](const auto &term) {
    Product rest = term.first;
    const auto factor = llvm::find_if(rest, [&](const Factor &each) { return isWanted(*each.expression); });
    if (factor == rest.end())
      return false;
    rest.erase(factor);
    extracted.add(rest, term.second);
    return true;
  });
  return extracted;
}

bool Polynomial::allFactors(llvm::function_ref<bool(const Expr &)> holds) const {
  return llvm::all_of(llvm::make_first_range(terms_), [&](const Product &product) {
    return llvm::all_of(product, [&](const Factor &factor) { return holds(*factor.expression); });
  });
}

Polynomial Polynomial::operator+(const Polynomial &other) const {
  Polynomial sum = *this;
  for (const auto &[product, coefficient] : other.terms_)
    sum.add(product, coefficient);
  return sum;
}

Polynomial Polynomial::operator*(const Polynomial &other) const {
  Polynomial result;
  for (const auto &[left, a] : terms_)
    for (const auto &[right, b] : other.terms_) {
      Product product = left;
      product.insert(right.begin(), right.end());
      result.add(product, static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
    }
  return result;
}

} // namespace cudalint
