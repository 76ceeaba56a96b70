// The fix for bank-conflict: pads or swizzles the buffer, with the layout that suits all of its accesses best.
#include "checks/fixes/LayoutSafety.h"
#include "rewrite/Effects.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace clang;
using llvm::formatv;
using Kind = Layout::Kind;

std::string mixOf(const Layout &layout, StringRef value) {
  std::string mix = layout.shift ? formatv("({0} >> {1})", value, layout.shift) : value.str();
  mix = formatv("({0} & {1})", mix, (1U << layout.bits) - 1);
  return layout.position ? formatv("({0} << {1})", mix, layout.position) : mix;
}

/// Whether each access touches, after the fix, the elements that the layout moves its old ones to, in the same order.
bool movesEveryAccess(const Layout &layout, const std::string &name, const KernelFacts &before,
                      const KernelFacts &after) {
  if (before.sharedAccesses.size() != after.sharedAccesses.size())
    return false;
  return llvm::all_of(llvm::zip(before.sharedAccesses, after.sharedAccesses), [&](const auto &pair) {
    const auto &[old, now] = pair;
    const SharedDeclaration &buffer = before.bufferOf(old).declaration;
    if (buffer.name != name || old.footprint.empty())
      return true;
    // A long loop may be cut short at another pass, now that each pass takes more steps.
    return !now.footprint.empty() && llvm::all_of(llvm::zip(old.footprint, now.footprint), [&](const auto &offsets) {
      return layout.move(buffer, std::get<0>(offsets)) == std::get<1>(offsets);
    });
  });
}

std::optional<Conflict> requestAfter(const Layout &layout, const std::vector<BufferInRun> &buffers,
                                     const Finding &finding) {
  const auto run = llvm::find_if(
      buffers, [&](const BufferInRun &each) { return each.run->source->symbol == finding.seenIn.symbol; });
  if (!finding.conflict || run == buffers.end())
    return std::nullopt;
  WarpRequest request = finding.conflict->request;
  for (int64_t &offset : request.offsets) {
    offset = layout.move(run->buffer->declaration, offset);
    while (offset % request.width != 0)
      request.width /= 2;
  }
  return Conflict{request, bankCostOf(request)};
}

class LayoutFix {
public:
  LayoutFix(const FixRequest &request, const VarDecl &buffer)
      : syntax_(request.syntax), buffer_(buffer), name_(buffer.getName()), safety_(request, buffer),
        uses_(safety_.uses()), extent_(lastExtentOf(buffer)) {
    const auto *sum = dyn_cast_or_null<BinaryOperator>(extent_);
    const auto *literal =
        sum && sum->getOpcode() == BO_Add ? dyn_cast<IntegerLiteral>(sum->getRHS()->IgnoreImplicit()) : nullptr;
    if (literal && literal->getLocation().isFileID())
      oldPadding_ = static_cast<int>(literal->getValue().getLimitedValue(kWarpSize * kBankBytes));
    for (const KernelFacts &run : request.runs)
      for (const SharedBuffer &each : run.buffers)
        if (each.declaration.place == request.finding.bufferPlace)
          buffers_.push_back({&run, &each});
  }

  Proposal propose() {
    if (!safety_.refusal().empty())
      return Proposal::refused(safety_.refusal());
    const bool isRemapped = llvm::any_of(uses_, [&](const ArrayUse &use) {
      return !use.subscripts.empty() && isRemap(*use.subscripts.back()->getIdx());
    });
    const std::vector<Layout> layouts = bestLayouts(buffers_, oldPadding_, [&](const Layout &layout) {
      return (!isRemapped || layout.kind == Kind::PadRows) && safety_.allows(layout);
    });
    if (layouts.empty())
      return Proposal::refused(
          "no padding or swizzle that fits and keeps its alignment lowers the wavefronts of all its accesses");
    Fix fix;
    if (!buffer_.isLocalVarDecl())
      fix.sharedNames.push_back(name_);
    for (const LayoutSafety::Use &use : uses_)
      addSharedNames(*use.user->syntax, use.user->syntax->functionOf(*use.name), fix);
    Proposal proposal;
    for (const Layout &layout : layouts) {
      EditList edits(syntax_.unit());
      safety_.addConditions(layout, edits);
      fix.description = rewrite(layout, edits);
      proposal.add(edits, {fix, std::bind_front(movesEveryAccess, layout, name_),
                           std::bind_front(requestAfter, layout, buffers_)});
    }
    std::ranges::stable_partition(proposal.candidates, [](const Candidate &each) { return each.fix.isSafe(); });
    return proposal;
  }

private:
  bool isRemap(const Expr &index) const {
    const auto *call = dyn_cast<CallExpr>(index.IgnoreParenImpCasts());
    const std::string callee = call && call->getDirectCallee() ? call->getDirectCallee()->getNameAsString() : "";
    return callee.starts_with("swizzle") || callee.starts_with("pad");
  }

