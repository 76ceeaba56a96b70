// The fixes for single-thread-fill and redundant-fill: all threads share the stores out in a block-stride loop.
#include "checks/fixes/Proposal.h"
#include "rewrite/Effects.h"
#include "rewrite/SharedLoop.h"

#include <clang/AST/Attr.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using namespace clang;

constexpr const char *kDescription = "share the stores out over the block, in a loop that steps by its size";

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

class FillFix {
public:
  explicit FillFix(const FixRequest &request) : request_(request), syntax_(request.syntax), edits_(syntax_.unit()) {
    for (const auto &[run, access] : request.accesses()) {
      dimensions_ = std::max(dimensions_, run->block.z > 1 ? 3U : run->block.y > 1 ? 2U : 1U);
      if (!frames_.empty())
        continue;
      for (const SourcePlace &frame : access->where.frames)
        frames_.push_back(syntax_.expressionAt(frame));
    }
    if (llvm::is_contained(frames_, nullptr))
      frames_.clear();
  }

  Proposal fixGuarded() {
    for (const Expr *frame : frames_)
      for (const Stmt *inner = frame; const Stmt *outer = syntax_.parentOf(*inner); inner = outer)
        if (const auto *guard = dyn_cast<IfStmt>(outer);
            guard && guard->getThen() == inner && effectsOf(syntax_, guard->getCond()).threadAxes)
          return rewriteGuard(*guard, *frame);
    return Proposal::refused("no `if` on the thread's index stands around the fill");
  }

