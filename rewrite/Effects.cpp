#include "rewrite/Effects.h"

#include "rewrite/LibraryCalls.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/StmtCXX.h>

namespace cudalint {
namespace {

using namespace clang;
using Kind = Region::Kind;

/// Helpers that are nested deeper than this, or that call so many others, count as opaque.
constexpr size_t kDeepestCall = 16, kMostCalls = 2000;

bool holdsPointer(QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition())
    return !type->getBaseElementTypeUnsafe()->getPointeeType().isNull();
  return llvm::any_of(record->fields(), [](const FieldDecl *field) { return holdsPointer(field->getType()); }) ||
         llvm::any_of(record->bases(), [](const CXXBaseSpecifier &base) { return holdsPointer(base.getType()); });
}

class Collector {
public:
  Collector(const KernelSyntax &syntax, const Stmt *root, CallPath calls)
      : syntax_(syntax), root_(root), calls_(calls), outerCalls_(calls.size()) {}

  Effects effects;

  void visit(const Stmt *statement, bool isInLoop, bool isInSwitch) {
    if (!statement)
      return;
    if (isBarrier(*statement))
      return void(effects.hasBarrier = true);
    if (!isInCallee())
      effects.hasJump |= isa<ReturnStmt, GotoStmt, IndirectGotoStmt>(statement) ||
                         (!isInLoop && (isa<ContinueStmt>(statement) || (isa<BreakStmt>(statement) && !isInSwitch)));
    note(*statement);
    if (const auto *lambda = dyn_cast<LambdaExpr>(statement))
      llvm::for_each(lambda->capture_inits(), [&](const Expr *each) { visit(each, false, false); });
    else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(statement))
      visit(argument->getExpr(), false, false);
    else if (const auto *initialiser = dyn_cast<CXXDefaultInitExpr>(statement))
      visit(initialiser->getExpr(), false, false);
    else if (!isa<UnaryExprOrTypeTraitExpr>(statement))
      for (const Stmt *child : statement->children())
        visit(child, isInLoop || isLoop(*statement), isInSwitch || isa<SwitchStmt>(statement));
  }

private:
  bool isInCallee() const { return calls_.size() > outerCalls_; }

  bool isOwn(const VarDecl &variable) const {
    const DeclStmt *declaration = syntax_.declarationOf(variable);
    return variable.hasLocalStorage() &&
           ((declaration && syntax_.contains(*root_, *declaration)) ||
            llvm::any_of(CallPath(calls_).drop_front(outerCalls_), [&](const CallExpr *call) {
              return call->getDirectCallee()->getDefinition() == variable.getDeclContext();
            }));
  }

  void use(const Expr *object, Regions regions, bool isWrite) {
    std::erase_if(regions, [&](const Region &each) { return each.kind() == Kind::Local && isOwn(*each.variable); });
    if (!regions.empty())
      effects.uses.push_back({isInCallee() ? nullptr : object, std::move(regions), isWrite});
  }

  void use(const Expr &object, bool isWrite) {
    const Regions regions = regionsOf(syntax_, object, calls_);
    // It may be a flag that other blocks or the host watch.
    effects.isOpaque |= object.getType().isVolatileQualified() &&
                        llvm::any_of(regions, [](const Region &each) { return each.kind() >= Kind::Global; });
    use(&object, regions, isWrite);
  }

