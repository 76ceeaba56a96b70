#include "rewrite/Regions.h"

#include <clang/AST/Attr.h>

namespace cudalint {
namespace {

using namespace clang;
using Kind = Region::Kind;

/// A pointer that is read through more pointers than this, as in a linked list, may lead anywhere.
constexpr unsigned kLongestChain = 3;

class RegionFinder {
public:
  RegionFinder(const KernelSyntax &syntax, CallPath calls, unsigned depth = 0)
      : syntax_(syntax), calls_(calls), depth_(depth) {}

  Regions found;

  void addObject(const Expr &written) {
    const Expr &object = *written.IgnoreParens();
    const auto *name = dyn_cast<DeclRefExpr>(&object);
    const auto *member = dyn_cast<MemberExpr>(&object);
    const auto *unary = dyn_cast<UnaryOperator>(&object);
    if (isa<MaterializeTemporaryExpr, StringLiteral, PredefinedExpr>(object) || !object.isGLValue())
      return;
    if (name && isa<VarDecl>(name->getDecl()))
      addVariable(*cast<VarDecl>(name->getDecl()));
    else if (member && isa<VarDecl>(member->getMemberDecl()))
      addVariable(*cast<VarDecl>(member->getMemberDecl()));
    else if (member && !member->getMemberDecl()->getType()->isReferenceType())
      member->isArrow() ? addTarget(*member->getBase()) : addObject(*member->getBase());
    else if (const auto *element = dyn_cast<ArraySubscriptExpr>(&object))
      addTarget(*element->getBase());
    else if (unary && unary->getOpcode() == UO_Deref)
      addTarget(*unary->getSubExpr());
    else if (const auto *conversion = dyn_cast<CastExpr>(&object))
      addObject(*conversion->getSubExpr());
    else if (const Expr *changed = changedBy(object))
      addObject(*changed);
    else if (const auto *call = dyn_cast<CallExpr>(&object); call && returnsAnArgument(*call))
      llvm::for_each(call->arguments(), [&](const Expr *argument) { addObject(*argument); });
    else
      addAlternatives(object, &RegionFinder::addObject);
  }

  void addTarget(const Expr &written) {
    const Expr &pointer = *written.IgnoreParens();
    const auto *conversion = dyn_cast<CastExpr>(&pointer);
    const auto *unary = dyn_cast<UnaryOperator>(&pointer);
    const auto *sum = dyn_cast<BinaryOperator>(&pointer);
    if (pointer.isGLValue())
      addStoredTarget(pointer);
    else if (conversion && conversion->getCastKind() == CK_NullToPointer)
      return;
    else if (conversion && conversion->getCastKind() == CK_ArrayToPointerDecay)
      addObject(*conversion->getSubExpr());
    else if (conversion && conversion->getSubExpr()->getType()->isPointerType())
      addTarget(*conversion->getSubExpr());
    else if (unary)
      unary->getOpcode() == UO_AddrOf ? addObject(*unary->getSubExpr()) : addTarget(*unary->getSubExpr());
    else if (sum && sum->isAdditiveOp())
      addTarget(*(sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS()));
    else if (isa<CXXThisExpr>(pointer))
      addThis();
    else
      addAlternatives(pointer, &RegionFinder::addTarget);
  }

private:
  using Add = void (RegionFinder::*)(const Expr &);

  /// Such as `min` of the standard library, or the assignment of a struct.
  bool returnsAnArgument(const CallExpr &call) const {
    const FunctionDecl *callee = call.getDirectCallee();
    return callee &&
           (callee->isTrivial() || (!syntax_.unit().isUserCode(callee->getLocation()) && callee->getIdentifier() &&
                                    llvm::is_contained({"min", "max", "move", "forward"}, callee->getName())));
  }

  void addAlternatives(const Expr &expression, Add add) {
    if (const auto *choice = dyn_cast<ConditionalOperator>(&expression)) {
      (this->*add)(*choice->getTrueExpr());
      (this->*add)(*choice->getFalseExpr());
    } else if (const auto *full = dyn_cast<FullExpr>(&expression)) {
      (this->*add)(*full->getSubExpr());
    } else {
      found.insert({});
    }
  }

  void addThis() {
    const auto *call = calls_.empty() ? nullptr : calls_.back();
    const auto *member = dyn_cast_or_null<CXXMemberCallExpr>(call);
    const Expr *object = member                                       ? member->getImplicitObjectArgument()
                         : isa_and_nonnull<CXXOperatorCallExpr>(call) ? call->getArg(0)
                                                                      : nullptr;
    // In a lambda, `this` is that of the method around it.
    if (!object || (object->getType()->getAsCXXRecordDecl() && object->getType()->getAsCXXRecordDecl()->isLambda()))
      return void(found.insert({}));
    found.merge(object->getType()->isPointerType() ? targetsOf(syntax_, *object, calls_.drop_back())
                                                   : regionsOf(syntax_, *object, calls_.drop_back()));
  }

