#include "checks/fixes/LayoutSafety.h"

#include "rewrite/BufferView.h"
#include "rewrite/OtherBuilds.h"
#include "rewrite/Ranges.h"
#include "rewrite/Uniformity.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/TypeLoc.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace clang;
using llvm::formatv;

/// That of `cp.async`, `ldmatrix` and the widest vector, for an address that cannot be followed to its use.
constexpr uint64_t kAlignmentOfLostAddress = 16;

/// Larger on each axis than any thread's index, as far as the kernel's launches are known or were guessed.
Dim3 threadsOf(const User &user, llvm::ArrayRef<KernelFacts> runs) {
  constexpr Dim3 kAny{kMaxBlockThreads, kMaxBlockThreads, kMaxBlockThreads};
  std::vector<Dim3> blocks;
  for (const KernelFacts &run : runs)
    if (run.source->symbol == user.instantiation->source.symbol)
      blocks.push_back(run.block);
  const bool wasRun = !blocks.empty();
  for (const Launch &launch : user.launches)
    if (launch.block || !wasRun)
      blocks.push_back(launch.block.value_or(kAny));
  if (blocks.empty() || mayBeUsedOtherwise(*user.syntax))
    return kAny;
  Dim3 most;
  for (const Dim3 block : blocks)
    most = {std::max(most.x, block.x), std::max(most.y, block.y), std::max(most.z, block.z)};
  return most;
}

/// Whether the simulations showed all that each known launch, in any build, does with shared memory.
bool wasRunWhole(const User &user, llvm::ArrayRef<KernelFacts> runs) {
  const auto own = llvm::make_filter_range(
      runs, [&](const KernelFacts &run) { return run.source->symbol == user.instantiation->source.symbol; });
  const bool isOfOneBuild = llvm::none_of(user.syntax->functions(), [&](const FunctionDecl *function) {
    return mayChange(user.syntax->words(), function->getBody()->getSourceRange());
  });
  return !own.empty() && isOfOneBuild && !mayBeUsedOtherwise(*user.syntax) &&
         llvm::all_of(user.launches,
                      [&](const Launch &launch) {
                        return llvm::any_of(own, [&](const KernelFacts &run) { return run.launch.runsLike(launch); });
                      }) &&
         llvm::all_of(own, [](const KernelFacts &run) {
           return llvm::all_of(
               run.gaps, [](const Gap &gap) { return !(gap.models & kBounds) || gap.cause == Cause::GuessedBlock; });
         });
}

} // namespace

std::vector<const Expr *> extentsOf(const VarDecl &variable) {
  std::vector<const Expr *> extents;
  TypeLoc type = variable.getTypeSourceInfo()->getTypeLoc();
  for (; isa<ArrayType, PointerType, ReferenceType, ParenType, AdjustedType, AttributedType>(type.getTypePtr());
       type = type.getUnqualifiedLoc().getNextTypeLoc())
    if (const auto array = type.getUnqualifiedLoc().getAs<ArrayTypeLoc>()) {
      const Expr *extent = array.getSizeExpr();
      while (isa_and_nonnull<ImplicitCastExpr, ConstantExpr>(extent))
        extent = cast<Expr>(*extent->child_begin());
      extents.push_back(extent);
    }
  return type.getType()->isArrayType() ? std::vector<const Expr *>() : extents;
}

const Expr *lastExtentOf(const VarDecl &variable) {
  const std::vector<const Expr *> extents = extentsOf(variable);
  return extents.empty() ? nullptr : extents.back();
}

void LayoutSafety::addCopy(const User &user, const VarDecl &variable, const VarDecl &named) {
  const SharedDeclaration *declaration = declarationOf(user, variable);
  if (!declaration)
    return;
  Copy &copy = copies_.emplace_back(Copy{&user, &variable, &named, *declaration, {}, threadsOf(user, request_.runs)});
  if (&named != &variable) {
    const ASTContext &context = named.getASTContext();
    QualType type = named.getType()->getPointeeType();
    copy.shape.innerExtents.clear();
    for (; const ConstantArrayType *row = context.getAsConstantArrayType(type); type = row->getElementType())
      copy.shape.innerExtents.push_back(row->getZExtSize());
    copy.shape.elementBytes = context.getTypeSizeInChars(type).getQuantity();
  }
  for (size_t next = 0; next <= copy.rowReceivers.size(); ++next)
    for (const ArrayUse &use : usesOfBuffer(*user.syntax, next ? *copy.rowReceivers[next - 1] : named)) {
      const VarDecl *receiver = copy.shape.innerExtents.empty() ? nullptr : rowReceiverOf(*user.syntax, use);
      if (receiver && !llvm::is_contained(copy.rowReceivers, receiver))
        copy.rowReceivers.push_back(receiver);
      if (!receiver)
        uses_.push_back({use, &user});
    }
  if (user.syntax == &request_.syntax)
    std::swap(copies_.front(), copy);
}

