// Two forms that nvcc accepts and Clang rejects, where no header can help. The linker routes Clang's own calls of the
// two Sema functions through here (see `--wrap` in CMakeLists.txt).
#include <clang/AST/Attr.h>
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
