#include "checks/fixes/LayoutSafety.h"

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

const Expr *lastExtentOf(const VarDecl &buffer) {
  const Expr *extent = nullptr;
  for (auto array = buffer.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc().getAsAdjusted<ArrayTypeLoc>(); array;
       array = array.getElementLoc().getUnqualifiedLoc().getAsAdjusted<ArrayTypeLoc>())
    extent = array.getElementLoc().getType()->isArrayType() ? nullptr : array.getSizeExpr();
  while (isa_and_nonnull<ImplicitCastExpr, ConstantExpr>(extent))
    extent = cast<Expr>(*extent->child_begin());
  return extent;
}

LayoutSafety::LayoutSafety(const FixRequest &request, const VarDecl &buffer)
    : request_(request), buffer_(buffer), name_(buffer.getName()), space_(request.unit, buffer) {
  for (const User *user : request.unit.usersOf(buffer)) {
    const std::vector<SharedDeclaration> &declarations = user->instantiation->source.buffers;
    if (buffer.hasExternalStorage() && llvm::count_if(declarations, std::mem_fn(&SharedDeclaration::isDynamic)) > 1)
      refusal_ = "several declarations name the same dynamic shared memory";
    for (const VarDecl *copy : user->syntax->sharedVariables())
      if (const SharedDeclaration *declaration = declarationOf(*user, *copy);
          declaration && copy->getLocation() == buffer.getLocation()) {
        copies_.push_back({user, copy, declaration});
        for (const ArrayUse &use : usesOfBuffer(*user->syntax, *copy))
          uses_.push_back({use, user});
      }
  }
  // Pointers into a flat array are followed, and indexed in the same way, unless they can stay within padded pieces.
  if (has(ArrayUse::Kind::Whole) || (has(ArrayUse::Kind::Pointer) && buffer.hasExternalStorage()))
    followPointers();
  if (has(ArrayUse::Kind::Whole))
    refusal_ = "'" + name_ + "' is flattened, cast or passed on whole, and a new layout would not reach those accesses";
  // Tensor cores and bulk copies are told the length of a row, or take the rows to follow each other.
  for (const KernelFacts &run : request.runs)
    if (llvm::any_of(run.gaps, [&](const Gap &gap) { return gap.cause == Cause::Escape && gap.subject == name_; }))
      refusal_ = "the address of '" + name_ + "' goes to code that may count on its layout";
  for (const Copy &copy : copies_) {
    uint64_t alignment = 1;
    for (const Use &use : uses_)
      if (use.user == copy.user)
        alignment = std::max({alignment, use.alignment, use.isLost ? kAlignmentOfLostAddress : 1});
    shapes_[{copy.declaration->elementBytes, copy.declaration->innerExtents, bytesOf(*copy.variable), alignment}] =
        copy.declaration;
  }
}

bool LayoutSafety::has(ArrayUse::Kind kind) const {
  return llvm::any_of(uses_, [&](const Use &use) { return use.kind == kind; });
}

void LayoutSafety::followPointers() {
  std::vector<Use> all;
  for (const Copy &copy : copies_) {
    const std::vector<ArrayUse> own = usesThroughPointers(*copy.user->syntax, *copy.variable);
    if (own.empty() || !copy.declaration->innerExtents.empty())
      return;
    for (const ArrayUse &use : own)
      all.push_back({use, copy.user});
  }
  uses_ = std::move(all);
  followsPointers_ = true;
}

bool LayoutSafety::allows(const Layout &layout) const {
  if (!layout.isSwizzle() && (followsPointers_ || buffer_.hasExternalStorage()))
    return false;
  for (const auto &[shape, declared] : shapes_) {
    const auto &[elementBytes, extents, bytes, alignment] = shape;
    const uint64_t length = extents.empty() ? bytes / elementBytes : extents.back() + layout.padding;
    if (!layout.keepsAlignment(*declared, alignment) || (layout.isSwizzle() && length % layout.group() != 0))
      return false;
  }
  for (const Copy &copy : buffer_.hasExternalStorage() ? ArrayRef(copies_) : ArrayRef<Copy>())
    for (const Launch &launch : copy.user->launches)
      if (launch.dynamicSharedBytes.value_or(0) % (layout.group() * copy.declaration->elementBytes) != 0)
        return false;
  return space_.allows(std::bind_front(&Layout::extraBytes, layout));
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
    if (variationOf(syntax, &index).byLaunch || !wasRunWhole(*use.user, request_.runs))
      return false;
  }
  return true;
}

void LayoutSafety::addSwizzleConditions(const Layout &layout, EditList &edits) const {
  const SharedDeclaration &declared = *copies_[0].declaration;
  if (followsPointers_)
    edits.require(formatv("the parts of '{0}' that its pointers name start at multiples of {1} elements, and no other "
                          "array is passed for them",
                          name_, uint64_t{1} << (layout.shift + layout.bits)));
  if (declared.isDynamic && declared.innerExtents.empty())
    return edits.require(
        formatv("every launch provides a multiple of {0} elements of dynamic shared memory", layout.group()));
  if (layout.padding < 0)
    edits.require("nothing uses the old padding");
  const Expr *extent = lastExtentOf(buffer_);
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
  if (has(ArrayUse::Kind::Pointer))
    edits.require(layout.kind == Layout::Kind::PadRows
                      ? "no pointer into '" + name_ + "' leaves its row"
                      : formatv("no pointer into '{0}' leaves the aligned group of {1} elements that it starts in",
                                name_, layout.piece())
                            .str());
  if (llvm::any_of(uses_, std::mem_fn(&Use::isLost)))
    edits.require(formatv("no access to '{0}' needs more than {1}-byte alignment", name_, kAlignmentOfLostAddress));
  if (!llvm::all_of(uses_, [&](const Use &use) { return staysInRows(use, layout.isSwizzle()); }))
    edits.require("no index of '" + name_ + "' runs past its row");
  if (const SourceLocation unseen = request_.unit.unseenUseOf(buffer_); unseen.isValid())
    edits.require("the use of '" + name_ + "' at " + lineOf(request_.syntax, unseen) +
                  ", and any other outside this build of the kernel, suits the new layout");
  space_.addConditions(std::bind_front(&Layout::extraBytes, layout), edits);
  // Other types have other alignments, and other instantiations may hold other uses.
  for (const Use &use : uses_)
    if (const KernelSyntax &syntax = *use.user->syntax;
        !use.isDirect &&
        (otherCodeIn(syntax).isValid() || mayChange(syntax.words(), syntax.statementOf(*use.name).getSourceRange())))
      edits.require("other builds use the addresses of '" + name_ + "' as this one does");
}

} // namespace cudalint