LayoutSafety::LayoutSafety(const FixRequest &request, const VarDecl &buffer)
    : request_(request), buffer_(buffer), named_(viewOf(request.syntax, buffer)), name_(named_.getName()) {
  // Each kernel has its own copy of shared memory, so a view concerns only those that reach the view.
  for (const User *user : request.unit.usersOf(&named_ == &buffer ? buffer : *cast<Decl>(named_.getDeclContext()))) {
    const std::vector<SharedDeclaration> &declarations = user->instantiation->source.buffers;
    if (buffer.hasExternalStorage() && llvm::count_if(declarations, std::mem_fn(&SharedDeclaration::isDynamic)) > 1)
      refusal_ = "several declarations name the same dynamic shared memory";
    const size_t known = copies_.size();
    for (const VarDecl *variable : user->syntax->sharedVariables())
      if (const VarDecl &named = &named_ == &buffer ? *variable : viewOf(*user->syntax, *variable);
          named.getLocation() == named_.getLocation())
        addCopy(*user, *variable, named);
    if (copies_.empty() || (&named_ != &buffer && copies_.size() == known))
      refusal_ = "its kernels or instantiations need different rewrites";
  }
  // Pointers into a flat array are followed, and indexed in the same way, unless they can stay within padded pieces.
  if (has(ArrayUse::Kind::Whole) || (has(ArrayUse::Kind::Pointer) && buffer.hasExternalStorage()))
    followPointers();
  // Tensor cores and bulk copies are told the length of a row, or take the rows to follow each other.
  for (const KernelFacts &run : request.runs)
    if (llvm::any_of(run.gaps,
                     [&](const Gap &gap) { return gap.cause == Cause::Escape && gap.subject == buffer.getName(); }))
      refusal_ = "the address of '" + name_ + "' goes to code that may count on its layout";
  for (const Copy &copy : copies_) {
    uint64_t alignment = 1;
    for (const Use &use : uses_)
      if (use.user == copy.user)
        alignment = std::max({alignment, use.alignment, use.isLost ? kAlignmentOfLostAddress : 1});
    shapes_[{copy.shape.elementBytes, copy.shape.innerExtents, bytesOf(*copy.variable), alignment}] = &copy.shape;
  }
}

const SharedSpace &LayoutSafety::space() const { return space_ ? *space_ : space_.emplace(request_.unit, buffer_); }

bool LayoutSafety::has(ArrayUse::Kind kind) const {
  return llvm::any_of(uses_, [&](const Use &use) { return use.kind == kind; });
}

void LayoutSafety::followPointers() {
  std::vector<Use> all;
  for (const Copy &copy : copies_) {
    const std::vector<ArrayUse> own = usesThroughPointers(*copy.user->syntax, *copy.named);
    if (own.empty() || !copy.shape.innerExtents.empty())
      return;
    for (const ArrayUse &use : own)
      all.push_back({use, copy.user});
  }
  uses_ = std::move(all);
  followsPointers_ = true;
}

bool LayoutSafety::allows(const Layout &layout) const {
  const bool isCast = &named_ != &buffer_ || buffer_.hasExternalStorage();
  if (layout.kind == Layout::Kind::PadRows ? isCast
      : !layout.padsRows()
          ? isUsedWhole() || !copies_[0].rowReceivers.empty() || (!layout.isSwizzle() && (followsPointers_ || isCast))
          : false)
    return false;
  if (layout.kind == Layout::Kind::Transpose &&
      (shapes_.size() > 1 || !llvm::all_of(uses_, std::mem_fn(&Use::isDirect))))
    return false;
  for (const auto &[shape, declared] : shapes_) {
    const auto &[elementBytes, extents, bytes, alignment] = shape;
    const uint64_t length = extents.empty() ? bytes / elementBytes : extents.back() + layout.padding;
    if (!layout.keepsAlignment(*declared, alignment) || (layout.isSwizzle() && length % layout.group() != 0))
      return false;
  }
  for (const Copy &copy : buffer_.hasExternalStorage() && layout.isSwizzle() ? ArrayRef(copies_) : ArrayRef<Copy>())
    for (const Launch &launch : copy.user->launches)
      if (launch.dynamicSharedBytes.value_or(0) % (layout.group() * copy.shape.elementBytes) != 0)
        return false;
  return space().allows([&](const SharedDeclaration &own, uint64_t bytes) {
    return layout.extraBytes(isCast ? copies_[0].shape : own, bytes);
  });
}

