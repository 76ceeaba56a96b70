// The fix for invalid-launch: the opt-in to more shared memory, just before the launch.
#include "checks/fixes/Proposal.h"
#include "rewrite/LaunchSite.h"
#include "rewrite/OtherBuilds.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

namespace cudalint {

using namespace clang;

Proposal fixInvalidLaunch(const FixRequest &request) {
  // The weight is the limit, and only that of shared memory can be raised.
  const uint64_t limit = request.finding.weight;
  const TranslationUnit &unit = request.syntax.unit();
  const LaunchSite site = launchSiteAt(unit, request.finding.place);
  if (!limit)
    return Proposal::refused("it depends on the author's intent");
  if (!site.bytes || !site.isStatement)
    return Proposal::refused("the launch is not a statement of its own in this file");
  const auto *name = dyn_cast<DeclRefExpr>(site.call->getCallee()->IgnoreParenImpCasts());
  const auto *kernel = name ? dyn_cast<FunctionDecl>(name->getDecl()) : nullptr;
  const TemplateArgumentList *arguments = kernel ? kernel->getTemplateSpecializationArgs() : nullptr;
  if (!name || name->hadMultipleCandidates() || (arguments && arguments->size() != name->getNumTemplateArgs()))
    return Proposal::refused("the launch's arguments choose the kernel, so its name alone does not");
  if (site.bytes->HasSideEffects(unit.context()))
    return Proposal::refused("its size would be computed twice");

  EditList edits(unit);
  const Span launch = edits.spanOf(site.call->getSourceRange());
  const std::string indent = EditList::indentOf(launch).str();
  std::string lines = indent + "cudaFuncSetAttribute(" + edits.textOf(*name) +
                      ", cudaFuncAttributeMaxDynamicSharedMemorySize, " + edits.textOf(*site.bytes) + ");";
  // A small size would lower the limit for the kernel's other launches.
  if (site.isInTemplate || !site.bytes->isEvaluatable(unit.context()) ||
      mayChange(request.syntax.words(), site.bytes->getSourceRange()))
    lines = indent + "if (" + edits.operandOf(*site.bytes) + " > " + std::to_string(limit) + ")\n" +
            EditList::indentStepOf(launch) + lines;
  edits.insertAbove(launch, lines);
  if (site.isInTemplate)
    edits.require("no other kernel that this line launches has been given a higher limit");
  Proposal proposal;
  proposal.add(edits, {{"opt in with cudaFuncSetAttribute before the launch"}});
  return proposal;
}

} // namespace cudalint
