#include "checks/fixes/RowPadding.h"

#include "checks/fixes/IndexHelper.h"
#include "rewrite/Effects.h"
#include "rewrite/LaunchSite.h"
#include "rewrite/NamedConstant.h"
#include "rewrite/OtherBuilds.h"

#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace cudalint {
namespace {

using namespace clang;
using llvm::formatv;

/// A shorter row is a struct in all but name.
constexpr uint64_t kShortestPitch = 16;
/// With more mentions than this, the pitch gets a name.
constexpr size_t kMostWrittenOut = 3;

/// Without the parentheses that the file, or a macro's body, puts around it.
const Expr &writtenPartOf(const Expr &expression, const EditList &edits) {
  const auto *parentheses = dyn_cast<ParenExpr>(&expression);
  EditList probe = edits;
  const bool isWhole = !probe.spanOf(expression.getSourceRange()).text().starts_with("(") && probe.refusal().empty();
  return isa<ImplicitCastExpr, ConstantExpr>(expression) || (parentheses && !isWhole)
             ? writtenPartOf(*cast<Expr>(*expression.child_begin()), edits)
             : expression; // NOLINT(bugprone-return-const-ref-from-parameter): the AST owns it.
}

std::string widened(const Expr &expression, int64_t padding, EditList &edits) {
  const auto *binary = dyn_cast<BinaryOperator>(&expression);
  const IntegerLiteral *old = paddingIn(&expression);
  const bool bindsTightly = !isa<AbstractConditionalOperator>(expression) &&
                            (!binary || binary->isAdditiveOp() || binary->isMultiplicativeOp());
  padding += old ? old->getValue().getSExtValue() : 0;
  const std::string text = edits.textOf(old && binary ? *binary->getLHS() : expression);
  return (bindsTightly ? text : "(" + text + ")") + (padding ? " + " + std::to_string(padding) : "");
}

/// The bytes around the finding's access that no access links to any others.
std::pair<int64_t, int64_t> partOf(const KernelFacts &run, const SharedAccess &own) {
  std::vector<std::pair<int64_t, int64_t>> ranges;
  for (const SharedAccess &access : run.sharedAccesses)
    if (access.buffer == own.buffer && !access.footprint.empty())
      ranges.emplace_back(*llvm::min_element(access.footprint), *llvm::max_element(access.footprint) + 1);
  llvm::sort(ranges);
  int64_t begin = 0, end = 0;
  for (const auto &[first, last] : ranges) {
    if (first >= end && first > own.footprint[0])
      return {begin, first};
    begin = first >= end && end > 0 ? first : begin;
    end = std::max(end, last);
  }
  return {begin, INT64_MAX};
}

/// The whole pitch, or a term of it with a name such as `B_PAD`.
const Expr *paddingTermOf(const KernelSyntax &syntax, const Expr &pitch) {
  if (const std::optional<NamedConstant> constant = namedConstantIn(syntax, pitch);
      constant &&
      (StringRef(constant->name).contains_insensitive("pad") || StringRef(constant->name).contains_insensitive("skew")))
    return &pitch;
  const Expr *inner = pitch.IgnoreParenImpCasts();
  if (const VarDecl *variable = variableIn(inner); variable && variable->hasInit() && !isa<ParmVarDecl>(variable))
    return paddingTermOf(syntax, *variable->getInit());
  const auto *sum = dyn_cast<BinaryOperator>(inner);
  return sum && sum->getOpcode() == BO_Add ? paddingTermOf(syntax, *sum->getRHS()) : nullptr;
}

} // namespace

const IntegerLiteral *paddingIn(const Expr *expression) {
  const auto *sum = dyn_cast_or_null<BinaryOperator>(expression);
  const Expr *term = sum && sum->getOpcode() == BO_Add ? sum->getRHS() : nullptr;
  while (isa_and_nonnull<ImplicitCastExpr>(term))
    term = cast<ImplicitCastExpr>(term)->getSubExpr();
  const auto *literal = dyn_cast_or_null<IntegerLiteral>(term);
  return literal && literal->getLocation().isFileID() && literal->getValue().ult(kBanks * kBankBytes) ? literal
                                                                                                      : nullptr;
}

