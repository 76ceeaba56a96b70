// The fixes for single-thread-fill and redundant-fill: all threads share the stores out in a block-stride loop.
#include "checks/fixes/Proposal.h"
#include "rewrite/Neighbours.h"
#include "rewrite/Ranges.h"
#include "rewrite/SharedLoop.h"
#include "rewrite/Uniformity.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using namespace clang;

constexpr const char *kDescription = "share the stores out over the block, in a loop that steps by its size";
constexpr const char *kBarrier = "__syncthreads();";

/// Whether the buffer's stores, taken together, still reach the same elements.
bool fillsTheSame(const std::string &name, const KernelFacts &before, const KernelFacts &after) {
  const auto written = [&](const KernelFacts &run) {
    std::set<int64_t> offsets;
    for (const SharedAccess &access : run.sharedAccesses)
      if (access.kind == AccessKind::Write && run.bufferOf(access).declaration.name == name)
        offsets.insert(access.footprint.begin(), access.footprint.end());
    return offsets;
  };
  // One thread's long loop may have been cut short, and a copy is recorded in other pieces than a loop.
  const std::set<int64_t> old = written(before);
  const std::set<int64_t> now = written(after);
  return old.empty() || (!now.empty() && *now.begin() == *old.begin() && *now.rbegin() + 16 > *old.rbegin());
}

void splitConjunction(const Expr *condition, std::vector<const Expr *> &parts) {
  const auto *both = dyn_cast<BinaryOperator>(condition->IgnoreParenImpCasts());
  if (!both || both->getOpcode() != BO_LAnd)
    return parts.push_back(condition);
  splitConjunction(both->getLHS(), parts);
  splitConjunction(both->getRHS(), parts);
}

/// The store, and then the calls that lead to it. Empty if one of them cannot be found.
std::vector<const Expr *> framesOf(const FixRequest &request) {
  std::vector<const Expr *> frames;
  frames.reserve(request.finding.frames.size());
  for (const SourcePlace &frame : request.finding.frames)
    frames.push_back(request.syntax.expressionAt(frame));
  return llvm::is_contained(frames, nullptr) ? std::vector<const Expr *>() : frames;
}

/// The rewrite of one copy of the fill.
class FillFix {
public:
  FillFix(const FixRequest &request, const KernelSyntax &syntax)
      : request_(request), syntax_(syntax), edits_(syntax.unit()) {
    for (const auto &[run, access] : request.accesses())
      dimensions_ = std::max(dimensions_, run->block.z > 1 ? 3U : run->block.y > 1 ? 2U : 1U);
  }

  Proposal rewriteUnguarded(const Stmt &fill) {
    const Effects effects = effectsOf(syntax_, &fill);
    checkFill(fill, effects, fill);
    const Span span = spanWithComment(fill);
    if (!edits_.refusal().empty())
      return finish();
    const std::string indent = EditList::indentOf(span).str();
    std::vector<std::string> pieces;
    addBarrierIf(mayMeet(syntax_, fill, Direction::Before, effects), pieces);
    // A `#pragma unroll` above the loop must stay next to it.
    if (!pieces.empty() && isa<AttributedStmt>(fill))
      edits_.refuse("no barrier parts the fill from earlier uses of its memory");
    pieces.push_back(loopFor(fill, indent, span));
    addBarrierIf(mayMeet(syntax_, fill, Direction::After, effects), pieces);
    replaceLines(span, pieces);
    return finish();
  }

