#include "rewrite/Uniformity.h"

#include "rewrite/CountedLoop.h"
#include "rewrite/LibraryCalls.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/StmtCXX.h>

namespace cudalint {
namespace {

using namespace clang;

/// Follows a value back to all that it depends on, by data and by control.
class Tracer {
public:
  explicit Tracer(const KernelSyntax &syntax) : syntax_(syntax) {}

  Variation found;

  /// In the body of `callee`, its own variables need no following, since all of it and the call's arguments are read.
  void addValues(const Stmt *statement, const FunctionDecl *callee = nullptr) {
    if (!statement || isa<UnaryExprOrTypeTraitExpr>(statement) || !visited_.insert({statement, callee}).second)
      return;
    const auto *expression = dyn_cast<Expr>(statement);
    const auto *member = dyn_cast<MemberExpr>(statement);
    const auto *method = member ? dyn_cast<CXXMethodDecl>(member->getMemberDecl()) : nullptr;
    if (const std::optional<unsigned> axis = expression ? axisIn(*expression) : std::nullopt)
      return void(found.byThread |= 1U << *axis);
    if (method && method->isStatic())
      return;
    addOwnPart(*statement, callee);
    if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(statement))
      addValues(argument->getExpr(), callee);
    else if (const auto *initialiser = dyn_cast<CXXDefaultInitExpr>(statement))
      addValues(initialiser->getExpr(), callee);
    else if (const auto *value = dyn_cast<OpaqueValueExpr>(statement))
      addValues(value->getSourceExpr(), callee);
    for (const Stmt *child : statement->children())
      addValues(child, callee);
  }

  /// The conditions around the statement, from `scope` inwards. With no scope, all in its function.
  void addGuards(const Stmt &statement, const Stmt *scope = nullptr) {
    for (const Stmt *inner = &statement; inner != scope && syntax_.parentOf(*inner); inner = syntax_.parentOf(*inner))
      if (const Stmt &outer = *syntax_.parentOf(*inner); const Expr *condition = conditionOf(outer, *inner)) {
        addValues(condition);
        if (isLoop(outer) || isa<SwitchStmt>(outer))
          addJumpsIn(outer);
      } else if (isLoop(outer)) {
        addJumpsIn(outer);
      }
    if (!std::exchange(hasLookedForGoto_, true) && llvm::any_of(syntax_.statements(), llvm::IsaPred<LabelStmt>))
      found.byThread = Variation::kAnything;
  }

private:
  /// The expression by which `outer` decides whether `inner` runs.
  static const Expr *conditionOf(const Stmt &outer, const Stmt &inner) {
    const auto *logic = dyn_cast<BinaryOperator>(&outer);
    const Expr *condition = nullptr;
    if (const auto *branch = dyn_cast<IfStmt>(&outer))
      condition = branch->getCond();
    else if (const auto *choice = dyn_cast<AbstractConditionalOperator>(&outer))
      condition = choice->getCond();
    else if (const auto *selection = dyn_cast<SwitchStmt>(&outer))
      condition = selection->getCond();
    else if (logic && logic->isLogicalOp())
      condition = logic->getLHS();
    else if (const auto *counting = dyn_cast<ForStmt>(&outer))
      return counting->getCond();
    else if (const auto *waiting = dyn_cast<WhileStmt>(&outer))
      return waiting->getCond();
    else if (const auto *repeating = dyn_cast<DoStmt>(&outer))
      return repeating->getCond();
    else if (const auto *walking = dyn_cast<CXXForRangeStmt>(&outer))
      return walking->getCond();
    return condition == &inner ? nullptr : condition;
  }

  void addJumpsIn(const Stmt &construct) {
    if (!constructs_.insert(&construct).second)
      return;
    forEachStatement(&construct, [&](const Stmt &jump) {
      const Stmt *target = isa<BreakStmt, ContinueStmt>(jump) ? &jump : nullptr;
      while (target && !isLoop(*target) && !(isa<BreakStmt>(jump) && isa<SwitchStmt>(target)))
        target = syntax_.parentOf(*target);
      if (target && syntax_.contains(*target, construct))
        addGuards(jump, &construct);
    });
  }

  void add(Behaviour behaviour) {
    found.byThread |= behaviour == Behaviour::Opaque             ? Variation::kAnything
                      : behaviour == Behaviour::ReadsThreadIndex ? Variation::kAllAxes
                                                                 : 0;
    found.byLaunch |= behaviour == Behaviour::ReadsBlockIndex || behaviour == Behaviour::Opaque;
  }

