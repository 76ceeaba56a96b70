// The fix for shared-race: a barrier between the two accesses, at a point that all threads reach.
#include "checks/fixes/Proposal.h"
#include "rewrite/Uniformity.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace clang;

/// The statements of blocks that lead from the kernel's body to the access, the outermost first.
std::vector<const Stmt *> pathTo(const KernelSyntax &syntax, const InlinedPlace &where) {
  std::vector<const Stmt *> path;
  for (const Stmt *node = syntax.expressionAt(where.frames.back()); node; node = syntax.parentOf(*node))
    if (isa_and_nonnull<CompoundStmt>(syntax.parentOf(*node)))
      path.insert(path.begin(), node);
  return path;
}

Proposal addBarriers(const FixRequest &request, const KernelSyntax &syntax) {
  EditList edits(syntax.unit());
  std::set<unsigned> lines;
  for (const KernelFacts &run : request.runs)
    for (const Race &race : run.races) {
      const InlinedPlace &earlier = run.sharedAccesses[race.first.access].where;
      const InlinedPlace &later = run.sharedAccesses[race.second.access].where;
      if (earlier.place != request.finding.place && later.place != request.finding.place)
        continue;
      if ((race.unfinished && !race.unfinished->isWaitedFor) || race.usesOwnBarriers)
        return Proposal::refused("where to wait depends on the pipeline's design");
      const std::vector<const Stmt *> from = pathTo(syntax, earlier);
      const std::vector<const Stmt *> to = pathTo(syntax, later);
      const auto [left, right] = std::ranges::mismatch(from, to);
      // Within one statement only its author knows how to part the read from the write.
      if (left == from.end() || right == to.end() || syntax.parentOf(**right)->getBeginLoc().isMacroID() ||
          !isReachedTogether(syntax, **right))
        continue;
      const Span span = edits.spanOf((*right)->getSourceRange());
      edits.insertAbove(span, EditList::indentOf(span).str() + "__syncthreads();", /*aboveComments=*/true);
      lines.insert(syntax.unit().placeOf((*right)->getBeginLoc()).line);
    }
  if (lines.empty())
    return Proposal::refused("no point between the two accesses is sure to be reached by all threads");
  requireNoWait(syntax, edits);
  Proposal proposal;
  proposal.add(edits, {.fix = {llvm::formatv("add __syncthreads() before line {0:$[ and line ]}",
                                             llvm::make_range(lines.begin(), lines.end()))},
                       .addsBarrier = true});
  return proposal;
}

} // namespace

Proposal fixSharedRace(const FixRequest &request) {
  return proposeForEachCopy(request, *request.syntax.kernel().getBody(),
                            [&](const KernelSyntax &user, const Stmt &) { return addBarriers(request, user); });
}

} // namespace cudalint
