#include "rewrite/Passes.h"

#include "rewrite/Polynomial.h"
#include "rewrite/Ranges.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/Sequence.h>

#include <numeric>

namespace cudalint {
namespace {

using namespace clang;

/// Every order of an index's counters is tried.
constexpr size_t kMostDigits = 4;

/// An element, or a field of one.
struct Element {
  const Expr *base = nullptr;
  std::vector<const Expr *> indices;
};

Element elementOf(const Expr &object) {
  Element element{object.IgnoreParenImpCasts()};
  while (isa<MemberExpr>(element.base) && !cast<MemberExpr>(element.base)->isArrow())
    element.base = cast<MemberExpr>(element.base)->getBase()->IgnoreParenImpCasts();
  while (const auto *subscript = dyn_cast<ArraySubscriptExpr>(element.base)) {
    if (!element.indices.empty() && !subscript->getType()->isArrayType())
      break;
    element.indices.push_back(subscript->getIdx());
    element.base = subscript->getBase()->IgnoreParenImpCasts();
  }
  return element;
}

/// Whether they are in two arrays of one struct.
bool areInOtherFields(const Element &a, const Element &b, const ASTContext &context) {
  const auto *left = dyn_cast<MemberExpr>(a.base), *right = dyn_cast<MemberExpr>(b.base);
  const auto *field = left && right ? dyn_cast<FieldDecl>(left->getMemberDecl()) : nullptr;
  return field && field != right->getMemberDecl() && !field->getParent()->isUnion() && left->getType()->isArrayType() &&
         right->getType()->isArrayType() && areAlike(*left->getBase(), *right->getBase(), context);
}

/// One counter's part in an index.
struct Digit {
  Polynomial step;  ///< The least by which it moves the index.
  Polynomial reach; ///< The most.
};

/// Whether the digits can be put in an order in which each steps over all before it, as those of a number do.
bool formANumber(std::vector<Digit> digits, const Polynomial &reach = 0) {
  for (size_t index = 0; index < digits.size(); ++index)
    if ((digits[index].step - reach).constant() > 0) {
      std::vector<Digit> rest = digits;
      rest.erase(rest.begin() + static_cast<ptrdiff_t>(index));
      if (formANumber(rest, reach + digits[index].reach))
        return true;
    }
  return digits.empty();
}

class PassProver {
public:
  PassProver(const KernelSyntax &syntax, const CountedLoop &outermost, const Effects &effects)
      : syntax_(syntax), outermost_(outermost), written_(effects.written()) {
    forEachStatement(outermost.loop, [&](const Stmt &part) {
      if (const std::optional<CountedLoop> loop = isa<ForStmt>(part) ? countedLoopOf(syntax, &part) : std::nullopt)
        loops_.push_back(*loop);
    });
  }

  /// Whether the address of any of the stores tells the value of the loop's counter.
  bool tellCounter(const std::vector<Element> &stores, const CountedLoop &loop) const {
    const Element &first = stores[0];
    return isSteady(*first.base) &&
           llvm::all_of(stores,
                        [&](const Element &each) {
                          return each.indices.size() == first.indices.size() &&
                                 areAlike(*each.base, *first.base, syntax_.unit().context());
                        }) &&
           llvm::any_of(llvm::seq(first.indices.size()), [&](size_t axis) { return tellCounter(stores, axis, loop); });
  }

private:
  /// Whether it has one value in all passes.
  bool isSteady(const Expr &expression) const {
    const Effects effects = effectsOf(syntax_, &expression);
    return effects.isPure() &&
           llvm::none_of(effects.uses, [&](const MemoryUse &use) { return mayOverlap(use.regions, written_); }) &&
           llvm::none_of(effects.named, [&](const VarDecl *variable) {
             const DeclStmt *declaration = syntax_.declarationOf(*variable);
             return declaration && syntax_.contains(*outermost_.loop, *declaration);
           });
  }

  bool tellCounter(const std::vector<Element> &stores, size_t axis, const CountedLoop &wanted) const {
    Polynomial index(syntax_, *stores[0].indices[axis]);
    int64_t least = 0, most = 0, step = 0;
    for (const Element &store : stores) {
      const std::optional<int64_t> distance = (Polynomial(syntax_, *store.indices[axis]) - index).constant();
      if (!distance)
        return false;
      least = std::min(least, *distance);
      most = std::max(most, *distance);
      step = std::gcd(step, *distance);
    }
    std::vector<Digit> digits;
    if (least != most)
      digits.push_back({step, most - least});
    bool hasWanted = false;
    const auto steady = [&](const Expr &factor) { return isSteady(factor); };
    for (const CountedLoop &loop : loops_) {
      Polynomial scale = index.extract([&](const Expr &factor) {
        const auto counting =
            isa<DeclRefExpr>(factor) ? loopCounting(syntax_, cast<DeclRefExpr>(factor)) : std::nullopt;
        return counting && counting->loop == loop.loop;
      });
      if (scale.constant() == 0)
        continue;
      // Two loops with one counter may give it different ranges.
      if (!scale.allFactors(steady) || !isSteady(*loop.start) || !isSteady(loop.bound()) ||
          (loop.step && rangeOf(syntax_, *loop.step).least < 1) ||
          llvm::count(llvm::map_range(loops_, std::mem_fn(&CountedLoop::counter)), loop.counter) > 1)
        return false;
      scale = scale.constant().value_or(0) < 0 ? scale * -1 : scale;
      const Polynomial last = Polynomial(syntax_, loop.bound()) - (loop.test->getOpcode() == BO_LE ? 0 : 1);
      digits.push_back({scale * (loop.step ? constantOf(syntax_, *loop.step).value_or(1) : 1),
                        scale * (last - Polynomial(syntax_, *loop.start))});
      hasWanted |= loop.loop == wanted.loop;
    }
    return hasWanted && index.allFactors(steady) && digits.size() <= kMostDigits && formANumber(digits);
  }

  const KernelSyntax &syntax_;
  const CountedLoop &outermost_;
  Regions written_;
  std::vector<CountedLoop> loops_;
};

} // namespace

bool storeToOwnElements(const KernelSyntax &syntax, ArrayRef<CountedLoop> shared, const Effects &effects) {
  const PassProver prover(syntax, shared[0], effects);
  const auto stores = llvm::make_filter_range(effects.uses, [](const MemoryUse &use) {
    return use.isWrite && use.regions.begin()->kind() != Region::Kind::Local;
  });
  return llvm::all_of(stores, std::mem_fn(&MemoryUse::object)) && llvm::all_of(stores, [&](const MemoryUse &store) {
           std::vector<Element> rivals;
           for (const MemoryUse &other : stores)
             if (mayOverlap(store.regions, other.regions) &&
                 !areInOtherFields(elementOf(*store.object), elementOf(*other.object), syntax.unit().context()))
               rivals.push_back(elementOf(*other.object));
           return llvm::all_of(shared, [&](const CountedLoop &loop) { return prover.tellCounter(rivals, loop); });
         });
}

} // namespace cudalint
