// Turns a shared array whose elements are each one thread's own into a local variable.
#include "checks/fixes/RemovedBuffer.h"
#include "rewrite/CountedLoop.h"
#include "rewrite/OtherBuilds.h"
#include "rewrite/Polynomial.h"
#include "rewrite/Ranges.h"
#include "rewrite/Substitution.h"
#include "rewrite/Uniformity.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using namespace clang;

/// The components of `threadIdx` that are equal in any two threads with the same index: the one that it is made from,
/// or those of a thread's rank.
unsigned axesToldBy(const KernelSyntax &syntax, const Expr &written) {
  Polynomial index(syntax, written);
  if (const Polynomial scale = index.extract(isRankInBlock); scale.constant() != 0)
    return scale.constant() && index.constant() ? Variation::kAllAxes : 0;
  std::array<Polynomial, 3> scales;
  for (unsigned axis = 0; axis < 3; ++axis)
    scales[axis] = index.extract([&](const Expr &factor) { return axisIn(factor) == axis; });
  if (!index.allFactors([&](const Expr &factor) { return variationOf(syntax, &factor).isUniform(); }))
    return 0;
  const auto isAbsent = [](const Polynomial &scale) { return scale.constant() == 0; };
  if (llvm::count_if(scales, isAbsent) == 2) {
    const auto *const scale = llvm::find_if_not(scales, isAbsent);
    return scale->constant() ? 1U << (scale - scales.begin()) : 0;
  }
  const auto withoutSize = [](Polynomial scale, unsigned axis) {
    const Polynomial rest = scale.extract([&](const Expr &factor) { return axisIn(factor, "blockDim") == axis; });
    return scale.constant() == 0 ? rest : Polynomial();
  };
  if (scales[0].constant() != 1 || withoutSize(scales[1], 0).constant() != 1)
    return 0;
  return isAbsent(scales[2]) ? 3 : withoutSize(withoutSize(scales[2], 0), 1).constant() == 1 ? 7 : 0;
}

class RegisterFix {
public:
  RegisterFix(const RemovedBuffer &buffer, bool byPass)
      : buffer_(buffer), syntax_(buffer.syntax), accesses_(buffer.accesses), edits_(syntax_.unit()),
        declaration_(*syntax_.declarationOf(buffer.variable)), name_(buffer.variable.getName()), byPass_(byPass) {}

  Proposal propose() {
    if (accesses_.empty() || !accesses_[0].value || buffer_.wasSeenAs(SingleUse::PlainCopy) || !chooseDimensions())
      return {};
    std::string declarator = name_;
    auto array = buffer_.variable.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc().getAsAdjusted<ArrayTypeLoc>();
    if (byPass_ && steps_.empty())
      return {};
    for (const auto &[axis, dropped] : llvm::enumerate(isDropped_)) {
      if (!dropped && (!array || !array.getSizeExpr()))
        return {};
      if (steps_.contains(axis))
        declarator += llvm::formatv("[({0} + {1} - 1) / {1}]", edits_.operandOf(*array.getSizeExpr()), steps_[axis]);
      else if (!dropped)
        declarator += "[" + edits_.textOf(*array.getSizeExpr()) + "]";
      array = array ? array.getElementLoc().getUnqualifiedLoc().getAsAdjusted<ArrayTypeLoc>() : array;
    }
    edits_.replace(buffer_.declarationSpan(buffer_.variable, edits_), elementTypeName() + " " + declarator + ";");
    if (!startsAfresh())
      edits_.refuse("the buffer may carry values from one call or pass to the next");
    if (!steps_.empty() || !isOwnToThread())
      edits_.require("in every launch, each thread reads only the elements that it wrote last");
    if (mayRunOutOfRegisters())
      edits_.require("the kernel still has enough registers for its largest block");
    const bool hasHelper = llvm::any_of(accesses_, std::mem_fn(&BufferAccess::call));
    for (const BufferAccess &access : accesses_)
      access.call ? replaceCall(access) : dropSubscripts(access);
    const std::string barriers = buffer_.finish({}, edits_);
    Proposal proposal;
    proposal.add(edits_, {{"keep the value in a local variable" + (hasHelper ? "" : barriers)}});
    return proposal;
  }

private:
  std::string textIn(const BufferAccess &access, const Expr &expression) {
    Substitution names(syntax_, edits_);
    if (access.call)
      names.bindArguments(*access.call, syntax_.statementOf(access.element()));
    return names.apply(expression);
  }

