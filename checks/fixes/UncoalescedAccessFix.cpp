// The fix for uncoalesced-access: `threadIdx.x` and `threadIdx.y` change places. In a square block, the same work is
// then done by other threads.
#include "checks/fixes/Proposal.h"
#include "rewrite/LibraryCalls.h"

namespace cudalint {
namespace {

using namespace clang;

bool isSquare(const std::optional<Dim3> &block) { return block && block->x == block->y && block->x > 1; }

/// Whether it may tell which threads form a warp, or read a thread's index where no edit reaches.
bool mayTellThreadsApart(const KernelSyntax &syntax, const Stmt &statement) {
  if (const auto *assembly = dyn_cast<AsmStmt>(&statement))
    return behaviourOf(*assembly) >= Behaviour::ReadsThreadIndex;
  const auto *call = dyn_cast<CallExpr>(&statement);
  const auto *construction = dyn_cast<CXXConstructExpr>(&statement);
  const FunctionDecl *callee = call ? call->getDirectCallee() : construction ? construction->getConstructor() : nullptr;
  if (!callee)
    return call != nullptr;
  return !llvm::is_contained(syntax.functions(), callee->getDefinition()) && !isBarrier(statement) &&
         !isa_and_nonnull<PseudoObjectExpr>(syntax.parentOf(statement)) &&
         !callee->getNameAsString().starts_with("atomic") && behaviourOf(*callee) >= Behaviour::ReadsThreadIndex;
}

Proposal swapAxes(const FixRequest &request, const KernelSyntax &syntax) {
  EditList edits(syntax.unit());
  for (const Stmt *statement : syntax.statements()) {
    // The name is hidden inside an expression such as `threadIdx.x`.
    if (const auto *name = dyn_cast<DeclRefExpr>(statement); name && name->getDecl()->getNameAsString() == "threadIdx")
      return Proposal::refused("`threadIdx` is used as a whole");
    if (mayTellThreadsApart(syntax, *statement))
      return Proposal::refused("the kernel's code may depend on which threads form a warp");
    const std::optional<unsigned> axis =
        isa<PseudoObjectExpr>(statement) ? axisIn(*cast<Expr>(statement)) : std::nullopt;
    if (axis && &syntax.functionOf(*statement) != &syntax.kernel())
      return Proposal::refused("a helper reads the thread's index");
    if (axis && *axis < 2)
      edits.replace(edits.spanOf(statement->getEndLoc()), *axis ? "x" : "y");
  }
  for (const User *user : request.unit.usersOf(syntax.kernel()))
    if (llvm::any_of(user->launches, [](const Launch &launch) { return launch.block && !isSquare(launch.block); }))
      return Proposal::refused("some launch has a block that is not square");
  // Two sizes that are equal in this build need not be in another.
  edits.require(
      "every launch has blockDim.x equal to blockDim.y, and no code counts on a warp's lanes running together");
  Proposal proposal;
  proposal.add(edits,
               {.fix = {"swap threadIdx.x and threadIdx.y, so that neighbouring lanes use neighbouring elements"},
                .leastSpeedup = 1.05});
  return proposal;
}

} // namespace

Proposal fixUncoalescedAccess(const FixRequest &request) {
  if (!isSquare(request.finding.seenIn.launch.block))
    return Proposal::refused("it depends on the author's intent");
  return proposeForEachCopy(request, *request.syntax.kernel().getBody(),
                            [&](const KernelSyntax &syntax, const Stmt &) { return swapAxes(request, syntax); });
}

} // namespace cudalint
