#include "checks/fixes/LayoutFix.h"

#include "checks/fixes/IndexHelper.h"
#include "checks/fixes/RowPadding.h"
#include "rewrite/Effects.h"

#include <clang/Basic/SourceManager.h>

namespace cudalint {
namespace {

using namespace clang;
using llvm::formatv;
using Kind = Layout::Kind;

/// A new function is more to read, and its cost is the least certain part of the estimate.
constexpr double kLeastSpeedupWithHelper = 1.03;

std::string mixOf(const Layout &layout, StringRef value) {
  std::string mix = layout.shift ? formatv("({0} >> {1})", value, layout.shift) : value.str();
  mix = formatv("({0} & {1})", mix, (1U << layout.bits) - 1);
  return layout.position ? formatv("({0} << {1})", mix, layout.position) : mix;
}

/// Whether the fix only gives the elements new places: the same accesses meet at one element before it and after it.
bool onlyMovesElements(const KernelFacts &before, const KernelFacts &after) {
  if (before.sharedAccesses.size() != after.sharedAccesses.size() || (after.leavesBuffer() && !before.leavesBuffer()))
    return false;
  llvm::DenseMap<std::pair<unsigned, int64_t>, int64_t> forth, back;
  for (const auto &[old, now] : llvm::zip(before.sharedAccesses, after.sharedAccesses)) {
    if (now.footprint.empty() && !old.footprint.empty())
      return false;
    // A long loop may be cut short at another pass, now that each pass takes more steps.
    for (const auto &[from, to] : llvm::zip(old.footprint, now.footprint))
      if (forth.try_emplace({old.buffer, from}, to).first->second != to ||
          back.try_emplace({old.buffer, to}, from).first->second != from)
        return false;
  }
  return true;
}

std::optional<Conflict> requestAfter(const Layout &layout, const std::map<std::string, SharedDeclaration> &shapes,
                                     const Finding &finding) {
  const auto shape = shapes.find(finding.seenIn.symbol);
  if (!finding.conflict || shape == shapes.end())
    return std::nullopt;
  WarpRequest request = finding.conflict->request;
  for (int64_t &offset : request.offsets) {
    offset = layout.move(shape->second, offset);
    while (offset % request.width != 0)
      request.width /= 2;
  }
  return Conflict{request, bankCostOf(request)};
}

class LayoutFix {
public:
  LayoutFix(const FixRequest &request, const VarDecl &buffer)
      : syntax_(request.syntax), safety_(request, buffer), rows_(request, safety_), name_(safety_.name()),
        uses_(safety_.uses()), extent_(lastExtentOf(safety_.named())) {
    if (const IntegerLiteral *padding = paddingIn(extent_))
      oldPadding_ = static_cast<int>(padding->getValue().getZExtValue());
    for (const LayoutSafety::Copy &copy : safety_.copies()) {
      shapes_[copy.user->instantiation->source.symbol] = copy.shape;
      for (const KernelFacts &run : request.runs)
        for (const SharedBuffer &each : run.buffers)
          if (run.source->symbol == copy.user->instantiation->source.symbol &&
              each.declaration.place == copy.shape.place)
            buffers_.push_back({&run, &each, &copy.shape});
    }
  }

  Proposal propose() {
    if (!safety_.refusal().empty() || buffers_.empty())
      return Proposal::refused(safety_.refusal());
    const bool isRemapped = llvm::any_of(uses_, [&](const ArrayUse &use) {
      return !use.subscripts.empty() && isRemap(*use.subscripts.back()->getIdx());
    });
    const std::vector<Layout> layouts =
        bestLayouts(buffers_, {oldPadding_, rows_.pitches()}, [&](const Layout &layout) {
          return (!isRemapped || layout.kind == Kind::PadRows) && safety_.allows(layout);
        });
    if (layouts.empty())
      return Proposal::refused(
          safety_.isUsedWhole()
              ? "'" + name_ + "' is flattened, cast or passed on whole, and has no pitch that padding would mend"
              : "no padding or swizzle that fits and keeps its alignment lowers the wavefronts of all its accesses");
    Proposal proposal;
    for (const Layout &layout : layouts) {
      if (layout.padsRows()) {
        // Having no such constant is no reason to give.
        const std::string refusal = proposal.refusal;
        add(layout, proposal, std::bind_front(&RowPadding::changeConstant, rows_));
        proposal.refusal = refusal;
        add(layout, proposal, std::bind_front(&RowPadding::writeOut, rows_));
      } else {
        add(layout, proposal, [&](const Layout &, Fix &, EditList &edits) {
          return layout.kind == Kind::Transpose ? transpose(edits) : remap(layout, edits);
        });
      }
    }
    return proposal;
  }

private:
  void add(const Layout &layout, Proposal &proposal,
           llvm::function_ref<std::string(const Layout &, Fix &, EditList &)> write) const {
    Fix fix;
    if (!safety_.named().isLocalVarDecl())
      fix.sharedNames.push_back(name_);
    for (const LayoutSafety::Use &use : uses_)
      addSharedNames(*use.user->syntax, use.user->syntax->functionOf(*use.name), fix);
    EditList edits(syntax_.unit());
    safety_.addConditions(layout, edits);
    const std::string change = write(layout, fix, edits);
    const SharedDeclaration &shape = *buffers_[0].shape;
    const int64_t bytes = layout.extraBytes(shape, std::min<uint64_t>(buffers_[0].buffer->bytes, layout.end) -
                                                       std::min<uint64_t>(buffers_[0].buffer->bytes, layout.begin));
    const std::string price = bytes > 0            ? formatv(", for {0} more bytes", bytes).str()
                              : layout.padding > 0 ? ""
                                                   : ", for no more bytes";
    fix.description = !layout.padsRows() ? change + price
                                         : formatv("pad each row by {0} {1}{2}{3}: {4}", layout.padding,
                                                   shape.isDynamic && shape.elementBytes == 1 ? "byte" : "element",
                                                   layout.padding == 1 ? "" : "s", price, change)
                                               .str();
    Candidate candidate{fix, onlyMovesElements, std::bind_front(requestAfter, layout, shapes_)};
    candidate.layout = 1 + static_cast<unsigned>(layout.kind);
    if (!layout.isPlain())
      candidate.leastSpeedup = kLeastSpeedupWithHelper;
    proposal.add(edits, std::move(candidate));
  }