  /// Whether an index has one value in each thread for the whole life of the buffer.
  bool isFixed(const BufferAccess &access, const Expr &index) const {
    Effects effects = effectsOf(syntax_, &index);
    for (const VarDecl *named : llvm::to_vector(effects.named))
      if (const auto *parameter = dyn_cast<ParmVarDecl>(named); parameter && access.call)
        effects.add(effectsOf(syntax_, argumentOf(*access.call, *parameter)));
    return effects.isPure() && !effects.usesMemory() && llvm::all_of(effects.named, [&](const VarDecl *variable) {
             const DeclStmt *declaration = syntax_.declarationOf(*variable);
             return !variable->hasLocalStorage() ||
                    (!syntax_.isModified(*variable) && !variable->getType()->isReferenceType() &&
                     (!declaration || syntax_.contains(*syntax_.parentOf(*declaration), declaration_)));
           });
  }

  bool isSameIndex(const BufferAccess &a, const BufferAccess &b, size_t axis) {
    const Expr &left = *a.use.subscripts[axis]->getIdx(), &right = *b.use.subscripts[axis]->getIdx();
    if (!a.call && !b.call)
      return Polynomial(syntax_, left) == Polynomial(syntax_, right);
    return textIn(a, left) == textIn(b, right) &&
           llvm::all_of(effectsOf(syntax_, a.call ? &right : &left).named, [&](const VarDecl *each) {
             return syntax_.countNamed(syntax_.functionOf(declaration_), each->getName()) <= 1;
           });
  }

  /// Where each index is `thread + i`, with one `thread` for all and loops of one step, each pass gets a register.
  bool indexByPass(size_t axis) {
    std::vector<std::pair<const BinaryOperator *, const Expr *>> sums;
    for (const BufferAccess &access : accesses_) {
      const auto *sum = dyn_cast<BinaryOperator>(access.use.subscripts[axis]->getIdx()->IgnoreParenImpCasts());
      const auto *counter =
          sum && sum->getOpcode() == BO_Add ? dyn_cast<DeclRefExpr>(sum->getRHS()->IgnoreParenImpCasts()) : nullptr;
      const std::optional<CountedLoop> loop = counter ? loopCounting(syntax_, *counter) : std::nullopt;
      if (!loop || !loop->step || constantOf(syntax_, *loop->start) != 0 ||
          !loop->step->isEvaluatable(syntax_.unit().context()) || access.call || !isFixed(access, *sum->getLHS()) ||
          (!sums.empty() && (Polynomial(syntax_, *sum->getLHS()) != Polynomial(syntax_, *sums[0].first->getLHS()) ||
                             Polynomial(syntax_, *loop->step) != Polynomial(syntax_, *sums[0].second))))
        return false;
      sums.emplace_back(sum, loop->step);
    }
    // The step goes into the array's size, where a name that is declared later means something else.
    bool isDeclaredLater = false;
    forEachStatement(sums[0].second, [&](const Stmt &part) {
      const auto *name = dyn_cast<DeclRefExpr>(&part);
      isDeclaredLater |= name && syntax_.unit().context().getSourceManager().isBeforeInTranslationUnit(
                                     buffer_.variable.getLocation(), name->getDecl()->getLocation());
    });
    if (isDeclaredLater)
      return false;
    steps_[axis] = edits_.operandOf(*sums[0].second);
    for (const auto &[sum, step] : sums)
      edits_.replace(edits_.spanOf(sum->getSourceRange()),
                     edits_.textOf(*sum->getRHS()) + " / " + edits_.operandOf(*step));
    return true;
  }

  /// A dimension that every access indexes alike, by thread, goes. The others stay, as an array in registers.
  bool chooseDimensions() {
    for (size_t axis = 0; axis < accesses_[0].use.subscripts.size(); ++axis) {
      const auto indexOf = [&](const BufferAccess &access) -> const Expr & {
        return *access.use.subscripts[axis]->getIdx();
      };
      isDropped_.push_back(llvm::all_of(accesses_, [&](const BufferAccess &access) {
        return isFixed(access, indexOf(access)) && isSameIndex(access, accesses_[0], axis);
      }));
      if (!isDropped_.back() && !(byPass_ && indexByPass(axis)) &&
          llvm::any_of(accesses_, [&](const BufferAccess &access) {
            return access.call || !variationOf(syntax_, &indexOf(access)).isUniform();
          }))
        return false;
    }
    return true;
  }

  /// Shared memory outlives the scope that declares it, and a local variable does not.
  bool startsAfresh() const {
    bool isEnteredOnce = &syntax_.functionOf(declaration_) == &syntax_.kernel();
    for (const Stmt *around = &declaration_; around; around = syntax_.parentOf(*around))
      isEnteredOnce &= !isLoop(*around);
    const BufferAccess &first = accesses_[0];
    return (isEnteredOnce && llvm::none_of(syntax_.statements(), llvm::IsaPred<LabelStmt>)) ||
           (!llvm::is_contained(isDropped_, false) &&
            !effectsOf(syntax_, first.value).named.contains(&buffer_.variable) &&
            syntax_.parentOf(syntax_.statementOf(first.site())) == syntax_.parentOf(declaration_));
  }