std::string widen(const Expr &expression, std::optional<int64_t> padding, bool isFactor, EditList &edits) {
  const Expr &written = writtenPartOf(expression, edits);
  const Span span = edits.spanOf(written.getSourceRange());
  const bool isEnclosed = span.source.take_front(span.begin).rtrim().ends_with("(") &&
                          span.source.substr(span.end).ltrim().starts_with(")") && written.getBeginLoc().isFileID();
  const bool isAlone = StringRef("[,=").contains(span.source.take_front(span.begin).rtrim().take_back()) && !isFactor &&
                       (padding || StringRef("],;").contains(span.source.substr(span.end).ltrim().take_front()));
  const std::string text = padding ? widened(written, *padding, edits) : edits.operandOf(written) + " | 1";
  edits.replace(span, isEnclosed || isAlone ? text : "(" + text + ")");
  return text;
}

Pitch RowPadding::pitchOf(const Layout &layout, const Copy &copy, uint64_t bytes) {
  Pitch pitch{bytes, {}, copy.shape.elementBytes};
  if (!layout.parameter)
    return pitch;
  const KernelSyntax &syntax = *copy.user->syntax;
  pitch.variables.insert(syntax.kernel().getParamDecl(*layout.parameter));
  for (const Launch &launch : copy.user->launches)
    if (const CallExpr *call = launchSiteAt(syntax.unit(), launch.place).call;
        call && *layout.parameter < call->getNumArgs())
      pitch.variables.insert(variableIn(call->getArg(*layout.parameter)));
  pitch.variables.erase(nullptr);
  return pitch;
}

RowPadding::Sites RowPadding::sitesOf(const Copy &copy) const {
  Sites sites{offsetsInto(*copy.user->syntax, *copy.named)};
  sites.addresses = sites.all.size();
  const auto add = [&](const Expr *size, uint64_t unit) {
    sites.lacksSize |= !size;
    if (size && llvm::none_of(sites.all, [&](const Offset &each) { return each.expression == size; }))
      sites.all.push_back({size, unit});
  };
  const uint64_t element = declarationOf(*copy.user, *copy.variable)->elementBytes;
  if (!copy.shape.isDynamic)
    add(lastExtentOf(*copy.variable), element);
  // A helper that deduces the length of a row needs no change.
  for (const VarDecl *receiver : copy.rowReceivers)
    if (const Expr *extent = lastExtentOf(*receiver); extent && !isa<SubstNonTypeTemplateParmExpr>(extent))
      add(extent, element);
  for (const Launch &launch : copy.shape.isDynamic ? ArrayRef(copy.user->launches) : ArrayRef<Launch>())
    add(launchSiteAt(copy.user->syntax->unit(), launch.place).bytes, 1);
  sites.lacksSize |= sites.all.size() == sites.addresses;
  return sites;
}

