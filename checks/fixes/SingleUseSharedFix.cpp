// The fix for single-use-shared: keeps the value in a register or reads its source directly, and removes the buffer.
#include "checks/fixes/RemovedBuffer.h"

namespace cudalint {

Proposal fixSingleUseShared(const FixRequest &request) {
  using namespace clang;
  const VarDecl *variable = request.syntax.sharedVariableAt(request.finding.bufferPlace);
  const DeclStmt *declaration = variable ? request.syntax.declarationOf(*variable) : nullptr;
  if (!declaration || !declaration->isSingleDecl() || request.unit.unseenUseOf(*variable).isValid())
    return Proposal::refused("'" + request.finding.buffer +
                             "' is declared with others, or is also used outside this build of the kernel");
  return proposeForEachCopy(request, *declaration, [&](const KernelSyntax &syntax, const Stmt &copy) {
    const RemovedBuffer buffer(request, syntax, *cast<VarDecl>(cast<DeclStmt>(copy).getSingleDecl()));
    if (!buffer.refusal.empty())
      return Proposal::refused(buffer.refusal);
    Proposal proposal = keepInRegister(buffer);
    return proposal.candidates.empty() ? readSourceDirectly(buffer) : proposal;
  });
}

} // namespace cudalint