  void addVariable(const VarDecl &variable) {
    if (variable.getType()->isReferenceType())
      addSources(variable, &RegionFinder::addObject);
    else
      found.insert({variable.getCanonicalDecl()});
  }

  /// For a pointer that is read from `holder`.
  void addStoredTarget(const Expr &holder) {
    RegionFinder inner(syntax_, calls_, depth_ + 1);
    if (depth_ < kLongestChain)
      inner.addObject(holder);
    const Regions &holders = inner.found;
    const VarDecl *variable = holders.size() == 1 ? holders.begin()->variable : nullptr;
    if (!variable || holders.begin()->isPointee || !variable->hasLocalStorage() || syntax_.isExposed(*variable))
      return void(found.insert({}));
    if (variable->getType()->isPointerType())
      addSources(*variable, &RegionFinder::addTarget);
    else
      found.insert(isOfKernel(*variable) && !syntax_.isModified(*variable) ? Region{variable, true} : Region());
  }

  bool isOfKernel(const VarDecl &variable) const {
    return isa<ParmVarDecl>(variable) && variable.getDeclContext() == &syntax_.kernel();
  }

  /// All that a pointer or a reference is ever set from.
  void addSources(const VarDecl &variable, Add add) {
    if (!followed_.insert(&variable).second)
      return;
    if (isOfKernel(variable))
      found.insert({&variable, true});
    else if (const auto *parameter = dyn_cast<ParmVarDecl>(&variable))
      addArguments(*parameter, add);
    else if (variable.hasInit())
      (this->*add)(*variable.getInit());
    if (!variable.getType()->isReferenceType())
      for (const Expr *change : syntax_.changesOf(variable))
        if (const auto *assignment = dyn_cast<BinaryOperator>(change);
            assignment && !assignment->isCompoundAssignmentOp())
          (this->*add)(*assignment->getRHS());
  }

  void addArguments(const ParmVarDecl &parameter, Add add) {
    const auto &function = *cast<FunctionDecl>(parameter.getDeclContext());
    std::vector<const CallExpr *> calls = syntax_.callsOf(function);
    if (const auto *const running = std::ranges::find_first_of(calls_, calls); running != calls_.end())
      calls = {*running};
    else if (syntax_.hasOtherCallers(function))
      found.insert({});
    for (const CallExpr *call : calls)
      if (const Expr *argument = argumentOf(*call, parameter))
        (this->*add)(*argument);
  }

  const KernelSyntax &syntax_;
  CallPath calls_;
  unsigned depth_;
  llvm::DenseSet<const VarDecl *> followed_;
};

bool isRestricted(const Region &region) { return region.isPointee && region.variable->getType().isRestrictQualified(); }

bool mayOverlap(const Region &a, const Region &b) {
  if (a == b)
    return true;
  if (a.kind() == Kind::Unknown || b.kind() == Kind::Unknown)
    return a.kind() != Kind::Constant && b.kind() != Kind::Constant;
  if (a.kind() == Kind::Shared && b.kind() == Kind::Shared)
    return a.variable->hasExternalStorage() && b.variable->hasExternalStorage();
  return a.kind() == Kind::Global && b.kind() == Kind::Global && (a.isPointee || b.isPointee) && !isRestricted(a) &&
         !isRestricted(b);
}

} // namespace

Kind Region::kind() const {
  if (!variable || isPointee)
    return variable ? Kind::Global : Kind::Unknown;
  if (variable->hasAttr<CUDASharedAttr>())
    return Kind::Shared;
  if (variable->hasLocalStorage())
    return Kind::Local;
  return variable->hasAttr<CUDAConstantAttr>() || variable->getType().isConstant(variable->getASTContext())
             ? Kind::Constant
             : Kind::Global;
}

Regions regionsOf(const KernelSyntax &syntax, const Expr &object, CallPath calls) {
  RegionFinder finder(syntax, calls);
  finder.addObject(object);
  return std::move(finder.found);
}

Regions targetsOf(const KernelSyntax &syntax, const Expr &pointer, CallPath calls) {
  RegionFinder finder(syntax, calls);
  finder.addTarget(pointer);
  return std::move(finder.found);
}

bool mayOverlap(const Regions &a, const Regions &b) {
  return llvm::any_of(a, [&](const Region &left) {
    return llvm::any_of(b, [&](const Region &right) { return mayOverlap(left, right); });
  });
}

} // namespace cudalint