std::vector<Layout> RowPadding::pitches() const {
  const Copy &copy = buffer_.copies()[0];
  const auto accesses = request_.accesses();
  const auto seen = llvm::find_if(accesses, [&](const auto &each) {
    return each.first->source->symbol == request_.finding.seenIn.symbol && !each.second->footprint.empty();
  });
  if (!copy.shape.innerExtents.empty() || seen == accesses.end())
    return {};
  const auto [begin, end] =
      copy.shape.isDynamic ? partOf(*seen->first, *seen->second) : std::pair(int64_t{0}, INT64_MAX);
  const Sites sites = sitesOf(copy);
  const uint64_t element = copy.shape.elementBytes;
  std::vector<Layout> layouts;
  for (const uint64_t pitch : possiblePitchesIn(request_.syntax, sites))
    if (pitch >= kShortestPitch && pitch % element == 0)
      layouts.push_back({.period = static_cast<unsigned>(pitch / element)});
  // Where each lane has a row, their distance is the value that a parameter had.
  const WarpRequest &request = request_.finding.conflict->request;
  const uint64_t stride = (request.active & 3) == 3 ? std::abs(request.offsets[1] - request.offsets[0]) : 0;
  for (const ParmVarDecl *parameter : request_.syntax.kernel().parameters())
    if (const LaunchArgument *given = request_.finding.seenIn.launch.argumentAt(parameter->getFunctionScopeIndex());
        copy.shape.isDynamic && stride >= kShortestPitch && parameter->getType()->isIntegerType() &&
        !request_.syntax.isModified(*parameter) && (!given || given->integer == static_cast<int64_t>(stride / element)))
      layouts.push_back(
          {.period = static_cast<unsigned>(stride / element), .parameter = parameter->getFunctionScopeIndex()});

  std::vector<std::pair<size_t, Layout>> used;
  for (Layout layout : layouts) {
    const uint64_t pitch = layout.period * element;
    const PitchUses uses = usesOfPitch(request_.syntax, sites, pitchOf(layout, copy, pitch), copy.threads);
    const ArrayRef<RowsAndColumn> addresses = ArrayRef(uses.offsets).take_front(sites.addresses);
    const auto ignoresRows = [&, isWhole = begin == 0 && end == INT64_MAX](const RowsAndColumn &each) {
      const bool isLinear = !each.hasPitch && each.column && each.column->most >= static_cast<int64_t>(pitch);
      return (each.breaks || isLinear) && (each.hasPitch || isWhole);
    };
    std::tie(layout.kind, layout.begin, layout.end) = std::tuple(Layout::Kind::PadPitch, begin, end);
    if (const size_t count = llvm::count_if(addresses, std::mem_fn(&RowsAndColumn::hasPitch));
        count && llvm::none_of(addresses, ignoresRows))
      used.emplace_back(count, layout);
  }
  // Of two that do as well, the first is taken.
  std::ranges::stable_sort(used, std::greater(), &std::pair<size_t, Layout>::first);
  const auto ordered = llvm::make_second_range(used);
  return {ordered.begin(), ordered.end()};
}

/// In another instantiation, the pitch is whatever value the same mentions have there.
std::vector<RowPadding::Found> RowPadding::findInAllCopies(const Layout &layout, EditList &edits) const {
  std::vector<Found> all;
  const auto rangesOf = [](const PitchUses &uses) {
    return llvm::map_to_vector(uses.mentions,
                               [](const PitchMention &each) { return each.expression->getSourceRange(); });
  };
  for (const Copy &copy : buffer_.copies()) {
    const KernelSyntax &syntax = *copy.user->syntax;
    const Sites sites = sitesOf(copy);
    const bool hasRows = !copy.shape.innerExtents.empty();
    const size_t known = all.size();
    for (const uint64_t pitch :
         hasRows || layout.parameter || all.empty()
             ? std::set{(hasRows ? copy.shape.innerExtents.back() : layout.period) * copy.shape.elementBytes}
             : possiblePitchesIn(syntax, sites)) {
      PitchUses uses = usesOfPitch(syntax, sites, pitchOf(layout, copy, pitch), copy.threads);
      if (all.size() == known && !uses.mentions.empty() && (all.empty() || rangesOf(uses) == rangesOf(all[0].uses)))
        all.push_back({&copy, sites, pitch, std::move(uses)});
    }
    if (all.size() == known) {
      edits.refuse(known ? "its kernels or instantiations need different rewrites"
                         : "the shape of '" + buffer_.name() + "' comes from a type that other code may use");
      return {};
    }
  }
  return all;
}