  bool usesOldPadding() const {
    return llvm::any_of(buffers_, [&](const BufferInRun &each) {
      const SharedDeclaration &declared = each.buffer->declaration;
      return llvm::any_of(each.run->sharedAccesses, [&](const SharedAccess &access) {
        return &each.run->bufferOf(access) == each.buffer && llvm::any_of(access.footprint, [&](int64_t offset) {
          return offset / declared.elementBytes % declared.innerExtents.back() + oldPadding_ >=
                 declared.innerExtents.back();
        });
      });
    });
  }

  /// Returns the new declarator.
  std::string padRows(int padding, EditList &edits) const {
    if (!extent_) {
      edits.refuse("the shape of '" + name_ + "' comes from a type that other code may use");
      return "";
    }
    const Span span = edits.spanOf(extent_->getSourceRange());
    const auto *binary = dyn_cast<BinaryOperator>(extent_);
    const bool bindsTightly = !isa<AbstractConditionalOperator>(extent_) &&
                              (!binary || binary->isAdditiveOp() || binary->isMultiplicativeOp());
    std::string size = oldPadding_ && binary ? edits.textOf(*binary->getLHS())
                       : bindsTightly        ? span.text().str()
                                             : "(" + span.text().str() + ")";
    if (padding + oldPadding_ != 0)
      size += " + " + std::to_string(padding + oldPadding_);
    edits.replace(span, size);
    return span.source.slice(edits.spanOf(buffer_.getLocation()).begin, span.begin).str() + size + "]";
  }

  /// Whether text that is put before `start` is compiled, as a declaration of its own, whenever a use of the buffer is.
  bool isInEveryBuildOfItsUses(SourceLocation start) const {
    return llvm::all_of(uses_, [&](const ArrayUse &use) {
      const Words words = syntax_.words().in({start, use.name->getLocation()}, SourceWords::Expansion::None);
      int depth = 0;
      return words.empty() || (!words[0]->continuesInactiveCode && llvm::all_of(words, [&](const Word *word) {
               if (!word->isDirective || word->text == "include")
                 return true;
               depth += word->text.starts_with("if") ? 1 : 0;
               const bool isInside = depth > 0;
               depth -= word->text == "endif" ? 1 : 0;
               return isInside;
             }));
    });
  }

  /// Above the first function that uses the buffer, or above the buffer itself where it is global.
  void addHelper(const std::string &text, EditList &edits) const {
    const SourceManager &sources = syntax_.unit().context().getSourceManager();
    const Decl *anchor = &buffer_;
    for (const LayoutSafety::Use &use : uses_)
      if (const FunctionDecl &user = use.user->syntax->functionOf(*use.name);
          sources.isBeforeInTranslationUnit(user.getBody()->getEndLoc(), anchor->getLocation()))
        anchor = user.getTemplateInstantiationPattern() ? user.getTemplateInstantiationPattern() : &user;
    for (const DeclContext *scope = anchor->getLexicalDeclContext();
         !scope->isFileContext() && !isa<LinkageSpecDecl>(scope); scope = scope->getLexicalParent())
      anchor = cast<Decl>(scope);
    if (const auto *function = dyn_cast<FunctionDecl>(anchor); function && function->getTemplateInstantiationPattern())
      anchor = function->getTemplateInstantiationPattern();
    if (const auto *linkage = dyn_cast<LinkageSpecDecl>(anchor->getLexicalDeclContext());
        linkage && !linkage->hasBraces())
      anchor = linkage;
    // A namespace around a helper would hide the new function from the kernel.
    while (isa<NamespaceDecl>(anchor->getLexicalDeclContext()) &&
           !anchor->getLexicalDeclContext()->Encloses(syntax_.kernel().getDeclContext()))
      anchor = cast<NamespaceDecl>(anchor->getLexicalDeclContext());
    const TemplateDecl *described = anchor->getDescribedTemplate();
    const SourceLocation start = sources.getExpansionLoc((described ? described : anchor)->getBeginLoc());
    if (!isInEveryBuildOfItsUses(start))
      edits.refuse("the new function would stand inside an `#if` that its callers are outside");
    const Span span = edits.spanOf(start);
    const std::string indent = EditList::indentOf(span).str();
    edits.insertAbove(span, indent + EditList::reindent(text, "", indent) + "\n", /*aboveComments=*/true);
  }