  void addOwnPart(const Stmt &statement, const FunctionDecl *callee) {
    const auto *load = dyn_cast<ImplicitCastExpr>(&statement);
    if (const auto *name = dyn_cast<DeclRefExpr>(&statement))
      addName(*name, callee);
    else if (const auto *call = dyn_cast<CallExpr>(&statement); call && !isBarrier(*call))
      addCall(*call);
    else if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement))
      add(behaviourOf(*construction->getConstructor()));
    else if (const auto *assembly = dyn_cast<AsmStmt>(&statement))
      add(behaviourOf(*assembly));
    else if (isa<AtomicExpr, CXXNewExpr, VAArgExpr>(statement) || (isa<CXXThisExpr>(statement) && !callee) ||
             (load && load->getCastKind() == CK_LValueToRValue && load->getSubExpr()->getType().isVolatileQualified()))
      add(Behaviour::Opaque);
  }

  void addCall(const CallExpr &call) {
    const FunctionDecl *callee = call.getDirectCallee();
    if (!callee || (isa<CXXMethodDecl>(callee) && cast<CXXMethodDecl>(callee)->isVirtual()))
      add(Behaviour::Opaque);
    else if (llvm::is_contained(syntax_.functions(), callee->getDefinition()))
      addValues(callee->getBody(), callee->getDefinition());
    else
      add(behaviourOf(*callee));
  }

  void addName(const DeclRefExpr &name, const FunctionDecl *callee) {
    const auto *variable = dyn_cast<VarDecl>(name.getDecl());
    if (isa<BindingDecl>(name.getDecl()))
      return add(Behaviour::Opaque);
    if (!variable || (variable->hasLocalStorage() && variable->getDeclContext() == callee))
      return;
    if (!variable->hasLocalStorage()) {
      const bool isBuiltIn = !syntax_.unit().isUserCode(variable->getLocation());
      found.byThread |= isBuiltIn && variable->getName() == "threadIdx" ? Variation::kAllAxes : 0;
      found.byLaunch |= !(isBuiltIn && variable->getName() == "blockDim") &&
                        !variable->isUsableInConstantExpressions(syntax_.unit().context());
    } else if (const std::optional<CountedLoop> loop = loopCounting(syntax_, name)) {
      addValues(loop->start);
      addValues(loop->step);
      // The bound does not tell apart the threads that are still in the loop, but it does set the counter's values.
      Tracer bound(syntax_);
      bound.variables_ = variables_;
      bound.addValues(&loop->bound());
      found.byLaunch |= bound.found.byLaunch;
    } else if (variables_.insert(variable).second) {
      addSources(*variable);
    }
  }

  void addSources(const VarDecl &variable) {
    const auto *function = dyn_cast<FunctionDecl>(variable.getDeclContext());
    const auto *parameter = dyn_cast<ParmVarDecl>(&variable);
    if (syntax_.isExposed(variable) || (parameter && syntax_.hasOtherCallers(*function)))
      return add(Behaviour::Opaque);
    found.byLaunch |= parameter && function == &syntax_.kernel();
    if (!parameter)
      addValues(variable.getInit());
    for (const CallExpr *call : parameter ? syntax_.callsOf(*function) : std::vector<const CallExpr *>())
      addValues(argumentOf(*call, *parameter));
    const DeclStmt *declaration = syntax_.declarationOf(variable);
    for (const Expr *change : syntax_.changesOf(variable)) {
      if (&syntax_.functionOf(*change) != function)
        add(Behaviour::Opaque);
      addValues(change);
      addGuards(*change, declaration ? syntax_.parentOf(*declaration) : nullptr);
    }
  }

  const KernelSyntax &syntax_;
  llvm::DenseSet<std::pair<const Stmt *, const FunctionDecl *>> visited_;
  llvm::DenseSet<const VarDecl *> variables_;
  llvm::DenseSet<const Stmt *> constructs_;
  bool hasLookedForGoto_ = false;
};

bool endsThread(const Stmt *statement) {
  const auto *assembly = dyn_cast<GCCAsmStmt>(statement);
  const auto *call = dyn_cast<CallExpr>(statement);
  return (assembly && StringRef(assembly->getAsmString()).contains("exit")) ||
         (call && call->getDirectCallee() && call->getDirectCallee()->getNameAsString() == "__nvvm_exit");
}

bool isReachedTogether(const KernelSyntax &syntax, const Stmt &statement, std::set<const FunctionDecl *> callees) {
  const FunctionDecl &function = syntax.functionOf(statement);
  const Stmt *outermostLoop = &statement;
  for (const Stmt *around = &statement; around; around = syntax.parentOf(*around))
    outermostLoop = isLoop(*around) ? around : outermostLoop;
  Tracer tracer(syntax);
  tracer.addGuards(statement);
  bool isEarlier = true;
  for (const Stmt *other : syntax.statements()) {
    isEarlier &= other != outermostLoop;
    if (isa<ReturnStmt>(other) && &syntax.functionOf(*other) == &function &&
        (isEarlier || syntax.contains(*outermostLoop, *other)))
      tracer.addGuards(*other);
  }
  return tracer.found.isUniform() && !syntax.hasOtherCallers(function) && callees.insert(&function).second &&
         llvm::all_of(syntax.callsOf(function),
                      [&](const CallExpr *call) { return isReachedTogether(syntax, *call, callees); });
}

} // namespace

Variation variationOf(const KernelSyntax &syntax, const Stmt *statement) {
  Tracer tracer(syntax);
  tracer.addValues(statement);
  return tracer.found;
}

Variation variationOfGuards(const KernelSyntax &syntax, const Stmt &statement) {
  Tracer tracer(syntax);
  tracer.addGuards(statement);
  return tracer.found;
}

bool isReachedTogether(const KernelSyntax &syntax, const Stmt &statement) {
  return llvm::none_of(syntax.statements(), endsThread) && isReachedTogether(syntax, statement, {});
}

} // namespace cudalint