/// A helper that is edited must serve no other buffer.
void RowPadding::checkHelpers(const Found &found, Fix &fix, EditList &edits) const {
  const KernelSyntax &syntax = *found.copy->user->syntax;
  llvm::SmallSetVector<const FunctionDecl *, 2> helpers;
  for (const PitchMention &mention : found.uses.mentions)
    if (syntax.parentOf(*mention.expression))
      helpers.insert(&syntax.functionOf(*mention.expression));
  for (const VarDecl *receiver : found.copy->rowReceivers) {
    helpers.insert(cast<FunctionDecl>(receiver->getDeclContext()));
    if (const Expr *extent = lastExtentOf(*receiver); !extent || isa<SubstNonTypeTemplateParmExpr>(extent))
      edits.require("the code that deduces the type of '" + receiver->getName() + "' does not mind a longer row");
  }
  for (const FunctionDecl *helper : helpers) {
    addSharedNames(syntax, *helper, fix);
    if (llvm::any_of(syntax.usesOf(*found.copy->named),
                     [&](const DeclRefExpr *use) { return &syntax.functionOf(*use) == helper; }))
      continue;
    if (llvm::any_of(syntax.callsOf(*helper),
                     [&](const CallExpr *call) { return !found.sites.calls.contains(call); }) ||
        llvm::any_of(request_.unit.usersOf(*helper), [&](const User *user) {
          return llvm::none_of(buffer_.copies(), [&](const Copy &copy) { return copy.user == user; });
        }))
      edits.refuse("'" + helper->getNameAsString() + "' would have to change, and also serves other buffers");
    if (const SourceLocation unseen = request_.unit.unseenCallOf(*helper); unseen.isValid())
      edits.require("the use of '" + helper->getNameAsString() + "' at " + lineOf(syntax, unseen) +
                    " suits the new layout");
  }
  llvm::append_range(fix.sharedNames, found.uses.globals);
}

/// An array with rows is covered by the conditions on its pointers.
void RowPadding::checkColumns(const Layout &layout, const Found &found, EditList &edits) const {
  const auto longest = static_cast<int64_t>(found.pitchBytes);
  for (const auto &[index, offset, parts] : llvm::enumerate(found.sites.all, found.uses.offsets))
    if (layout.kind == Layout::Kind::PadPitch && (index < found.sites.addresses || parts.hasPitch) &&
        (hasDefaultedMacro(found.copy->user->syntax->words(), offset.expression->getSourceRange()) ||
         (!(parts.column && parts.column->isWithin(0, longest - 1)) &&
          (index >= found.sites.addresses || !buffer_.wasSeenWhole(*found.copy->user, *offset.expression)))))
      edits.require(formatv("each index of '{0}', and its size, is a row times the pitch plus less than one row",
                            buffer_.name()));
  // Numbers that go by different names may be equal only by chance.
  if (!layout.parameter && !llvm::all_equal(llvm::map_range(found.uses.mentions, std::mem_fn(&PitchMention::names))))
    edits.require("all the numbers that the fix changes are equal in every build");
  if (found.pitchBytes / found.copy->shape.elementBytes != layout.period && layout.period)
    edits.require("every instantiation stays within its limit of shared memory");
  if (found.copy->shape.isDynamic)
    edits.require("every launch provides the longer rows of '" + buffer_.name() +
                  "', within its limit, and no other host code relies on the old size");
}

/// For a size that is not written in terms of the pitch.
void RowPadding::growSizes(const Layout &layout, const Found &found, EditList &edits) const {
  if (found.sites.lacksSize)
    edits.refuse("the size of '" + buffer_.name() + "' is not written where a fix can change it");
  for (const auto &[size, parts] :
       llvm::drop_begin(llvm::zip(found.sites.all, found.uses.offsets), found.sites.addresses)) {
    if (parts.hasPitch)
      continue;
    if (layout.kind == Layout::Kind::PadRows || layout.parameter ||
        !effectsOf(*found.copy->user->syntax, size.expression).isPure() || found.pitchBytes % size.unit != 0)
      return edits.refuse("the size of '" + buffer_.name() + "' is not written in terms of its rows");
    const Expr &written = writtenPartOf(*size.expression, edits);
    const std::string old = edits.operandOf(written);
    const uint64_t padding = llvm::divideCeil(layout.padding * found.copy->shape.elementBytes, size.unit);
    edits.replace(edits.spanOf(written.getSourceRange()),
                  formatv("{0} + {0} / {1}{2}", old, found.pitchBytes / size.unit,
                          padding == 1 ? "" : " * " + std::to_string(padding))
                      .str());
  }
}

