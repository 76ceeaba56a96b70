// The fix for single-use-shared: keeps the value in a register or reads its source directly, and removes the buffer.
#include "checks/fixes/RemovedBuffer.h"
#include "rewrite/BufferView.h"

namespace cudalint {

Proposal fixSingleUseShared(const FixRequest &request) {
  using namespace clang;
  const VarDecl *storage = request.syntax.sharedVariableAt(request.finding.bufferPlace);
  const VarDecl *variable = storage ? &viewOf(request.syntax, *storage) : nullptr;
  const DeclStmt *declaration = variable ? request.syntax.declarationOf(*variable) : nullptr;
  if (!declaration || !declaration->isSingleDecl() || request.unit.unseenUseOf(*variable).isValid() ||
      (storage->getDeclContext() == variable->getDeclContext() && request.unit.unseenUseOf(*storage).isValid()))
    return Proposal::refused("'" + request.finding.buffer +
                             "' is declared with others, or is also used outside this build of the kernel");
  const auto remove = [&](bool byPass, const KernelSyntax &syntax, const Stmt &copy) {
    const auto *const own = llvm::find_if(syntax.sharedVariables(), [&](const VarDecl *each) {
      return &viewOf(syntax, *each) == cast<DeclStmt>(copy).getSingleDecl();
    });
    if (own == syntax.sharedVariables().end())
      return Proposal::refused("'" + request.finding.buffer + "' is used in other ways there");
    const RemovedBuffer buffer(request, syntax, **own);
    if (!buffer.refusal.empty())
      return Proposal::refused(buffer.refusal);
    Proposal proposal = keepInRegister(buffer, byPass);
    return proposal.candidates.empty() && !byPass ? readSourceDirectly(buffer) : proposal;
  };
  Proposal proposal = proposeForEachCopy(request, *declaration, std::bind_front(remove, false));
  // A direct read is simpler, but may have to wait for the stores before it.
  llvm::append_range(proposal.candidates,
                     proposeForEachCopy(request, *declaration, std::bind_front(remove, true)).candidates);
  return proposal;
}

} // namespace cudalint