  /// For a fill that threads share out along some axes, and repeat along the others. `whole` holds it, and no barrier.
  Proposal guardAxes(const Stmt &fill, const Stmt &whole) {
    const Effects effects = effectsOf(syntax_, &fill), around = effectsOf(syntax_, &whole);
    const unsigned repeating = ~(variationOf(syntax_, &fill).byThread | variationOfGuards(syntax_, fill).byThread);
    std::vector<std::string> tests;
    for (unsigned axis = 0; axis < dimensions_; ++axis)
      if (repeating >> axis & 1)
        tests.push_back(llvm::formatv("threadIdx.{0} == 0", "xyz"[axis]));
    if (tests.empty() || !(repeating >> 3 & 1))
      return Proposal::refused("the threads that repeat a store do not differ in one component of threadIdx alone");
    checkStores(effects, whole);
    if (around.isOpaque || around.hasJump || llvm::any_of(around.uses, [&](const MemoryUse &use) {
          return !use.isWrite && mayOverlap(use.regions, sharedPartOf(effects.written()));
        }))
      edits_.refuse("the fill's own loop reads the memory that it fills");
    if (syntax_.countNamed(syntax_.functionOf(fill), "threadIdx") || isa<AttributedStmt, DeclStmt>(fill))
      edits_.refuse("no guard can be put around the fill");
    const Span span = edits_.spanOfStatement(fill), end = spanWithComment(whole);
    const std::string indent = EditList::indentOf(span).str(), inner = indent + EditList::indentStepOf(span);
    addsBarrier_ = mayMeet(syntax_, whole, Direction::After, effects);
    const std::string barrier = addsBarrier_ ? "\n" + EditList::indentOf(end).str() + kBarrier : "";
    if (mayMeet(syntax_, whole, Direction::Before, effects))
      edits_.require("no thread uses these elements before the fill, unless a barrier comes between");
    edits_.replace(span,
                   "if (" + llvm::join(tests, " && ") + ")\n" + inner + EditList::reindent(span.text(), indent, inner));
    if (addsBarrier_)
      edits_.replace(end.atEnd(), barrier);
    return finish("let only the threads with " + llvm::join(tests, " && ") + " make the stores");
  }

  /// The fill is the statement of the guard's body with this index.
  Proposal rewriteGuard(const IfStmt &guard, size_t index) {
    if (guard.getElse() || guard.getInit() || guard.getConditionVariable())
      return Proposal::refused("the guard has an `else` or a declaration");
    const std::vector<const Stmt *> body = bodyOf(guard);
    const Stmt &fill = *body[index];
    const ArrayRef<const Stmt *> earlier = ArrayRef(body).take_front(index),
                                 later = ArrayRef(body).drop_front(index + 1);
    const std::string uniform = uniformPartOf(guard);
    Effects effects = effectsOf(syntax_, &fill);
    checkFill(fill, effects, guard);
    const bool hoists =
        !earlier.empty() && llvm::all_of(earlier, [&](const Stmt *each) { return canHoist(*each, guard); });
    checkGuard(guard, hoists ? ArrayRef<const Stmt *>() : earlier, fill);
    for (const Stmt *shared : hoists ? earlier : ArrayRef<const Stmt *>())
      effects.add(effectsOf(syntax_, shared));
    effects.add(effectsOf(syntax_, guard.getCond()));

    Span whole = edits_.spanOfStatement(guard);
    const Span own = spanWithComment(fill);
    const Span braces = edits_.spanOfStatement(*guard.getThen());
    if (!edits_.refusal().empty())
      return finish();
    whole.end = std::max(whole.end, own.end);
    const StringRef source = whole.source;
    const bool hasBraces = isa<CompoundStmt>(guard.getThen());
    const std::string outer = EditList::indentOf(whole).str(), step = EditList::indentStepOf(whole);
    // Declarations that all threads now make keep a scope of their own.
    const std::string indent = hoists ? outer + step : outer;
    // Comments and `#pragma` lines above the fill go with it.
    size_t lead = !earlier.empty() ? spanWithComment(*earlier.back()).end
                  : hasBraces      ? braces.begin + 1
                                   : edits_.spanOf(guard.getRParenLoc()).end;
    lead += !earlier.empty() ? source.slice(lead, own.begin).split('\n').first.rtrim().size() : 0;
    const StringRef after = source.slice(own.end, hasBraces ? braces.end - 1 : own.end);
    const auto races = [&](const Stmt *each) { return mayRace(effectsOf(syntax_, each), effects); };

    std::vector<std::string> opening, pieces;
    if (hoists)
      pieces.push_back(EditList::reindent(source.slice(braces.begin + 1, lead).trim(), "", ""));
    else if (!earlier.empty())
      opening.push_back(EditList::reindent(source.slice(whole.begin, lead), "", "") + "\n" + outer + "}");
    addBarrierIf((!hoists && llvm::any_of(earlier, races)) || mayMeet(syntax_, guard, Direction::Before, effects),
                 opening);
    for (const StringRef line : llvm::split(source.slice(lead, own.begin).trim(), '\n'))
      if (!line.trim().empty() && !line.contains("#pragma unroll"))
        pieces.push_back(line.trim().str());
    pieces.push_back(uniform.empty() || hoists
                         ? loopFor(fill, indent, whole)
                         : "if (" + uniform + ")\n" + indent + step + loopFor(fill, indent + step, whole));
    if (later.empty() && !after.trim().empty())
      pieces.back() += " " + EditList::reindent(after.trim(), outer + step, indent);

    const bool needsBarrier = llvm::any_of(later, races) || mayMeet(syntax_, guard, Direction::After, effects);
    if (!later.empty()) {
      addBarrierIf(needsBarrier, pieces);
      const std::string rest = (source.slice(whole.begin, braces.begin + 1) + after).str() + "}";
      pieces.push_back(EditList::reindent(rest, outer, indent));
    }
    opening.push_back(!hoists ? llvm::join(pieces, "\n" + indent)
                              : (uniform.empty() ? "" : "if (" + uniform + ") ") + "{\n" + indent +
                                    llvm::join(pieces, "\n" + indent) + "\n" + outer + "}");
    addBarrierIf(later.empty() && needsBarrier, opening);
    replaceLines(whole, opening);
    return finish();
  }

