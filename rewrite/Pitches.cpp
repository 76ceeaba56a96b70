#include "rewrite/Pitches.h"

#include "rewrite/NamedConstant.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/MapVector.h>

namespace cudalint {
namespace {

using namespace clang;

/// No row is longer than all shared memory, and no product of smaller numbers overflows.
constexpr int64_t kLargest = 1 << 18;

const Expr &stripped(const Expr &expression) { return *expression.IgnoreParenCasts(); }

/// Whether its value passes through a type that may not hold a larger one.
bool isNarrowed(const Expr &expression) {
  const QualType type = expression.getType().getCanonicalType();
  return type->isAnyCharacterType() || type->isBooleanType() || type->isBitIntType() || type->isFloatingType() ||
         type->isSpecificBuiltinType(BuiltinType::Short) || type->isSpecificBuiltinType(BuiltinType::UShort) ||
         (isa<ParenExpr, CastExpr>(expression) && isNarrowed(*cast<Expr>(*expression.child_begin())));
}

void addFactors(const Expr &expression, std::vector<const Expr *> &factors) {
  const auto *product = dyn_cast<BinaryOperator>(&stripped(expression));
  if (!product || product->getOpcode() != BO_Mul || isNarrowed(expression))
    return factors.push_back(&expression);
  addFactors(*product->getLHS(), factors);
  addFactors(*product->getRHS(), factors);
}

RowsAndColumn combine(const RowsAndColumn &a, const RowsAndColumn &b, bool subtracts) {
  RowsAndColumn sum{a.hasPitch || b.hasPitch, std::nullopt, a.breaks || b.breaks};
  if (a.column && b.column)
    sum.column = subtracts ? Range{a.column->least - b.column->most, a.column->most - b.column->least}
                           : Range{a.column->least + b.column->least, a.column->most + b.column->most};
  return sum;
}

class PitchFinder {
public:
  PitchFinder(const KernelSyntax &syntax, const Offsets &offsets, Pitch pitch, Dim3 threads)
      : syntax_(syntax), offsets_(offsets), pitch_(std::move(pitch)), threads_(threads) {}

  std::set<uint64_t> constants;

  PitchUses find() {
    for (;;) {
      uses_ = {};
      entered_.clear();
      names_.clear();
      for (const Offset &offset : offsets_.all)
        uses_.offsets.push_back(walk(*offset.expression, offset.unit));
      const size_t closed = closed_.size();
      for (const auto &[variable, parts] : entered_)
        if (parts.hasPitch && !isHostLocal(*variable) && !isNamedOnlyAt(syntax_, *variable, names_[variable]))
          closed_.insert(variable);
        else if (parts.hasPitch && !variable->isLocalVarDeclOrParm())
          uses_.globals.push_back(variable->getNameAsString());
      if (closed_.size() == closed)
        return std::move(uses_);
    }
  }

private:
  /// Its other uses are the size that the launch opts in to, and the like.
  bool isHostLocal(const VarDecl &variable) const {
    return variable.isLocalVarDecl() && !syntax_.declarationOf(variable);
  }

  std::optional<int64_t> valueOf(const Expr &expression) const {
    Expr::EvalResult result;
    if (expression.isValueDependent() || !expression.EvaluateAsInt(result, syntax_.unit().context()))
      return std::nullopt;
    const std::optional<int64_t> value = result.Val.getInt().tryExtValue();
    return value > 0 && value < kLargest ? value : std::nullopt;
  }

  std::set<StringRef> namesIn(const Expr &expression) const {
    const SourceManager &sources = syntax_.unit().context().getSourceManager();
    std::set<StringRef> names;
    for (const Word *word :
         syntax_.words().in({sources.getFileLoc(expression.getBeginLoc()), sources.getFileLoc(expression.getEndLoc())},
                            SourceWords::Expansion::None))
      names.insert(word->text);
    return names;
  }

  bool isPitch(const Expr &expression, uint64_t unit) {
    if (!pitch_.variables.empty())
      return unit == pitch_.unit && pitch_.variables.contains(variableIn(&expression));
    const uint64_t bytes = valueOf(expression).value_or(0) * unit;
    constants.insert(bytes);
    return bytes != 0 && bytes == pitch_.bytes;
  }

  RowsAndColumn mention(const Expr &expression, uint64_t unit, bool isFactor) {
    if (const VarDecl *variable = variableIn(&expression);
        variable && !isHostLocal(*variable) && !pitch_.variables.contains(variable))
      if (const RowsAndColumn parts = walkVariable(expression, unit); parts.hasPitch)
        return parts;
    uses_.mentions.push_back({&expression, unit, isFactor, namesIn(expression)});
    // Another build may give this mention one value and the buffer's size another.
    return {true, constantOf(syntax_, expression) ? std::optional(Range()) : std::nullopt};
  }

