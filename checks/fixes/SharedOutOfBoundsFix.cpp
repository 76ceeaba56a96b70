// The fix for shared-out-of-bounds: the `sizeof` that a launch lacks, where it counts elements for bytes.
#include "checks/fixes/Proposal.h"
#include "checks/fixes/SharedSpace.h"
#include "rewrite/LaunchSite.h"
#include "rewrite/OtherBuilds.h"

#include <clang/AST/ExprCXX.h>

namespace cudalint {
namespace {

using namespace clang;

/// Whether the size would be about right as a count of elements. If not, more memory would only hide a wrong index.
bool countsElements(const FixRequest &request) {
  return llvm::any_of(request.accesses(), [](const auto &each) {
    const SharedBuffer &buffer = each.first->bufferOf(*each.second);
    const uint64_t meant = buffer.bytes * buffer.declaration.elementBytes;
    return each.second->outOfBounds && buffer.usedBytes <= meant && buffer.usedBytes > meant / 2;
  });
}

/// As the launch can write it. Empty if the kernel's own scope is needed for that.
std::string elementTypeOf(const VarDecl &buffer, bool isLaunchInTemplate) {
  const ASTContext &context = buffer.getASTContext();
  const QualType element = context.getBaseElementType(buffer.getType()).getUnqualifiedType();
  const TagDecl *tag = element->getAsTagDecl();
  if (const auto *parameter = element->getAs<SubstTemplateTypeParmType>(); parameter && isLaunchInTemplate)
    return parameter->getReplacedParameter()->getNameAsString();
  return tag && !tag->getDeclContext()->isFileContext()
             ? ""
             : element.getCanonicalType().getAsString(context.getPrintingPolicy());
}

} // namespace

Proposal fixSharedOutOfBounds(const FixRequest &request) {
  const KernelSyntax &syntax = request.syntax;
  const Launch &launch = request.finding.seenIn.launch;
  const VarDecl *buffer = syntax.sharedVariableAt(request.finding.bufferPlace);
  if (!buffer || !buffer->hasExternalStorage() || !countsElements(request))
    return Proposal::refused("it depends on the author's intent");
  const LaunchSite site = launchSiteAt(syntax.unit(), launch.place);
  const std::string type = elementTypeOf(*buffer, site.isInTemplate);
  if (!site.bytes || type.empty())
    return Proposal::refused("the launch cannot be rewritten from this file");

  EditList edits(syntax.unit());
  edits.replace(edits.spanOf(site.bytes->getSourceRange()), edits.operandOf(*site.bytes) + " * sizeof(" + type + ")");
  const ASTContext &context = buffer->getASTContext();
  uint64_t total = launch.dynamicSharedBytes.value_or(0) *
                   context.getTypeSizeInChars(context.getBaseElementType(buffer->getType())).getQuantity();
  for (const VarDecl *variable : syntax.sharedVariables())
    total += bytesOf(*variable);
  if (site.isInTemplate || !site.bytes->isEvaluatable(context) || syntax.callsOtherFiles() ||
      mayChange(syntax.words(), site.bytes->getSourceRange()) || total > kUsualSharedBytes)
    edits.require("the launch then stays within the shared memory that a block may have");
  Proposal proposal;
  proposal.add(edits, {{"multiply the launch's size by sizeof(" + type + "), at " +
                        lineName(launch.place, request.finding.place.file)}});
  return proposal;
}

} // namespace cudalint