  static std::vector<const Stmt *> bodyOf(const IfStmt &guard) {
    const auto *block = dyn_cast<CompoundStmt>(guard.getThen());
    return block ? std::vector<const Stmt *>(block->body_begin(), block->body_end()) : std::vector{guard.getThen()};
  }

private:
  Span spanWithComment(const Stmt &statement) {
    const auto *hinted = dyn_cast<AttributedStmt>(&statement);
    Span span = edits_.spanOfStatement(hinted ? *hinted->getSubStmt() : statement);
    if (const StringRef rest = span.source.substr(span.end).split('\n').first.rtrim();
        rest.ltrim().starts_with("//") && !isa<Expr>(statement))
      span.end += rest.size();
    return span;
  }

  std::string loopFor(const Stmt &fill, const std::string &indent, const Span &around) {
    return SharedLoop(syntax_, edits_, dimensions_, indent, EditList::indentStepOf(around)).rewrite(fill);
  }

  void replaceLines(const Span &span, const std::vector<std::string> &lines) {
    const std::string newLine = "\n" + EditList::indentOf(span).str();
    const std::string text = llvm::join(lines, newLine);
    // A comment at the end must not swallow the code that followed on the same line.
    const bool endsInComment = StringRef(text).substr(text.rfind('\n') + 1).contains("//");
    const StringRef rest = span.source.substr(span.end).split('\n').first.trim();
    edits_.replace(span, endsInComment && !rest.empty() && !rest.starts_with("//") ? text + newLine : text);
  }

  void addBarrierIf(bool isNeeded, std::vector<std::string> &pieces) {
    if (isNeeded)
      pieces.emplace_back(kBarrier);
    addsBarrier_ |= isNeeded;
  }

  /// Whether every thread can make the declaration, and get what the guard's thread did.
  bool canHoist(const Stmt &statement, const IfStmt &guard) const {
    const auto *group = dyn_cast<DeclStmt>(&statement);
    return group && effectsOf(syntax_, group).isPure() && variationOf(syntax_, group).isUniform() &&
           llvm::all_of(group->decls(), [&](const Decl *each) {
             return isa<NamedDecl>(each) && !mentions(guard.getCond()->getSourceRange(), *cast<NamedDecl>(each));
           });
  }

