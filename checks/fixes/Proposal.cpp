#include "checks/fixes/Proposal.h"

#include "core/Assert.h"

namespace cudalint {

std::vector<std::pair<const KernelFacts *, const SharedAccess *>> FixRequest::accesses() const {
  std::vector<std::pair<const KernelFacts *, const SharedAccess *>> found;
  for (const KernelFacts &run : runs)
    for (const SharedAccess &access : run.sharedAccesses)
      if (access.where.place == finding.place && access.where.frames[0] == finding.frames[0] &&
          run.bufferOf(access).declaration.place == finding.bufferPlace)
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

Proposal proposeFix(const FixRequest &request) {
#define CUDALINT_CHECK(Id, ...)                                                                                        \
  if constexpr (infoOf(CheckId::Id).hasFix)                                                                            \
    if (request.finding.check == CheckId::Id)                                                                          \
      return fix##Id(request);
#include "core/Checks.def"
  failAssertion("the check has a fix", __FILE__, __LINE__);
}

} // namespace cudalint
