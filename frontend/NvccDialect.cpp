// Forms that nvcc accepts and Clang rejects, where no header can help. The linker routes Clang's own calls of some Sema
// functions through here (see `--wrap` in CMakeLists.txt).
#include "frontend/NvccDialect.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

namespace cudalint {

using namespace clang;

using CheckInitializer = void(SemaCUDA &, VarDecl *);
CheckInitializer clangCheckInitializer asm("__real_" CUDALINT_CHECK_INITIALIZER);
CheckInitializer checkInitializer asm("__wrap_" CUDALINT_CHECK_INITIALIZER);

/// nvcc skips the constructor of a `__shared__` object, such as a `cuda::barrier`.
void checkInitializer(SemaCUDA &sema, VarDecl *variable) {
  if (!variable->hasAttr<CUDASharedAttr>())
    clangCheckInitializer(sema, variable);
}

using AddTargets = void(SemaCUDA &, FunctionDecl *, const LookupResult &);
AddTargets clangAddTargets asm("__real_" CUDALINT_ADD_TARGETS);
AddTargets addTargets asm("__wrap_" CUDALINT_ADD_TARGETS);

/// If a function's definition and its declaration disagree on `__host__` and `__device__`, nvcc gives it both. Clang
/// would see two functions.
void addTargets(SemaCUDA &cuda, FunctionDecl *function, const LookupResult &earlier) {
  clangAddTargets(cuda, function, earlier);
  Sema &sema = cuda.SemaRef;
  const auto *scope = earlier.empty() ? nullptr : dynamic_cast<const DialectScope *>(&sema.getASTConsumer());
  const auto isPlain = [&](const FunctionDecl &each) {
    return scope && !each.hasAttr<CUDAGlobalAttr>() && scope->isUsers(each);
  };
  if (!isPlain(*function))
    return;
  for (NamedDecl *named : earlier) {
    FunctionDecl *declared = named->getAsFunction();
    if (!declared || !isPlain(*declared) || declared->isDefined() || declared->isImplicit() ||
        cuda.IdentifyTarget(declared) == cuda.IdentifyTarget(function) ||
        sema.IsOverload(function, declared, /*UseMemberUsingDeclRules=*/false, /*ConsiderCudaAttrs=*/false))
      continue;
    for (FunctionDecl *each : {declared, function}) {
      each->dropAttrs<CUDAHostAttr, CUDADeviceAttr>();
      each->addAttr(CUDAHostAttr::Create(sema.Context, each->getLocation()));
      each->addAttr(CUDADeviceAttr::Create(sema.Context, each->getLocation()));
    }
  }
}

using CreateBinary = ExprResult(Sema &, SourceLocation, BinaryOperatorKind, const UnresolvedSetImpl &, Expr *, Expr *,
                                bool, bool, FunctionDecl *);
CreateBinary clangCreateBinary asm("__real_" CUDALINT_CREATE_BINARY);
CreateBinary createBinary asm("__wrap_" CUDALINT_CREATE_BINARY);

/// In `pair = {low, high}`, Clang cannot choose between the toolkit's assignments from a pair and from its raw bits.
ExprResult createBinary(Sema &sema, SourceLocation place, BinaryOperatorKind operation,
                        const UnresolvedSetImpl &functions, Expr *left, Expr *right, bool usesArguments,
                        bool mayRewrite, FunctionDecl *defaulted) {
  const auto *list = operation == BO_Assign ? dyn_cast<InitListExpr>(right) : nullptr;
  if (const RecordDecl *record = list && !list->hasDesignatedInit() ? left->getType()->getAsRecordDecl() : nullptr;
      record && llvm::is_contained({"__half2", "__nv_bfloat162"}, record->getName())) {
    const ExprResult pair = sema.BuildCXXTypeConstructExpr(
        sema.Context.getTrivialTypeSourceInfo(left->getType().getUnqualifiedType(), list->getLBraceLoc()),
        list->getLBraceLoc(), right, list->getRBraceLoc(), /*ListInitialization=*/true);
    if (pair.isInvalid())
      return pair;
    right = pair.get();
  }
  return clangCreateBinary(sema, place, operation, functions, left, right, usesArguments, mayRewrite, defaulted);
}

using ActOnAssembly = StmtResult(Sema &, SourceLocation, bool, bool, unsigned, unsigned, IdentifierInfo **,
                                 MultiExprArg, MultiExprArg, Expr *, MultiExprArg, unsigned, SourceLocation);
ActOnAssembly clangActOnAssembly asm("__real_" CUDALINT_ACT_ON_ASSEMBLY);
ActOnAssembly actOnAssembly asm("__wrap_" CUDALINT_ACT_ON_ASSEMBLY);

/// nvcc lets a register's name start with a single `%`, as in `%laneid`. It checks the numbers of operands only in
/// code that is used, so one that is too large is passed over in the same way.
StmtResult actOnAssembly(Sema &sema, SourceLocation start, bool isSimple, bool isVolatile, unsigned outputs,
                         unsigned inputs, IdentifierInfo **names, MultiExprArg constraints, MultiExprArg operands,
                         Expr *code, MultiExprArg clobbers, unsigned labels, SourceLocation end) {
  if (const auto *literal = dyn_cast<StringLiteral>(code); literal && !isSimple) {
    std::string text = literal->getBytes().str();
    for (size_t at = text.find('%'); at != std::string::npos && at + 2 < text.size(); at = text.find('%', at + 2)) {
      unsigned operand = 0;
      StringRef rest = StringRef(text).substr(at + 1);
      if ((isLetter(rest[0]) && isLetter(rest[1])) ||
          (!rest.consumeInteger(10, operand) && operand >= outputs + inputs + labels))
        text.insert(at, "%");
    }
    if (text.size() != literal->getByteLength())
      code = StringLiteral::Create(sema.Context, text, StringLiteralKind::Ordinary, false,
                                   sema.Context.getStringLiteralArrayType(sema.Context.CharTy, text.size()),
                                   literal->getBeginLoc());
  }
  return clangActOnAssembly(sema, start, isSimple, isVolatile, outputs, inputs, names, constraints, operands, code,
                            clobbers, labels, end);
}

} // namespace cudalint