  bool mentions(SourceRange range, const NamedDecl &declared) const {
    return hasWord(syntax_.words().in(range), declared.getNameAsString());
  }

  static Regions sharedPartOf(Regions regions) {
    std::erase_if(regions, [](const Region &each) { return each.kind() == Region::Kind::Local; });
    return regions;
  }

  /// `whole` is the statement that all threads must reach: the guard, or the fill itself.
  void checkStores(const Effects &effects, const Stmt &whole) {
    const Regions written = effects.written();
    if (effects.isOpaque || effects.hasBarrier || effects.hasJump || llvm::any_of(written, [&](const Region &region) {
          return region.kind() == Region::Kind::Local ? !isOnlyACounter(syntax_, *region.variable)
                                                      : region.kind() != Region::Kind::Shared;
        }))
      edits_.refuse("the loop does more than store to shared memory");
    if (!isa_and_nonnull<CompoundStmt>(syntax_.parentOf(whole)) || !isReachedTogether(syntax_, whole))
      edits_.refuse("not every thread reaches the fill");
    if (whole.getBeginLoc().isMacroID() && !isa<AttributedStmt>(whole))
      edits_.refuse("it would have to change the body of a macro");
    for (const Word *word : syntax_.words().in(whole.getSourceRange(), SourceWords::Expansion::None))
      if (word->isDirective)
        edits_.refuse("it would have to move a preprocessor condition");
  }

  void checkFill(const Stmt &fill, const Effects &effects, const Stmt &whole) {
    checkStores(effects, whole);
    if (!variationOf(syntax_, &fill).isUniform())
      edits_.refuse("the fill uses values that may differ between threads");
    for (const MemoryUse &read : effects.uses) {
      if (read.isWrite ||
          llvm::all_of(read.regions, [](const Region &each) { return each.kind() == Region::Kind::Local; }))
        continue;
      for (const MemoryUse &store : effects.uses)
        if (store.isWrite && store.regions.begin()->kind() != Region::Kind::Local &&
            mayOverlap(read.regions, store.regions)) {
          if (!read.object || !store.object || !areAlike(*read.object, *store.object, syntax_.unit().context()))
            edits_.refuse("a pass of the loop may read what another pass stores");
          // Threads that differ only on an axis that is left out would repeat an update.
          dimensions_ = 3;
        }
    }
  }

  /// The guard is split around the fill, so its parts must neither change its condition nor need each other's names.
  void checkGuard(const IfStmt &guard, ArrayRef<const Stmt *> closedOff, const Stmt &fill) {
    const Effects inside = effectsOf(syntax_, guard.getThen());
    const Effects condition = effectsOf(syntax_, guard.getCond());
    if (inside.hasJump || inside.hasBarrier || dependOnOrder(condition, inside))
      edits_.refuse("the guard's own code may change which threads go on");
    for (const Stmt *statement : closedOff)
      for (const Decl *declared : isa<DeclStmt>(statement) ? cast<DeclStmt>(statement)->getDeclGroup() : DeclGroupRef())
        if (const auto *variable = dyn_cast<VarDecl>(declared);
            !variable || variable->needsDestruction(syntax_.unit().context()) || syntax_.isExposed(*variable) ||
            mentions({fill.getBeginLoc(), guard.getEndLoc()}, *variable))
          edits_.refuse("the fill needs a declaration that only the guard's thread makes");
  }

  /// The part of the guard's condition that is the same for all threads, and so still applies.
  std::string uniformPartOf(const IfStmt &guard) {
    std::vector<const Expr *> parts;
    splitConjunction(guard.getCond(), parts);
    std::vector<std::string> kept;
    for (const Expr *part : parts) {
      const Variation variation = variationOf(syntax_, part);
      dimensions_ = std::max<unsigned>(dimensions_, std::bit_width(variation.byThread & Variation::kAllAxes));
      if (!effectsOf(syntax_, part).isPure() || (!variation.isUniform() && variation.byLaunch))
        edits_.refuse("the guard may choose no thread at all in some blocks");
      if (variation.isUniform())
        kept.push_back(edits_.textOf(*part));
      else if (rangeOf(syntax_, *part, {1, 1, 1}).least < 1)
        edits_.require("every block has a thread that passes the guard");
    }
    return llvm::join(kept, " && ");
  }

