#include "checks/fixes/Proposal.h"

#include "core/Assert.h"
#include "rewrite/Neighbours.h"
#include "rewrite/OtherBuilds.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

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
  addCondition(candidate.fix.condition, edits.condition());
  candidates.push_back(std::move(candidate));
}

std::string lineOf(const KernelSyntax &syntax, clang::SourceLocation location) {
  return lineName(syntax.unit().placeOf(location), syntax.unit().placeOf(syntax.kernel().getLocation()).file);
}

void addSharedNames(const KernelSyntax &syntax, const clang::FunctionDecl &function, Fix &fix) {
  const clang::SourceManager &sources = syntax.unit().context().getSourceManager();
  const auto add = [&](const std::string &name) {
    return !llvm::is_contained(fix.sharedNames, name) && (fix.sharedNames.push_back(name), true);
  };
  // The name of an operator or a lambda is written nowhere, and the empty one is found in every file.
  if (isKernel(function) || !add(function.getIdentifier() ? function.getName().str() : ""))
    return;
  for (const clang::CallExpr *call : syntax.callsOf(function)) {
    if (const clang::SourceLocation at = call->getBeginLoc(); at.isMacroID())
      add(clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(sources.getExpansionLoc(at)), sources, {})
              .str());
    addSharedNames(syntax, syntax.functionOf(*call), fix);
  }
}

void requireNoWait(const KernelSyntax &syntax, EditList &edits) {
  if (const clang::Stmt *loop = findWait(syntax))
    edits.require("the loop at " + lineOf(syntax, loop->getBeginLoc()) + " does not wait for another thread");
}

Proposal proposeForEachCopy(const FixRequest &request, const clang::Stmt &statement,
                            llvm::function_ref<Proposal(const KernelSyntax &, const clang::Stmt &)> propose) {
  Proposal proposal = propose(request.syntax, statement);
  if (proposal.candidates.empty())
    return proposal;
  Fix &fix = proposal.candidates[0].fix;
  const clang::FunctionDecl &function = request.syntax.functionOf(statement);
  clang::SourceLocation unseen = request.unit.unseenCallOf(function);
  for (const User *user : request.unit.usersOf(function)) {
    addSharedNames(*user->syntax, function, fix);
    unseen = unseen.isValid() ? unseen : otherCodeIn(*user->syntax);
    if (!user->kernel->problem.empty())
      addCondition(fix.condition, "it also suits the instantiations that were not analysed");
    for (const clang::Stmt *copy : user->syntax->statements()) {
      if (copy == &statement || copy->getStmtClass() != statement.getStmtClass() ||
          copy->getSourceRange() != statement.getSourceRange())
        continue;
      const Proposal other = propose(*user->syntax, *copy);
      if (other.candidates.empty())
        return Proposal::refused("in '" + user->instantiation->source.name + "', " + other.refusal);
      if (other.candidates[0].fix.edits != fix.edits)
        return Proposal::refused("its kernels or instantiations need different rewrites");
      addCondition(fix.condition, other.candidates[0].fix.condition);
    }
  }
  if (unseen.isValid())
    addCondition(fix.condition, "it also suits the code that other builds or kernels may have, as at " +
                                    lineOf(request.syntax, unseen));
  return proposal;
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