/// An index that runs through a flattened array has no pitch to change, and must step over the padding.
void RowPadding::padLinearIndices(const Layout &layout, ArrayRef<Found> all, EditList &edits) const {
  std::string formula;
  std::optional<IndexHelper> helper;
  std::set<SourceLocation> done;
  for (const Found &found : layout.kind == Layout::Kind::PadRows ? all : ArrayRef<Found>())
    for (const auto &[offset, parts] : llvm::zip(found.sites.all, found.uses.offsets)) {
      if (!offset.isLinear || parts.hasPitch ||
          (parts.column && parts.column->isWithin(0, static_cast<int64_t>(found.pitchBytes) - 1)))
        continue;
      const std::string own =
          paddingFormula(found.pitchBytes / offset.unit,
                         static_cast<int64_t>(layout.padding * found.copy->shape.elementBytes / offset.unit));
      if (!helper)
        helper.emplace(buffer_, "pad", "unsigned i", formula = own, edits);
      if (own != formula)
        edits.refuse("'" + buffer_.name() + "' is flattened in several ways");
      if (done.insert(offset.expression->getBeginLoc()).second)
        helper->wrap(*offset.expression);
    }
}

/// Declares a constant for the new pitch, above a flat array. Empty where it is better written out.
std::string RowPadding::nameOfPitch(ArrayRef<Found> all, int64_t padding, EditList &edits) const {
  const KernelSyntax &syntax = request_.syntax;
  const VarDecl &variable = *all[0].copy->variable;
  const DeclStmt *declaration = syntax.declarationOf(variable);
  const std::vector<PitchMention> &mentions = all[0].uses.mentions;
  const Expr &last = writtenPartOf(*mentions.back().expression, edits);
  if (mentions.size() <= kMostWrittenOut || !declaration || all[0].copy->shape.isDynamic ||
      !all[0].copy->shape.innerExtents.empty() || !all[0].uses.offsets.back().hasPitch ||
      !syntax.unit().context().getSourceManager().isBeforeInTranslationUnit(variable.getLocation(), last.getBeginLoc()))
    return "";
  for (const PitchMention &mention : llvm::drop_end(mentions))
    if (!syntax.contains(*syntax.parentOf(*declaration), *mention.expression) ||
        edits.spanOf(variable.getLocation()).begin >
            edits.spanOf(writtenPartOf(*mention.expression, edits).getSourceRange()).begin ||
        edits.textOf(writtenPartOf(*mention.expression, edits)) != edits.textOf(last))
      return "";
  std::string name = syntax.freshName(buffer_.name() + "_pitch");
  const Span start =
      edits.spanOf(syntax.unit().context().getSourceManager().getExpansionLoc(declaration->getBeginLoc()));
  edits.insertAbove(start,
                    formatv("{0}constexpr {1} {2} = {3};", EditList::indentOf(start),
                            last.getType()->isSpecificBuiltinType(BuiltinType::Int) ? "int" : "auto", name,
                            widened(last, padding, edits))
                        .str(),
                    /*aboveComments=*/true);
  return name;
}

std::string RowPadding::writeOut(const Layout &layout, Fix &fix, EditList &edits) const {
  const std::vector<Found> all = findInAllCopies(layout, edits);
  if (all.empty())
    return "";
  const std::string name = nameOfPitch(all, layout.padding, edits);
  std::string text;
  for (const Found &found : all) {
    for (const auto &[expression, unit, isFactor, names] : found.uses.mentions) {
      const uint64_t bytes = layout.padding * found.copy->shape.elementBytes;
      if (bytes % unit != 0)
        edits.refuse("the padding would not be a whole number of the elements that some index counts");
      // An argument of a macro may have other uses in it.
      if (expression->getBeginLoc().isMacroID() &&
          request_.syntax.unit().context().getSourceManager().isMacroArgExpansion(expression->getBeginLoc()) &&
          layout.kind == Layout::Kind::PadPitch)
        edits.require("each macro that is given the pitch uses it for '" + buffer_.name() + "' alone");
      if (name.empty())
        text =
            widen(*expression, layout.parameter ? std::nullopt : std::optional<int64_t>(bytes / unit), isFactor, edits);
      else
        edits.replace(edits.spanOf(writtenPartOf(*expression, edits).getSourceRange()), name);
    }
    checkHelpers(found, fix, edits);
    checkColumns(layout, found, edits);
    growSizes(layout, found, edits);
  }
  padLinearIndices(layout, all, edits);
  const VarDecl &variable = *all[0].copy->variable;
  const Expr *extent = lastExtentOf(variable);
  if (extent && variable.getTypeSourceInfo()->getTypeLoc().getEndLoc().isMacroID())
    edits.refuse("it would have to change the body of a macro");
  const size_t others = all[0].uses.mentions.size() - 1;
  const std::string more =
      others ? formatv(", and the same in {0} more place{1}", others, others == 1 ? "" : "s").str() : "";
  if (layout.kind != Layout::Kind::PadRows ||
      llvm::none_of(all[0].uses.mentions, [&](const PitchMention &each) { return each.expression == extent; }))
    return name.empty() ? "a pitch of " + text + more : "a new constant, " + name + ", for the pitch";
  const Span span = edits.spanOf(extent->getSourceRange());
  return span.source.slice(edits.spanOf(variable.getLocation()).begin, span.begin).str() +
         widened(*extent, layout.padding, edits) + "]" + more;
}