  /// Threads that share an element then make the same stores to it, so they either race or hold the same value.
  bool isOwnToThread() const {
    unsigned told = 0;
    const auto read = llvm::find_if_not(accesses_, std::mem_fn(&BufferAccess::call));
    for (size_t axis = 0; read != accesses_.end() && axis < isDropped_.size(); ++axis)
      told |= isDropped_[axis] ? axesToldBy(syntax_, *read->use.subscripts[axis]->getIdx()) : 0;
    return told == Variation::kAllAxes || llvm::all_of(accesses_, [&](const BufferAccess &access) {
             return !access.isWrite || !(variationOfGuards(syntax_, access.site()).byThread & ~told);
           });
  }

  /// A thread of a small block may have every register that it can name. A value or two take the place of an address.
  bool mayRunOutOfRegisters() const {
    constexpr uint64_t kSmallBlock = 256, kFewBytes = 8;
    const ASTContext &context = syntax_.unit().context();
    uint64_t bytes = context.getTypeSizeInChars(accesses_[0].element().getType()).getQuantity();
    QualType type = buffer_.variable.getType();
    for (const bool dropped : isDropped_) {
      const ConstantArrayType *array = context.getAsConstantArrayType(type);
      bytes *= !dropped && array ? array->getZExtSize() : 1;
      type = type->isPointerType() ? type->getPointeeType() : context.getAsArrayType(type)->getElementType();
    }
    return bytes > kFewBytes && llvm::any_of(buffer_.request.unit.usersOf(buffer_.storage), [](const User *user) {
             return !user->instantiation->source.maxThreads &&
                    (user->launches.empty() || mayBeUsedOtherwise(*user->syntax) ||
                     llvm::any_of(user->launches, [](const Launch &launch) {
                       return !launch.block || launch.block->count() > kSmallBlock;
                     }));
           });
  }

  void replaceCall(const BufferAccess &store) {
    const Span span = edits_.spanOfStatement(*store.call);
    const bool hasBarrier = effectsOf(syntax_, store.call).hasBarrier;
    edits_.replace(span, name_ + " = " + textIn(store, *store.value) + ";" +
                             (hasBarrier ? "\n" + EditList::indentOf(span).str() + "__syncthreads();" : ""));
  }

  void dropSubscripts(const BufferAccess &access) {
    for (const auto &[subscript, dropped] : llvm::zip(access.use.subscripts, isDropped_))
      if (Span span = edits_.spanOf(subscript->getSourceRange()); dropped) {
        span.begin = edits_.spanOf(subscript->getLHS()->getSourceRange()).end;
        if (subscript->getLHS() != subscript->getBase() || !span.text().ltrim().starts_with("["))
          edits_.refuse("it would have to change the body of a macro");
        edits_.replace(span, "");
      }
  }

  std::string elementTypeName() {
    TypeLoc type = buffer_.variable.getTypeSourceInfo()->getTypeLoc();
    if (const auto pointer = type.getUnqualifiedLoc().getAsAdjusted<PointerTypeLoc>())
      type = pointer.getPointeeLoc();
    if (&buffer_.variable != &buffer_.storage &&
        (type.getType()->isArrayType() || type.getType()->isPointerType() || type.getType()->getContainedAutoType()))
      edits_.refuse("the type of an element of '" + name_ + "' is not written out");
    while (const auto array = type.getUnqualifiedLoc().getAsAdjusted<ArrayTypeLoc>())
      type = array.getElementLoc();
    const ASTContext &context = syntax_.unit().context();
    if (type.getType()->isArrayType() && mayChange(syntax_.words(), type.getSourceRange()))
      edits_.refuse("the type of '" + name_ + "' differs between builds");
    if (type.getType()->isArrayType())
      return context.getBaseElementType(type.getType()).getAsString(context.getPrintingPolicy());
    return edits_.spanOf(type.getSourceRange()).text().str();
  }

  const RemovedBuffer &buffer_;
  const KernelSyntax &syntax_;
  const std::vector<BufferAccess> &accesses_;
  EditList edits_;
  const DeclStmt &declaration_;
  std::string name_;
  std::vector<bool> isDropped_;
  bool byPass_;
  std::map<size_t, std::string> steps_; ///< Of the loops that index an axis by their passes.
};

} // namespace

Proposal keepInRegister(const RemovedBuffer &buffer, bool byPass) { return RegisterFix(buffer, byPass).propose(); }

} // namespace cudalint
