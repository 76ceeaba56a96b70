cudalint_library(
  frontend USES analysis PRECOMPILE <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h>
  <clang/Basic/SourceManager.h> <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h>)

# The binary finds its headers in ../share/cudalint, in the build folder as when it is installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/cudalint)
file(CREATE_LINK ${CUDALINT_CLANG_HEADERS} ${PROJECT_BINARY_DIR}/share/cudalint/include SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/headers ${PROJECT_BINARY_DIR}/share/cudalint/headers SYMBOLIC)