std::string RowPadding::changeConstant(const Layout &layout, Fix &fix, EditList &edits) const {
  const KernelSyntax &syntax = request_.syntax;
  const Copy &copy = buffer_.copies()[0];
  const uint64_t element = copy.shape.elementBytes;
  const PitchUses uses = usesOfPitch(
      syntax, sitesOf(copy),
      pitchOf(layout, copy, (layout.period ? layout.period : copy.shape.innerExtents.back()) * element), copy.threads);
  const auto padded =
      llvm::find_if(uses.mentions, [&](const PitchMention &each) { return paddingTermOf(syntax, *each.expression); });
  const PitchMention *first = padded != uses.mentions.end() ? &*padded : uses.mentions.data();
  const Expr *padding = uses.mentions.empty() ? nullptr : paddingTermOf(syntax, *first->expression);
  const std::optional<NamedConstant> constant =
      uses.mentions.empty() ? std::nullopt : namedConstantIn(syntax, padding ? *padding : *first->expression);
  std::vector<SourceRange> places;
  for (const PitchMention &mention : constant ? ArrayRef(uses.mentions) : ArrayRef<PitchMention>()) {
    const Expr *own = padding ? paddingTermOf(syntax, *mention.expression) : mention.expression;
    if (const auto named = own ? namedConstantIn(syntax, *own) : std::nullopt; named && named->name == constant->name)
      places.push_back(own->IgnoreParenImpCasts()->getSourceRange());
  }
  const bool isOwn = constant && places.size() == uses.mentions.size() && isNamedOnlyAt(syntax, *constant, places);
  if (!constant || (!padding && !isOwn) || layout.padding * element % first->unit != 0) {
    edits.refuse("no constant stands for the pitch alone");
    return "";
  }
  const std::string value = std::to_string(constant->literals[0]->getValue().getLimitedValue(INT32_MAX) +
                                           layout.padding * element / first->unit);
  for (const IntegerLiteral *literal : constant->literals) {
    const Span span = edits.spanOf(syntax.unit().context().getSourceManager().getSpellingLoc(literal->getLocation()));
    edits.replace(span, value + span.text().substr(span.text().rtrim("uUlL").size()).str());
  }
  if (!constant->isTemplateParameter && !(constant->variable && constant->variable->isLocalVarDecl()))
    fix.sharedNames.push_back(constant->name);
  if (!isOwn) {
    edits.require("all code that uses '" + constant->name + "' allows for more padding");
    if (copy.shape.isDynamic)
      edits.require("every launch provides the longer rows of '" + buffer_.name() + "', within its limit");
    return constant->name + " = " + value;
  }
  // It is the same change as editing each mention, and has the same conditions.
  EditList mentions(syntax.unit());
  for (const Found &found : findInAllCopies(layout, mentions)) {
    checkHelpers(found, fix, mentions);
    checkColumns(layout, found, mentions);
    growSizes(layout, found, mentions);
    padLinearIndices(layout, found, mentions);
  }
  if (!mentions.refusal().empty() || !mentions.finish().empty())
    edits.refuse("no constant stands for the pitch alone");
  if (!mentions.condition().empty())
    edits.require(mentions.condition());
  return constant->name + " = " + value;
}

} // namespace cudalint