  void note(const Stmt &statement) {
    const auto *conversion = dyn_cast<CastExpr>(&statement);
    if (const auto *name = dyn_cast<DeclRefExpr>(&statement)) {
      if (const auto *variable = dyn_cast<VarDecl>(name->getDecl()); variable && !isOwn(*variable))
        effects.named.insert(variable);
    } else if (conversion &&
               llvm::is_contained({CK_LValueToRValue, CK_LValueToRValueBitCast}, conversion->getCastKind())) {
      use(*conversion->getSubExpr(), false);
    } else if (const Expr *changed = changedBy(statement)) {
      if (isa<CompoundAssignOperator, UnaryOperator>(statement))
        use(*changed, false);
      use(*changed, true);
    } else if (const auto *invocation = dyn_cast<CallExpr>(&statement)) {
      call(*invocation);
    } else if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement)) {
      pass(*construction->getConstructor(), {construction->getArgs(), construction->getNumArgs()});
      effects.isOpaque |= construction->getType().isDestructedType() != QualType::DK_none;
    } else if (const auto *assembly = dyn_cast<AsmStmt>(&statement)) {
      effects.isOpaque |= behaviourOf(*assembly) == Behaviour::Opaque;
      llvm::for_each(assembly->outputs(), [&](const Expr *output) { use(*output, true); });
    } else {
      effects.isOpaque |= isa<AtomicExpr, CXXNewExpr, CXXDeleteExpr, VAArgExpr>(statement);
    }
  }

  /// For a function that is judged from outside: it reads all that its arguments lead to, and writes what is not const.
  void pass(const FunctionDecl &callee, ArrayRef<const Expr *> arguments) {
    // Its handle holds a pointer that only tiles of several warps use.
    if (callee.getIdentifier() && callee.getName() == "this_thread_block")
      return;
    effects.isOpaque |= behaviourOf(callee) == Behaviour::Opaque;
    for (const Expr *argument : arguments) {
      const bool isPointer = !argument->isGLValue() && argument->getType()->isPointerType();
      const QualType reached = isPointer ? argument->getType()->getPointeeType() : argument->getType();
      const Regions regions = isPointer ? targetsOf(syntax_, *argument, calls_) : regionsOf(syntax_, *argument, calls_);
      const bool isAssigned =
          callee.isTrivial() && callee.getOverloadedOperator() == OO_Equal && argument == arguments.front();
      const bool isFilled = callee.getIdentifier() && argument == arguments.front() &&
                            llvm::is_contained({"memcpy", "memset"}, callee.getName());
      const Expr *object = callee.isTrivial() ? argument->IgnoreImpCasts() : nullptr;
      if (!isAssigned && !isFilled)
        use(object, regions, false);
      if (callee.isTrivial() ? isAssigned : !reached.isConstQualified())
        use(object, regions, true);
      if (!callee.isTrivial() && holdsPointer(reached))
        use(nullptr, {Region()}, true);
    }
  }

  void call(const CallExpr &invocation) {
    const FunctionDecl *callee = invocation.getDirectCallee();
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
    if (!callee || (method && method->isVirtual()) || isKernel(*callee) || calls_.size() > kDeepestCall ||
        ++followedCalls_ > kMostCalls)
      return void(effects.isOpaque = true);
    if (const FunctionDecl *definition = callee->getDefinition();
        !callee->isTrivial() && llvm::is_contained(syntax_.functions(), definition)) {
      effects.isOpaque |= llvm::is_contained(calls_, &invocation);
      calls_.push_back(&invocation);
      visit(effects.isOpaque ? nullptr : definition->getBody(), false, false);
      return calls_.pop_back();
    }
    SmallVector<const Expr *> arguments;
    if (const auto *member = dyn_cast<CXXMemberCallExpr>(&invocation))
      arguments.push_back(member->getImplicitObjectArgument());
    llvm::append_range(arguments, invocation.arguments());
    pass(*callee, arguments);
  }

  const KernelSyntax &syntax_;
  const Stmt *root_;
  SmallVector<const CallExpr *> calls_;
  size_t outerCalls_, followedCalls_ = 0;
};

bool isOfThread(const Region &region) { return region.kind() == Kind::Local || region.kind() == Kind::Constant; }

bool collide(const Effects &a, const Effects &b, bool betweenThreads) {
  if ((a.isOpaque && (b.isOpaque || b.usesMemory())) || (b.isOpaque && a.usesMemory()))
    return true;
  return llvm::any_of(a.uses, [&](const MemoryUse &left) {
    return llvm::any_of(b.uses, [&](const MemoryUse &right) {
      return (left.isWrite || right.isWrite) && mayOverlap(left.regions, right.regions) &&
             !(betweenThreads && (llvm::all_of(left.regions, isOfThread) || llvm::all_of(right.regions, isOfThread)));
    });
  });
}

} // namespace

Regions Effects::written() const {
  Regions regions;
  for (const MemoryUse &use : uses)
    if (use.isWrite)
      regions.insert(use.regions.begin(), use.regions.end());
  return regions;
}

bool Effects::usesMemory() const {
  return llvm::any_of(uses, [](const MemoryUse &use) { return !llvm::all_of(use.regions, isOfThread); });
}

void Effects::add(const Effects &other) {
  llvm::append_range(uses, other.uses);
  named.insert_range(other.named);
  isOpaque |= other.isOpaque;
  hasBarrier |= other.hasBarrier;
  hasJump |= other.hasJump;
}

Effects effectsOf(const KernelSyntax &syntax, const Stmt *statement, CallPath calls) {
  Collector collector(syntax, statement, calls);
  collector.visit(statement, false, false);
  return std::move(collector.effects);
}

bool dependOnOrder(const Effects &a, const Effects &b) { return collide(a, b, false); }

bool mayRace(const Effects &a, const Effects &b) { return collide(a, b, true); }

} // namespace cudalint
