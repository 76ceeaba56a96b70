#include "checks/fixes/Proposal.h"

namespace cudalint {

std::vector<std::pair<const KernelFacts *, const SharedAccess *>> FixRequest::accesses() const {
  std::vector<std::pair<const KernelFacts *, const SharedAccess *>> found;
  for (const KernelFacts &run : runs)
    for (const SharedAccess &access : run.sharedAccesses)
      if (access.where.place == finding.place && run.bufferOf(access).declaration.place == finding.bufferPlace)
        found.emplace_back(&run, &access);
  return found;
}

void Proposal::add(const EditList &edits, Candidate candidate) {
  if (!edits.refusal().empty()) {
    refusal = refusal.empty() ? edits.refusal() : refusal;
    return;
  }
  candidate.fix.edits = edits.finish();
  candidates.push_back(std::move(candidate));
}

} // namespace cudalint