bool LayoutSafety::wasSeenWhole(const User &user, const Expr &index) const {
  return !variationOf(*user.syntax, &index).byLaunch && wasRunWhole(user, request_.runs);
}

bool LayoutSafety::staysInRows(const Use &use, bool checksAllIndices) const {
  const KernelSyntax &syntax = *use.user->syntax;
  const ASTContext &context = syntax.unit().context();
  for (size_t axis = checksAllIndices ? 1 : std::max<size_t>(use.subscripts.size(), 2) - 1;
       axis < use.subscripts.size(); ++axis) {
    const Expr &index = *use.subscripts[axis]->getIdx();
    const ConstantArrayType *row = context.getAsConstantArrayType(use.subscripts[axis - 1]->getType());
    if (row && rangeOf(syntax, index, threadsOf(*use.user, request_.runs)).isWithin(0, row->getSExtSize() - 1))
      continue;
    // Then the comparison of the accesses before and after the fix has seen every value that it takes.
    if (!wasSeenWhole(*use.user, index))
      return false;
  }
  return true;
}

void LayoutSafety::addSwizzleConditions(const Layout &layout, EditList &edits) const {
  const SharedDeclaration &declared = copies_[0].shape;
  if (followsPointers_)
    edits.require(formatv("the parts of '{0}' that its pointers name start at multiples of {1} elements, and no other "
                          "array is passed for them",
                          name_, uint64_t{1} << (layout.shift + layout.bits)));
  if (declared.isDynamic && declared.innerExtents.empty())
    return edits.require(
        formatv("every launch provides a multiple of {0} elements of dynamic shared memory", layout.group()));
  if (layout.padding < 0)
    edits.require("nothing uses the old padding");
  const Expr *extent = lastExtentOf(named_);
  if (extent && layout.padding < 0)
    extent = cast<BinaryOperator>(extent)->getLHS();
  if (!extent || divisorOf(request_.syntax, *extent) % layout.group() != 0)
    edits.require(formatv("in every build and instantiation its {0} is a multiple of {1} elements",
                          declared.innerExtents.empty() ? "size" : "row", layout.group()));
}

void LayoutSafety::addConditions(const Layout &layout, EditList &edits) const {
  if (layout.isSwizzle())
    addSwizzleConditions(layout, edits);
  if (has(ArrayUse::Kind::Measured))
    edits.require("the code that takes the size of '" + name_ + "' does not mind a change");
  if (layout.padsRows() && (isUsedWhole() || followsPointers_))
    edits.require("every address in '" + name_ +
                  "' that is worked out by hand is a row times its pitch, plus a column");
  else if (has(ArrayUse::Kind::Pointer))
    edits.require(layout.padsRows()
                      ? "no pointer into '" + name_ + "' leaves its row"
                      : formatv("no pointer into '{0}' leaves the aligned group of {1} elements that it starts in",
                                name_, layout.piece())
                            .str());
  if (llvm::any_of(uses_, std::mem_fn(&Use::isLost)))
    edits.require(formatv("no access to '{0}' needs more than {1}-byte alignment", name_, kAlignmentOfLostAddress));
  if (!llvm::all_of(uses_, [&](const Use &use) {
        return staysInRows(use, !layout.padsRows() && layout.kind != Layout::Kind::PadFlat);
      }))
    edits.require("no index of '" + name_ + "' runs past its row");
  std::vector<const VarDecl *> names = copies_[0].rowReceivers;
  names.push_back(&named_);
  // The memory of `SharedMemory<T>` goes by one name in several functions.
  if (&named_ != &buffer_ && buffer_.getDeclContext() == named_.getDeclContext())
    names.push_back(&buffer_);
  for (const VarDecl *variable : names)
    if (const SourceLocation unseen = request_.unit.unseenUseOf(*variable); unseen.isValid())
      edits.require("the use of '" + variable->getName() + "' at " + lineOf(request_.syntax, unseen) +
                    ", and any other outside this build of the kernel, suits the new layout");
  space().addConditions(
      [&](const SharedDeclaration &own, uint64_t bytes) {
        return layout.extraBytes(&named_ == &buffer_ ? own : copies_[0].shape, bytes);
      },
      edits);
  // Other types have other alignments, and other instantiations may hold other uses.
  for (const Use &use : uses_)
    if (const KernelSyntax &syntax = *use.user->syntax;
        !use.isDirect &&
        (otherCodeIn(syntax).isValid() || mayChange(syntax.words(), syntax.statementOf(*use.name).getSourceRange())))
      edits.require("other builds use the addresses of '" + name_ + "' as this one does");
}

} // namespace cudalint
