cudalint_library(rewrite USES frontend PRECOMPILE <clang/AST/ASTContext.h> <clang/AST/ExprCXX.h> <map> <set>)
