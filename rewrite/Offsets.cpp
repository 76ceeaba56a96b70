#include "rewrite/Offsets.h"

#include "rewrite/Ranges.h"

#include <clang/AST/ASTContext.h>

namespace cudalint {
namespace {

using namespace clang;

class AddressFlow {
public:
  explicit AddressFlow(const KernelSyntax &syntax) : syntax_(syntax) {}

  Offsets offsets;

  void followVariable(const VarDecl *variable, bool isAtStart) {
    if (!variable || !followed_.insert(variable).second)
      return;
    const bool isObject = variable->getType().getNonReferenceType()->isArrayType();
    for (const DeclRefExpr *use : syntax_.usesOf(*variable))
      isObject ? followObject(*use, isAtStart) : followAddress(*use, isAtStart && !syntax_.isModified(*variable));
  }

private:
  void followObject(const Expr &object, bool isAtStart) {
    const Stmt *user = syntax_.parentOf(object);
    const auto *conversion = dyn_cast_or_null<CastExpr>(user);
    const auto *unary = dyn_cast_or_null<UnaryOperator>(user);
    if ((conversion && conversion->getCastKind() == CK_ArrayToPointerDecay) ||
        (unary && unary->getOpcode() == UO_AddrOf))
      followAddress(*cast<Expr>(user), isAtStart);
    else if (isa_and_nonnull<ParenExpr>(user) || (conversion && conversion->isGLValue()))
      followObject(*cast<Expr>(user), isAtStart);
    else if (user && object.getType()->isArrayType())
      handOver(object, *user, isAtStart);
  }

  void followAddress(const Expr &address, bool isAtStart) {
    const Stmt *user = syntax_.parentOf(address);
    const auto *binary = dyn_cast_or_null<BinaryOperator>(user);
    const auto *unary = dyn_cast_or_null<UnaryOperator>(user);
    if (const auto *element = dyn_cast_or_null<ArraySubscriptExpr>(user)) {
      const Expr &base = *address.IgnoreParenImpCasts();
      if (!isa<ArraySubscriptExpr>(base) || !base.getType()->isArrayType())
        add(*element->getIdx(), address, isAtStart);
      followObject(*element, isAtStart && constantOf(syntax_, *element->getIdx()) == 0);
    } else if (unary && unary->getOpcode() == UO_Deref) {
      followObject(*unary, isAtStart);
    } else if (isa_and_nonnull<ParenExpr, CastExpr, ConditionalOperator, FullExpr>(user) ||
               (unary && unary->getOpcode() == UO_Plus)) {
      followAddress(*cast<Expr>(user), isAtStart);
    } else if (binary && llvm::is_contained({BO_Add, BO_Sub, BO_AddAssign, BO_SubAssign}, binary->getOpcode())) {
      add(*(binary->getLHS() == &address ? binary->getRHS() : binary->getLHS()), address, false);
      followAddress(*binary, false);
    } else if (binary && binary->getOpcode() == BO_Assign && binary->getRHS() == &address) {
      followVariable(variableIn(binary->getLHS()), false);
    } else if (user) {
      handOver(address, *user, isAtStart);
    }
  }

  void add(const Expr &offset, const Expr &address, bool isLinear) {
    const ArrayType *array = address.getType()->getAsArrayTypeUnsafe();
    const QualType target = array ? array->getElementType() : address.getType()->getPointeeType();
    const bool isBytes = target.isNull() || target->isIncompleteType();
    if (offset.getType()->isIntegerType() && (isBytes || !target->isArrayType()))
      offsets.all.push_back(
          {&offset,
           isBytes ? 1U : static_cast<uint64_t>(syntax_.unit().context().getTypeSizeInChars(target).getQuantity()),
           isLinear});
  }

  void handOver(const Expr &value, const Stmt &receiver, bool isAtStart) {
    if (const auto *group = dyn_cast<DeclStmt>(&receiver)) {
      for (const Decl *each : group->decls())
        if (const auto *variable = dyn_cast<VarDecl>(each); variable && variable->getInit() == &value)
          followVariable(variable, isAtStart);
    } else if (isa<ReturnStmt>(receiver)) {
      if (const FunctionDecl &function = syntax_.functionOf(receiver); followed_.insert(&function).second)
        for (const CallExpr *call : syntax_.callsOf(function))
          followAddress(*call, isAtStart);
    } else if (const auto *assembly = dyn_cast<GCCAsmStmt>(&receiver)) {
      if (assembly->getNumOutputs() == 1 && StringRef(assembly->getAsmString()).contains("cvta"))
        followVariable(variableIn(assembly->getOutputExpr(0)), false);
    } else if (const auto *call = dyn_cast<CallExpr>(&receiver); call && call->getDirectCallee()) {
      followCall(value, *call, isAtStart);
    }
  }

  void followCall(const Expr &value, const CallExpr &call, bool isAtStart) {
    const FunctionDecl &callee = *call.getDirectCallee();
    const std::string name = callee.getNameAsString();
    if (llvm::is_contained(syntax_.functions(), callee.getDefinition())) {
      offsets.calls.insert(&call);
      for (const ParmVarDecl *parameter : callee.getDefinition()->parameters())
        if (argumentOf(call, *parameter) == &value)
          followVariable(parameter, isAtStart && syntax_.callsOf(*callee.getDefinition()).size() == 1);
    } else if (name.starts_with("__cvta_")) {
      followAddress(call, isAtStart);
    } else if (name == "load_matrix_sync" || name == "store_matrix_sync") {
      add(*call.getArg(2), value.getType()->isVoidPointerType() ? *value.IgnoreImpCasts() : value, false);
    }
  }

  const KernelSyntax &syntax_;
  llvm::DenseSet<const Decl *> followed_;
};

} // namespace

Offsets offsetsInto(const KernelSyntax &syntax, const VarDecl &buffer) {
  AddressFlow flow(syntax);
  flow.followVariable(&buffer, true);
  return std::move(flow.offsets);
}

} // namespace cudalint