  Proposal finish(const std::string &description = kDescription) {
    if (addsBarrier_)
      requireNoWait(syntax_, edits_);
    Proposal proposal;
    proposal.add(edits_, {.fix = {description + (addsBarrier_ ? ", with a barrier where one is needed" : "")},
                          .keepsMeaning = std::bind_front(fillsTheSame, request_.finding.buffer),
                          .addsBarrier = addsBarrier_});
    return proposal;
  }

  const FixRequest &request_;
  const KernelSyntax &syntax_;
  EditList edits_;
  unsigned dimensions_ = 1;
  bool addsBarrier_ = false;
};

} // namespace

Proposal fixSingleThreadFill(const FixRequest &request) {
  const KernelSyntax &syntax = request.syntax;
  for (const Expr *frame : framesOf(request))
    for (const Stmt *inner = frame; const Stmt *outer = syntax.parentOf(*inner); inner = outer)
      if (const auto *guard = dyn_cast<IfStmt>(outer);
          guard && guard->getThen() == inner && !variationOf(syntax, guard->getCond()).isUniform()) {
        const std::vector<const Stmt *> body = FillFix::bodyOf(*guard);
        const size_t index =
            llvm::find_if(body, [&](const Stmt *each) { return syntax.contains(*each, *frame); }) - body.begin();
        return proposeForEachCopy(request, *guard, [&](const KernelSyntax &user, const Stmt &copy) {
          return FillFix(request, user).rewriteGuard(cast<IfStmt>(copy), index);
        });
      }
  return Proposal::refused("no `if` on the thread's index stands around the fill");
}

Proposal fixRedundantFill(const FixRequest &request) {
  const KernelSyntax &syntax = request.syntax;
  const std::vector<const Expr *> frames = framesOf(request);
  // The loops and calls around the store that have no barrier in them, the outermost last.
  std::vector<const Stmt *> nest;
  for (const Expr *frame : frames)
    for (const Stmt *node = frame; node && !effectsOf(syntax, node).hasBarrier; node = syntax.parentOf(*node))
      if (isa_and_nonnull<CompoundStmt>(syntax.parentOf(*node)))
        nest.push_back(node);
  if (nest.empty())
    return Proposal::refused("the store is not in a loop of its own");
  const unsigned axes = variationOf(syntax, &syntax.statementOf(*frames[0])).byThread;
  if (axes == 0 && &syntax.statementOf(*frames[0]) == nest.back() && !isa<CallExpr>(nest.back()))
    return Proposal::refused("the store is not in a loop of its own");
  if (axes == 0)
    return proposeForEachCopy(request, *nest.back(), [&](const KernelSyntax &user, const Stmt &copy) {
      return FillFix(request, user).rewriteUnguarded(copy);
    });
  // The outermost statement that depends on no more of the thread's index than the innermost one of its function does.
  const FunctionDecl &function = syntax.functionOf(*nest.back());
  std::erase_if(nest, [&](const Stmt *each) { return &syntax.functionOf(*each) != &function; });
  const Stmt *fill = *llvm::find_if(llvm::reverse(nest), [&](const Stmt *each) {
    return variationOf(syntax, each).byThread == variationOf(syntax, nest[0]).byThread;
  });
  return proposeForEachCopy(request, *fill, [&](const KernelSyntax &user, const Stmt &copy) {
    const Stmt *whole = &copy;
    while (user.parentOf(*whole) && whole->getSourceRange() != nest.back()->getSourceRange())
      whole = user.parentOf(*whole);
    while (isa_and_nonnull<AttributedStmt>(user.parentOf(*whole)))
      whole = user.parentOf(*whole);
    return FillFix(request, user).guardAxes(copy, *whole);
  });
}

} // namespace cudalint