  Proposal fixUnguarded() {
    // The fill is the outermost loop or call around the store that has no barrier in it.
    const Stmt *fill = nullptr;
    for (const Expr *frame : frames_)
      for (const Stmt *node = frame; node && !effectsOf(syntax_, node).hasBarrier; node = syntax_.parentOf(*node))
        if (isa_and_nonnull<CompoundStmt>(syntax_.parentOf(*node)))
          fill = node;
    if (!fill || (&syntax_.statementOf(*frames_[0]) == fill && !isa<CallExpr>(fill)))
      return Proposal::refused("the store is not in a loop of its own");
    checkFill(*fill, *fill);
    const Span span = spanWithComment(*fill);
    edits_.replace(span, loopFor(*fill, EditList::indentOf(span).str(), span));
    return finish();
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

  /// Whether the variable is a shared one, or a pointer that is set from one.
  bool isShared(const VarDecl *variable) const {
    return variable &&
           (variable->hasAttr<CUDASharedAttr>() ||
            (isa<ParmVarDecl>(variable) && !isKernel(cast<FunctionDecl>(*variable->getDeclContext()))) ||
            (variable->hasInit() && baseOf(variable->getInit()) != variable && isShared(baseOf(variable->getInit()))));
  }

  static bool touches(const Effects &reader, const Effects &writer) {
    return llvm::any_of(writer.storedThrough, [&](const VarDecl *each) { return reader.named.contains(each); }) ||
           llvm::any_of(writer.assigned, [&](const VarDecl *each) { return reader.named.contains(each); });
  }

  /// `whole` is the statement that all threads reach: the guard, or the fill itself.
  void checkFill(const Stmt &fill, const Stmt &whole) {
    Effects effects = effectsOf(syntax_, &fill);
    // A counter that is declared before its loop is that loop's own business.
    const auto *loop = dyn_cast<ForStmt>(isa<AttributedStmt>(fill) ? cast<AttributedStmt>(fill).getSubStmt() : &fill);
    const auto *start = loop ? dyn_cast_or_null<BinaryOperator>(loop->getInit()) : nullptr;
    if (start && effects.assigned.remove(variableIn(start->getLHS())))
      effects.hasUnknownValue = llvm::any_of(effects.named, [&](const VarDecl *each) {
        return each != variableIn(start->getLHS()) && each->hasLocalStorage() && syntax_.isModified(*each);
      });
    if (!effects.isUniform())
      edits_.refuse("the fill uses values that may differ between threads");
    if (!effects.assigned.empty() || effects.hasJump ||
        !llvm::all_of(effects.storedThrough, [&](const VarDecl *each) { return isShared(each); }))
      edits_.refuse("the loop does more than store to shared memory");
    if (!isReachedTogether(syntax_, whole))
      edits_.refuse("not every thread reaches the fill");
    forEachStatement(&fill, [&](const Stmt &part) {
      // Threads that differ only on an axis that is left out would repeat an update.
      dimensions_ = isa<CompoundAssignOperator>(part) && !variableIn(cast<CompoundAssignOperator>(part).getLHS())
                        ? 3
                        : dimensions_;
    });
    checkNeighbours(effects, whole);
  }

  /// Other threads now do the stores, so barriers must part them from all else that touches the same memory.
  void checkNeighbours(const Effects &fill, const Stmt &whole) {
    const auto *block = dyn_cast_or_null<CompoundStmt>(syntax_.parentOf(whole));
    if (!block)
      return edits_.refuse("no barrier follows the fill");
    const auto *const position = llvm::find(block->body(), &whole);
    for (const auto *earlier = position; earlier != block->body_begin() && !isBarrier(**std::prev(earlier)); --earlier)
      if (const Effects effects = effectsOf(syntax_, *std::prev(earlier));
          !isa<DeclStmt>(*std::prev(earlier)) &&
          (touches(effects, fill) ||
           llvm::any_of(effects.storedThrough, [&](const VarDecl *each) { return fill.named.contains(each); })))
        edits_.refuse("no barrier parts the fill from earlier uses of its memory");
    for (const Stmt *later : llvm::make_range(std::next(position), block->body_end())) {
      if (isBarrier(*later))
        return;
      if (const Effects effects = effectsOf(syntax_, later);
          touches(effects, fill) || touches(fill, effects) || effects.hasJump)
        break;
    }
    if (isKernel(syntax_.functionOf(whole)) || syntax_.parentOf(*block))
      edits_.refuse("no barrier follows the fill");
    condition_ = "every caller is reached by the whole block, and a barrier follows";
  }

  /// The part of the guard's condition that is the same for all threads, and so still applies.
  std::string uniformPartOf(const IfStmt &guard) {
    std::vector<const Expr *> parts;
    splitConjunction(guard.getCond(), parts);
    std::vector<std::string> kept;
    for (const Expr *part : parts) {
      const Effects effects = effectsOf(syntax_, part);
      dimensions_ = std::max<unsigned>(dimensions_, std::bit_width(effects.threadAxes));
      if (effects.isUniform())
        kept.push_back(edits_.textOf(*part));
      if (!effects.isPure() || effects.hasUnknownValue || (effects.threadAxes && effects.variesByBlock))
        edits_.refuse("the guard may choose no thread at all in some blocks");
    }
    return llvm::join(kept, " && ");
  }

  Proposal rewriteGuard(const IfStmt &guard, const Expr &frame) {
    if (guard.getElse() || guard.getInit() || guard.getConditionVariable())
      return Proposal::refused("the guard has an `else` or a declaration");
    const auto *block = dyn_cast<CompoundStmt>(guard.getThen());
    const std::vector<const Stmt *> body =
        block ? std::vector<const Stmt *>(block->body_begin(), block->body_end()) : std::vector{guard.getThen()};
    const auto fill = llvm::find_if(body, [&](const Stmt *each) { return syntax_.contains(*each, frame); });
    const std::string uniform = uniformPartOf(guard);
    checkFill(**fill, guard);
    const Effects effects = effectsOf(syntax_, *fill);

    Span whole = edits_.spanOfStatement(guard);
    const std::string indent = EditList::indentOf(whole).str();
    const std::string step = EditList::indentStepOf(whole);
    const Span own = spanWithComment(**fill);
    const Span braces = edits_.spanOfStatement(*guard.getThen());
    if (!edits_.refusal().empty())
      return finish();
    whole.end = std::max(whole.end, own.end);
    const StringRef source = whole.source;
    // Comments and `#pragma` lines above the fill go with it.
    size_t lead = fill != body.begin() ? spanWithComment(**std::prev(fill)).end
                  : block              ? braces.begin + 1
                                       : edits_.spanOf(guard.getRParenLoc()).end;
    lead += fill != body.begin() ? source.slice(lead, own.begin).split('\n').first.rtrim().size() : 0;
    const StringRef before = source.slice(whole.begin, lead);
    const StringRef comments = source.slice(lead, own.begin).trim();
    const StringRef after = source.slice(own.end, block ? braces.end - 1 : own.end);

    std::vector<std::string> pieces;
    if (fill != body.begin()) {
      const bool onlyDeclares = std::all_of(body.begin(), fill, [&](const Stmt *each) {
        return isa<DeclStmt>(each) && effectsOf(syntax_, each).isUniform();
      });
      const StringRef inside = source.slice(braces.begin + 1, lead).trim();
      pieces.push_back(onlyDeclares && uniform.empty() ? EditList::reindent(inside, indent + step, indent)
                                                       : EditList::reindent(before, "", "") + "\n" + indent + "}");
      if (std::any_of(body.begin(), fill,
                      [&](const Stmt *each) { return dependsOn(effects, effectsOf(syntax_, each)); }))
        pieces.emplace_back("__syncthreads();");
    }
    for (const StringRef line : llvm::split(comments, '\n'))
      if (!line.trim().empty() && !line.contains("#pragma unroll"))
        pieces.push_back(line.trim().str());
    pieces.push_back(uniform.empty()
                         ? loopFor(**fill, indent, whole)
                         : "if (" + uniform + ")\n" + indent + step + loopFor(**fill, indent + step, whole));
    if (std::next(fill) != body.end()) {
      if (std::any_of(std::next(fill), body.end(),
                      [&](const Stmt *each) { return dependsOn(effectsOf(syntax_, each), effects); }))
        pieces.emplace_back("__syncthreads();");
      pieces.push_back(EditList::reindent((source.slice(whole.begin, braces.begin + 1) + after).str(), "", "") + "}");
    } else if (!after.trim().empty()) {
      pieces.back() += " " + EditList::reindent(after.trim(), indent + step, indent);
    }
    edits_.replace(whole, llvm::join(pieces, "\n" + indent));
    return finish();
  }

  static bool dependsOn(const Effects &later, const Effects &earlier) {
    return touches(later, earlier) || touches(earlier, later);
  }

  Proposal finish() const {
    Proposal proposal;
    proposal.add(edits_, {{kDescription, condition_},
                          std::bind_front(fillsTheSame, request_.finding.buffer),
                          nullptr,
                          kRaces | kBarriers});
    return proposal;
  }

  const FixRequest &request_;
  const KernelSyntax &syntax_;
  EditList edits_;
  std::vector<const Expr *> frames_; ///< The store, and then the calls that lead to it.
  unsigned dimensions_ = 1;
  std::string condition_;
};

} // namespace

Proposal fixSingleThreadFill(const FixRequest &request) { return FillFix(request).fixGuarded(); }

Proposal fixRedundantFill(const FixRequest &request) { return FillFix(request).fixUnguarded(); }

} // namespace cudalint
