#include "rewrite/Neighbours.h"

#include "rewrite/CountedLoop.h"
#include "rewrite/Uniformity.h"

#include <clang/AST/StmtCXX.h>

namespace cudalint {
namespace {

using namespace clang;

enum class Scan : uint8_t { Meets, Parted, Open };

/// Goes through a block from `from`, or with no `from` from its far end.
Scan scan(const KernelSyntax &syntax, const CompoundStmt &block, const Stmt *from, Direction direction,
          const Effects &effects) {
  std::vector<const Stmt *> body(block.body_begin(), block.body_end());
  if (direction == Direction::Before)
    std::ranges::reverse(body);
  for (const Stmt *each : ArrayRef(body).drop_front(from ? llvm::find(body, from) - body.begin() + 1 : 0)) {
    if (isBarrier(*each))
      return Scan::Parted;
    if (const Effects other = effectsOf(syntax, each);
        mayRace(other, effects) || (direction == Direction::After && other.hasJump))
      return Scan::Meets;
  }
  return Scan::Open;
}

/// The same for the loop's header, and for the pass before or after.
bool mayMeetInLoop(const KernelSyntax &syntax, const Stmt &loop, const Stmt &body, Direction direction,
                   const Effects &effects) {
  const auto *block = dyn_cast<CompoundStmt>(&body);
  return !block || effectsOf(syntax, block).hasJump ||
         scan(syntax, *block, nullptr, direction, effects) != Scan::Parted ||
         llvm::any_of(loop.children(),
                      [&](const Stmt *part) { return part != block && mayRace(effectsOf(syntax, part), effects); });
}

} // namespace

bool mayMeet(const KernelSyntax &syntax, const Stmt &statement, Direction direction, const Effects &effects) {
  const Stmt *parent = syntax.parentOf(statement);
  if (!parent) {
    const FunctionDecl &function = syntax.functionOf(statement);
    return syntax.hasOtherCallers(function) || llvm::any_of(syntax.callsOf(function), [&](const CallExpr *call) {
             return llvm::any_of(call->arguments(),
                                 [&](const Expr *each) { return mayRace(effectsOf(syntax, each), effects); }) ||
                    mayMeet(syntax, *call, direction, effects);
           });
  }
  if (const auto *block = dyn_cast<CompoundStmt>(parent)) {
    if (const Scan found = scan(syntax, *block, &statement, direction, effects); found != Scan::Open)
      return found == Scan::Meets;
  } else if (const auto *branch = dyn_cast<IfStmt>(parent)) {
    if (branch->hasInitStorage() || branch->hasVarStorage() || branch->getCond() == &statement ||
        (direction == Direction::Before && mayRace(effectsOf(syntax, branch->getCond()), effects)))
      return true;
  } else if (isLoop(*parent) ? mayMeetInLoop(syntax, *parent, statement, direction, effects)
                             : !isa<AttributedStmt, FullExpr>(parent)) {
    return true;
  }
  return mayMeet(syntax, *parent, direction, effects);
}

const Stmt *findWait(const KernelSyntax &syntax) {
  for (const Stmt *loop : syntax.statements()) {
    const auto *counting = dyn_cast<ForStmt>(loop);
    const auto *waiting = dyn_cast<WhileStmt>(loop);
    const auto *repeating = dyn_cast<DoStmt>(loop);
    const Stmt *body = counting    ? counting->getBody()
                       : waiting   ? waiting->getBody()
                       : repeating ? repeating->getBody()
                                   : nullptr;
    if (!body || countedLoopOf(syntax, loop) || variationOfGuards(syntax, *body).byThread != Variation::kAnything)
      continue;
    bool watchesMemory = effectsOf(syntax, loop).isOpaque;
    forEachStatement(loop, [&](const Stmt &part) {
      watchesMemory |= isa<Expr>(part) && cast<Expr>(part).getType().isVolatileQualified();
    });
    if (watchesMemory)
      return loop;
  }
  return nullptr;
}

std::vector<const Stmt *> idleBarriersOf(const KernelSyntax &syntax, const VarDecl &removed, const Regions &readOnly) {
  const auto *body = cast<CompoundStmt>(syntax.kernel().getBody());
  std::vector<Effects> parts;
  for (const Stmt *part : body->body()) {
    Effects &effects = parts.emplace_back(effectsOf(syntax, part));
    std::erase_if(effects.uses, [&](const MemoryUse &use) {
      return use.regions == Regions{{&removed}} || (!use.isWrite && std::ranges::includes(readOnly, use.regions));
    });
    // A barrier also brings a warp together for a shuffle, and orders output and clocks.
    if (effects.isOpaque)
      return {};
  }
  std::vector<const Stmt *> idle;
  for (const Stmt *barrier : syntax.statements()) {
    if (!isBarrier(*barrier) || !isa_and_nonnull<CompoundStmt>(syntax.parentOf(*barrier)) ||
        !syntax.contains(*body, *barrier) || !variationOfGuards(syntax, *barrier).isUniform())
      continue;
    Effects before, after;
    bool isBefore = true;
    for (const auto &[part, effects] : llvm::zip(body->body(), parts)) {
      if (isBefore)
        before.add(effects);
      isBefore &= !syntax.contains(*part, *barrier);
      if (!isBefore)
        after.add(effects);
    }
    if (!mayRace(before, after))
      idle.push_back(barrier);
  }
  return idle;
}

} // namespace cudalint
