#include "frontend/host/HostCalls.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/StringSwitch.h>

namespace cudalint {

using namespace clang;

LaunchApi launchApiOf(const FunctionDecl &function) {
  return llvm::StringSwitch<LaunchApi>(function.getIdentifier() ? function.getName() : "")
      .Cases({"cudaLaunchKernel", "cudaLaunchCooperativeKernel"}, LaunchApi::ArgumentArray)
      .Case("cudaLaunchKernelEx", LaunchApi::Config)
      .Case("cudaLaunchKernelExC", LaunchApi::ConfigAndArray)
      .Default(LaunchApi::None);
}

/// One that is only defined here, with its value, is taken to be the file's own.
static bool isOfferedToOtherFiles(const VarDecl &global) {
  return global.hasExternalFormalLinkage() && !global.getType().isConstQualified() &&
         (!global.getAnyInitializer() || global.getMostRecentDecl()->getPreviousDecl());
}

HostCalls::Function HostCalls::scan(const TranslationUnit &unit, const FunctionDecl &definition) {
  Function function;
  llvm::DenseSet<const Stmt *> reads, labels, callees;
  const auto call = [&](const FunctionDecl *callee) {
    callee = callee ? callee->getDefinition() : nullptr;
    if (callee && callee->getBody() && !isKernel(*callee) && !callee->isDependentContext() &&
        unit.isUserCode(callee->getLocation()))
      function.callees.insert(callee);
  };
  forEachStatement(definition.getBody(), [&](const Stmt &statement) {
    ++function.size;
    const auto *invocation = dyn_cast<CallExpr>(&statement);
    if (isa<CUDAKernelCallExpr>(statement) ||
        (invocation && invocation->getDirectCallee() && launchApiOf(*invocation->getDirectCallee()) != LaunchApi::None))
      function.launches.push_back(&statement);
    if (invocation)
      callees.insert(invocation->getCallee()->IgnoreParenImpCasts());

    if (const auto *cast = dyn_cast<ImplicitCastExpr>(&statement);
        cast && (cast->getCastKind() == CK_LValueToRValue || cast->getType().isConstQualified()))
      reads.insert(cast->getSubExpr()->IgnoreParens());
    if (const auto *member = dyn_cast<MemberExpr>(&statement)) {
      call(dyn_cast<FunctionDecl>(member->getMemberDecl()));
      if (reads.contains(member))
        reads.insert(member->getBase()->IgnoreParens());
      else if (isa<FieldDecl>(member->getMemberDecl()) && isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts()) &&
               isLambdaCallOperator(&definition))
        function.changedCaptures.insert(member->getMemberDecl());
    } else if (const auto *name = dyn_cast<DeclRefExpr>(&statement)) {
      const auto *named = dyn_cast<FunctionDecl>(name->getDecl());
      call(named);
      if (named && named->getDefinition() && !callees.contains(name))
        pointedTo_.insert(named->getDefinition());
      const auto *variable = dyn_cast<VarDecl>(name->getDecl());
      if (variable && name->refersToEnclosingVariableOrCapture() && variable->getDeclContext() != &definition &&
          !reads.contains(name) && !name->getType().isConstQualified())
        function.changedCaptures.insert(variable);
      if (variable && variable->hasGlobalStorage()) {
        if (!reads.contains(name))
          changed_.insert(variable->getCanonicalDecl());
        else if (isOfferedToOtherFiles(*variable))
          exported_.insert(variable);
      }
    } else if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement)) {
      call(construction->getConstructor());
    } else if (const auto *lambda = dyn_cast<LambdaExpr>(&statement)) {
      call(lambda->getCallOperator());
    } else if (isa<LabelStmt>(statement)) {
      labels.insert(&statement);
    } else if (const auto *jump = dyn_cast<GotoStmt>(&statement);
               jump && labels.contains(jump->getLabel()->getStmt())) {
      loopLabels_.insert(jump->getLabel()->getStmt());
    }
  });
  return function;
}

void HostCalls::noteOverridden(const CXXMethodDecl &overrider) {
  for (const CXXMethodDecl *method : overrider.overridden_methods())
    if (overridden_.insert(method->getCanonicalDecl()).second)
      noteOverridden(*method);
}

HostCalls::HostCalls(const TranslationUnit &unit, const UnitIndex &index) {
  llvm::SetVector<const FunctionDecl *> pending = index.hostFunctions;
  llvm::DenseMap<const FunctionDecl *, std::vector<const FunctionDecl *>> callers;
  llvm::SetVector<const FunctionDecl *> launchers;
  for (size_t next = 0; next < pending.size(); ++next) {
    const FunctionDecl *definition = pending[next];
    const Function &function = functions_[definition] = scan(unit, *definition);
    pending.insert_range(function.callees);
    if (const auto *method = dyn_cast<CXXMethodDecl>(definition))
      noteOverridden(*method->getCanonicalDecl());
    for (const FunctionDecl *callee : function.callees)
      callers[callee].push_back(definition);
    if (!function.launches.empty())
      launchers.insert(definition);
  }
  for (size_t next = 0; next < launchers.size(); ++next) {
    const FunctionDecl *launcher = launchers[next];
    functions_[launcher].leadsToLaunch = true;
    functions_[launcher].isCalled = callers.contains(launcher);
    launchers.insert_range(callers.lookup(launcher));
  }
}

const HostCalls::Function *HostCalls::find(const FunctionDecl *definition) const {
  const auto *const found = functions_.find(definition);
  return found == functions_.end() ? nullptr : &found->second;
}

} // namespace cudalint