  RowsAndColumn walk(const Expr &written, uint64_t unit) {
    const Expr &expression = stripped(written);
    const auto *binary = dyn_cast<BinaryOperator>(&expression);
    const auto *choice = dyn_cast<ConditionalOperator>(&expression);
    RowsAndColumn parts;
    if (isPitch(written, unit)) {
      parts = mention(written, unit, false);
    } else if (binary && binary->isAdditiveOp()) {
      const RowsAndColumn left = walk(*binary->getLHS(), unit);
      parts = combine(left, walk(*binary->getRHS(), unit), binary->getOpcode() == BO_Sub);
    } else if (binary && binary->getOpcode() == BO_Mul) {
      parts = walkProduct(expression, unit);
    } else if (choice) {
      const RowsAndColumn first = walk(*choice->getTrueExpr(), unit);
      parts = combine(first, walk(*choice->getFalseExpr(), unit), false);
      parts.column.reset();
    } else if (variableIn(&expression)) {
      parts = walkVariable(expression, unit);
    }
    if (const Range range = parts.hasPitch || !pitch_.bytes ? Range() : rangeOf(syntax_, written, threads_);
        !parts.hasPitch)
      parts.column =
          range.isWithin(-kLargest, kLargest)
              ? std::optional(Range{range.least * static_cast<int64_t>(unit), range.most * static_cast<int64_t>(unit)})
              : std::nullopt;
    return parts.hasPitch && isNarrowed(written) ? RowsAndColumn{.hasPitch = true, .breaks = true} : parts;
  }

  RowsAndColumn walkProduct(const Expr &product, uint64_t unit) {
    std::vector<const Expr *> factors;
    addFactors(product, factors);
    uint64_t step = 1;
    std::erase_if(factors, [&](const Expr *factor) {
      const bool isSize = isa<UnaryExprOrTypeTraitExpr>(stripped(*factor)) && unit == 1;
      (isSize ? unit : step) *= valueOf(*factor).value_or(1);
      step = std::min<uint64_t>(step, kLargest);
      return isSize;
    });
    // In `ROWS * COLUMNS`, the pitch comes last, unless the other factor has the name that the pitch had so far.
    std::ranges::stable_partition(factors, [&](const Expr *factor) {
      return uses_.mentions.empty() || !isPitch(*factor, unit) || namesIn(*factor) != uses_.mentions[0].names;
    });
    for (const Expr *factor : llvm::reverse(factors))
      if (isPitch(*factor, unit))
        return mention(*factor, unit, true);
    for (const Expr *factor : factors)
      if (RowsAndColumn parts = walk(*factor, unit); parts.hasPitch)
        return factors.size() == 1 || (parts.column && parts.column->isWithin(0, 0))
                   ? parts
                   : RowsAndColumn{.hasPitch = true, .breaks = parts.breaks};
    // An integer address may be scaled by a plain number, in place of a `sizeof`.
    for (const Expr *factor : unit == 1 && step > 1 && step <= sizeof(double) ? factors : std::vector<const Expr *>())
      if (!valueOf(*factor))
        if (const RowsAndColumn parts = walk(*factor, step); parts.hasPitch)
          return parts;
    return {.breaks = step * unit >= pitch_.bytes};
  }

  RowsAndColumn walkVariable(const Expr &name, uint64_t unit) {
    const VarDecl *variable = variableIn(&name);
    if (closed_.contains(variable))
      return {};
    names_[variable].push_back(name.IgnoreParenImpCasts()->getExprLoc());
    if (const auto [entry, isNew] = entered_.try_emplace(variable); !isNew)
      return entry->second;
    std::vector<const Expr *> values;
    if (const auto *parameter = dyn_cast<ParmVarDecl>(variable)) {
      for (const CallExpr *call : syntax_.callsOf(*cast<FunctionDecl>(parameter->getDeclContext())))
        if (offsets_.calls.contains(call) && argumentOf(*call, *parameter))
          values.push_back(argumentOf(*call, *parameter));
    } else if (variable->hasInit() && syntax_.unit().isUserCode(variable->getLocation())) {
      values.push_back(variable->getInit());
    }
    for (const Expr *change : syntax_.changesOf(*variable)) {
      names_[variable].push_back(changedBy(*change)->getExprLoc());
      if (const auto *binary = dyn_cast<BinaryOperator>(change);
          binary && llvm::is_contained({BO_Assign, BO_AddAssign, BO_SubAssign}, binary->getOpcode()))
        values.push_back(binary->getRHS());
    }
    RowsAndColumn parts{.column = Range()};
    for (const Expr *value : values)
      parts = combine(parts, walk(*value, unit), false);
    if (values.size() != 1 || syntax_.isModified(*variable))
      parts.column.reset();
    return entered_[variable] = parts;
  }

  const KernelSyntax &syntax_;
  const Offsets &offsets_;
  Pitch pitch_;
  Dim3 threads_;
  PitchUses uses_;
  llvm::MapVector<const VarDecl *, RowsAndColumn> entered_;
  llvm::DenseMap<const VarDecl *, std::vector<SourceRange>> names_;
  llvm::DenseSet<const VarDecl *> closed_; ///< Those that serve other code too.
};

} // namespace

std::set<uint64_t> possiblePitchesIn(const KernelSyntax &syntax, const Offsets &offsets) {
  PitchFinder finder(syntax, offsets, {}, {});
  finder.find();
  finder.constants.erase(0);
  return std::move(finder.constants);
}

PitchUses usesOfPitch(const KernelSyntax &syntax, const Offsets &offsets, const Pitch &pitch, Dim3 threads) {
  return PitchFinder(syntax, offsets, pitch, threads).find();
}

} // namespace cudalint