  bool isRemap(const Expr &index) const {
    const auto *call = dyn_cast<CallExpr>(index.IgnoreParenImpCasts());
    const std::string callee = call && call->getDirectCallee() ? call->getDirectCallee()->getNameAsString() : "";
    return callee.starts_with("swizzle") || callee.starts_with("pad");
  }

  bool usesOldPadding() const {
    return llvm::any_of(buffers_, [&](const BufferInRun &each) {
      return llvm::any_of(each.run->sharedAccesses, [&](const SharedAccess &access) {
        return &each.run->bufferOf(access) == each.buffer && llvm::any_of(access.footprint, [&](int64_t offset) {
          return offset / each.shape->elementBytes % each.shape->innerExtents.back() + oldPadding_ >=
                 each.shape->innerExtents.back();
        });
      });
    });
  }

  /// Calls `edit(last, row)` once for each use as it is written. `row` is the index before the last, if `usesRow`.
  void editIndices(bool usesRow, EditList &edits, llvm::function_ref<void(const Expr &, const Expr *)> edit) const {
    std::set<SourceLocation> done;
    for (const LayoutSafety::Use &use : uses_) {
      if (use.kind == ArrayUse::Kind::Measured || !done.insert(use.name->getLocation()).second)
        continue;
      const ArraySubscriptExpr &last = *use.subscripts.back();
      const Expr *row = usesRow && use.subscripts.size() > 1 ? use.subscripts.end()[-2]->getIdx() : nullptr;
      if (last.getType()->isArrayType())
        edits.refuse("a pointer to a row of '" + name_ + "' would bypass the swizzle");
      if (row && !(effectsOf(*use.user->syntax, row).isPure() && effectsOf(*use.user->syntax, last.getIdx()).isPure()))
        edits.refuse("an index has side effects");
      // An index that is a macro's argument can be edited, but not one whose brackets are in a macro's body.
      if (last.getRBracketLoc().isMacroID() &&
          !syntax_.unit().context().getSourceManager().isMacroArgExpansion(last.getRBracketLoc()))
        edits.refuse("it would have to change the body of a macro");
      edit(*last.getIdx(), row);
    }
  }

  void checkDeclarator(EditList &edits) const {
    if (!extent_)
      edits.refuse("the shape of '" + name_ + "' comes from a type that other code may use");
    // An argument of a macro may have other uses in it.
    if (safety_.named().getTypeSourceInfo()->getTypeLoc().getEndLoc().isMacroID())
      edits.refuse("it would have to change the body of a macro");
  }

  std::string transpose(EditList &edits) const {
    const auto swap = [&](const Expr &last, const Expr *row) {
      const Span left = edits.spanOf(row->getSourceRange()), right = edits.spanOf(last.getSourceRange());
      if (left.text() == right.text())
        return;
      edits.replace(left, EditList::reindent(right.text(), "", ""));
      edits.replace(right, EditList::reindent(left.text(), "", ""));
    };
    checkDeclarator(edits);
    if (edits.refusal().empty()) {
      swap(*extent_, extentsOf(safety_.named()).end()[-2]);
      editIndices(true, edits, swap);
    }
    return "swap the last two subscripts of '" + name_ + "' everywhere";
  }

  std::string remap(const Layout &layout, EditList &edits) const {
    const bool byRows = layout.kind == Kind::SwizzleRows;
    const char *verb = layout.isSwizzle() ? "swizzle" : "pad";
    const std::string formula = byRows               ? "column ^ " + mixOf(layout, "row")
                                : layout.isSwizzle() ? "i ^ " + mixOf(layout, "i")
                                                     : paddingFormula(layout.period, layout.padding);
    IndexHelper helper(safety_, verb, byRows ? "unsigned row, unsigned column" : "unsigned i", formula, edits);
    if (layout.padding != 0)
      checkDeclarator(edits);
    if (layout.padding < 0 && usesOldPadding())
      edits.refuse("the old padding is in use");
    if (layout.padding != 0 && extent_)
      layout.padding < 0 ? void(widen(*extent_, layout.padding, false, edits)) : helper.wrap(*extent_);
    editIndices(byRows, edits,
                [&](const Expr &last, const Expr *row) { helper.wrap(last, row ? edits.textOf(*row) + ", " : ""); });
    return formatv("{0} every index of '{1}' as {2}", verb, name_, formula);
  }

  const KernelSyntax &syntax_;
  LayoutSafety safety_;
  RowPadding rows_;
  std::string name_;
  ArrayRef<LayoutSafety::Use> uses_;
  const Expr *extent_;
  int oldPadding_ = 0;
  std::vector<BufferInRun> buffers_;
  std::map<std::string, SharedDeclaration> shapes_; ///< By the instantiation's symbol.
};

} // namespace

Proposal changeLayout(const FixRequest &request, const VarDecl &buffer) { return LayoutFix(request, buffer).propose(); }

} // namespace cudalint
