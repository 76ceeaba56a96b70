// The fix for bank-conflict: a better order of the accesses, or else a better layout of the buffer.
#include "checks/fixes/LayoutFix.h"

namespace cudalint {

Proposal fixBankConflict(const FixRequest &request) {
  const clang::VarDecl *buffer = request.syntax.sharedVariableAt(request.finding.bufferPlace);
  Proposal proposal = buffer && buffer->getType()->isArrayType()
                          ? changeLayout(request, *buffer)
                          : Proposal::refused("the buffer is not an array that the kernel's own code declares");
  const std::vector<Candidate> reordered = addressSequentially(request).candidates;
  proposal.candidates.insert(proposal.candidates.begin(), reordered.begin(), reordered.end());
  std::ranges::stable_partition(proposal.candidates, [](const Candidate &each) { return each.fix.isSafe(); });
  return proposal;
}

} // namespace cudalint
