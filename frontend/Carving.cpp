#include "frontend/Carving.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

namespace cudalint {
namespace {

using namespace clang;

bool isDynamicShared(const VarDecl &variable) {
  return variable.hasAttr<CUDASharedAttr>() && variable.hasExternalStorage();
}

const VarDecl *variableAt(const Stmt &statement) {
  const auto *reference = dyn_cast<DeclRefExpr>(&statement);
  return reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
}

/// Whether it steps to another place than its operand's: by an offset, to a field, or through an allocator.
bool movesOn(const Stmt &statement) {
  if (const auto *call = dyn_cast<CXXMemberCallExpr>(&statement))
    return call->isLValue() && call->getNumArgs() == 0 && call->getMethodDecl() && !call->getMethodDecl()->isConst();
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(&statement))
    return call->getOperator() == OO_Plus;
  if (const auto *member = dyn_cast<MemberExpr>(&statement))
    return isa<FieldDecl>(member->getMemberDecl()) && !member->getType()->isArithmeticType();
  const auto *operation = dyn_cast<BinaryOperator>(&statement);
  return (operation && operation->isAdditiveOp() && operation->getType()->isPointerType()) ||
         isa<ArraySubscriptExpr>(statement);
}

/// A variable that is the same in all threads, and moves on from the memory's start, names a part. One that is derived
/// from it in another way, such as a thread's row of it, stands for that part.
class Carver {
public:
  /// Takes the variables in their order.
  void declare(const VarDecl &variable, bool isInLoop) {
    std::set<const VarDecl *> parts;
    bool isDerived = false, moves = false, varies = isInLoop || !variable.getInit();
    forEachStatement(variable.getInit(), [&](const Stmt &statement) {
      moves |= movesOn(statement);
      if (const VarDecl *source = variableAt(statement)) {
        varies |= source->getName() == "threadIdx" || varying_.contains(source);
        isDerived |= isDynamicShared(*source) || parts_.contains(source);
        if (const VarDecl *part = partOf(*source))
          parts.insert(part);
      }
    });
    if (varies)
      varying_.insert(&variable);
    if (isDerived && !variable.getType()->isFloatingType())
      parts_[&variable] = !varies && (moves || parts.empty()) ? &variable
                          : parts.size() == 1                 ? *parts.begin()
                                                              : nullptr;
  }

  const VarDecl *partOf(const VarDecl &variable) const { return parts_.lookup(&variable); }

private:
  llvm::DenseMap<const VarDecl *, const VarDecl *> parts_;
  llvm::DenseSet<const VarDecl *> varying_;
};

} // namespace

std::map<SourcePlace, std::string> carvedNamesOf(const TranslationUnit &unit, const Closure &closure) {
  llvm::SmallSetVector<const FunctionDecl *, 2> functions;
  for (const VarDecl *variable : closure.variables)
    if (isDynamicShared(*variable)) {
      const auto *owner = dyn_cast<FunctionDecl>(variable->getLexicalDeclContext());
      functions.insert(owner ? owner : closure.functions[0]);
    }
  std::map<SourcePlace, std::string> names;
  for (const FunctionDecl *function : functions) {
    Carver carver;
    llvm::DenseSet<const Stmt *> inLoops;
    forEachStatement(function->getBody(), [&](const Stmt &statement) {
      if (isa<ForStmt, WhileStmt>(statement) && !inLoops.contains(&statement))
        forEachStatement(&statement, [&](const Stmt &inner) { inLoops.insert(&inner); });
      if (const auto *group = dyn_cast<DeclStmt>(&statement))
        for (const Decl *each : group->decls())
          if (const auto *variable = dyn_cast<VarDecl>(each); variable && !isDynamicShared(*variable))
            carver.declare(*variable, inLoops.contains(group));
      if (const VarDecl *variable = variableAt(statement); variable && carver.partOf(*variable))
        names[unit.placeOf(statement.getBeginLoc())] = carver.partOf(*variable)->getNameAsString();
    });
  }
  return names;
}

} // namespace cudalint