  std::string rewrite(const Layout &layout, EditList &edits) const {
    const int64_t bytes = layout.extraBytes(buffers_[0].buffer->declaration, buffers_[0].buffer->bytes);
    // An argument of a macro may have other uses in it.
    if (layout.padding != 0 && buffer_.getTypeSourceInfo()->getTypeLoc().getEndLoc().isMacroID() && extent_)
      edits.refuse("it would have to change the body of a macro");
    if (layout.kind == Kind::PadRows)
      return formatv("pad each row by {0} element{1}, for {2} more bytes: {3}", layout.padding,
                     layout.padding == 1 ? "" : "s", bytes, padRows(layout.padding, edits));

    const bool byRows = layout.kind == Kind::SwizzleRows;
    // Kernels of one file often use the same names for their buffers, and each is fixed by itself.
    const bool isNameCommon =
        llvm::count_if(UnitIndex(syntax_.unit()).kernels, [&](const KernelDefinition &each) {
          return llvm::is_contained(wordsOf(syntax_.unit().context(), each.written->getSourceRange()), name_);
        }) > 1;
    const std::string helper =
        syntax_.freshName((layout.isSwizzle() ? "swizzle_" : "pad_") +
                          (isNameCommon ? syntax_.kernel().getNameAsString() + "_" : "") + name_);
    const std::string formula = byRows               ? "column ^ " + mixOf(layout, "row")
                                : layout.isSwizzle() ? "i ^ " + mixOf(layout, "i")
                                : layout.padding == 1
                                    ? formatv("i + i / {0}", layout.period).str()
                                    : formatv("i + i / {0} * {1}", layout.period, layout.padding).str();
    addHelper(formatv("// Spreads the elements of {0} that a warp uses together over the banks.\n"
                      "static __host__ __device__ constexpr unsigned {1}({2}) {{ return {3}; }",
                      name_, helper, byRows ? "unsigned row, unsigned column" : "unsigned i", formula),
              edits);
    const auto wrap = [&](const Expr &index, const std::string &before) {
      const Span span = edits.spanOf(index.getSourceRange());
      edits.replace(span.atBegin(), helper + "(" + before);
      edits.replace(span.atEnd(), ")");
    };
    if (layout.padding < 0 && usesOldPadding())
      edits.refuse("the old padding is in use");
    if (layout.padding < 0)
      padRows(layout.padding, edits);
    if (layout.kind == Kind::PadFlat && extent_)
      wrap(*extent_, "");
    else if (layout.kind == Kind::PadFlat)
      edits.refuse("the size of '" + name_ + "' comes from a type that other code may use");
    std::set<SourceLocation> done;
    for (const LayoutSafety::Use &use : uses_) {
      if (use.kind == ArrayUse::Kind::Measured || !done.insert(use.name->getLocation()).second)
        continue;
      const ArraySubscriptExpr &last = *use.subscripts.back();
      const Expr *row = byRows && use.subscripts.size() > 1 ? use.subscripts.end()[-2]->getIdx() : nullptr;
      if (last.getType()->isArrayType())
        edits.refuse("a pointer to a row of '" + name_ + "' would bypass the swizzle");
      if (row && !(effectsOf(*use.user->syntax, row).isPure() && effectsOf(*use.user->syntax, last.getIdx()).isPure()))
        edits.refuse("an index has side effects");
      // An index that is a macro's argument can be edited, but not one whose brackets are in a macro's body.
      if (last.getRBracketLoc().isMacroID() &&
          !syntax_.unit().context().getSourceManager().isMacroArgExpansion(last.getRBracketLoc()))
        edits.refuse("it would have to change the body of a macro");
      wrap(*last.getIdx(), row ? edits.textOf(*row) + ", " : "");
    }
    return formatv("{0} every index of '{1}' as {2}, for {3}", layout.isSwizzle() ? "swizzle" : "pad", name_, formula,
                   bytes > 0 ? formatv("{0} more bytes", bytes).str() : "no more bytes");
  }

  const KernelSyntax &syntax_;
  const VarDecl &buffer_;
  std::string name_;
  LayoutSafety safety_;
  ArrayRef<LayoutSafety::Use> uses_;
  const Expr *extent_;
  int oldPadding_ = 0;
  std::vector<BufferInRun> buffers_;
};

} // namespace

Proposal fixBankConflict(const FixRequest &request) {
  const VarDecl *buffer = request.syntax.sharedVariableAt(request.finding.bufferPlace);
  if (!buffer || !buffer->getType()->isArrayType())
    return Proposal::refused("the buffer is not an array that the kernel's own code declares");
  return LayoutFix(request, *buffer).propose();
}

} // namespace cudalint
