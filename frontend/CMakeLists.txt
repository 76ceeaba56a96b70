cudalint_library(
  frontend USES core PRECOMPILE <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h>
  <clang/Basic/SourceManager.h> <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h>)

# The binary finds its headers in ../share/cudalint, in the build folder as when it is installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/cudalint)
file(CREATE_LINK ${CUDALINT_CLANG_HEADERS} ${PROJECT_BINARY_DIR}/share/cudalint/include SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/headers ${PROJECT_BINARY_DIR}/share/cudalint/headers SYMBOLIC)

# NvccDialect.cpp stands between Clang and two of its own functions.
set(check_initializer _ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE)
set(act_on_assembly
    _ZN5clang4Sema15ActOnGCCAsmStmtENS_14SourceLocationEbbjjPPNS_14IdentifierInfoEN4llvm15MutableArrayRefIPNS_4ExprEEES9_S8_S9_jS1_)
set_source_files_properties(
  NvccDialect.cpp PROPERTIES COMPILE_DEFINITIONS
  "CUDALINT_CHECK_INITIALIZER=\"${check_initializer}\";CUDALINT_ACT_ON_ASSEMBLY=\"${act_on_assembly}\"")
target_link_options(cudalint_frontend INTERFACE LINKER:--wrap=${check_initializer},--wrap=${act_on_assembly}
                    LINKER:--undefined=__wrap_${check_initializer})

# SkippedWarnings.cpp takes the place of two more.
set(check_expression _ZN5clang4Sema18CheckCompletedExprEPNS_4ExprENS_14SourceLocationEb)
set(check_array_access _ZN5clang4Sema16CheckArrayAccessEPKNS_4ExprE)
set_source_files_properties(
  SkippedWarnings.cpp PROPERTIES COMPILE_DEFINITIONS
  "CUDALINT_CHECK_EXPRESSION=\"${check_expression}\";CUDALINT_CHECK_ARRAY_ACCESS=\"${check_array_access}\"")
target_link_options(cudalint_frontend INTERFACE LINKER:--wrap=${check_expression},--wrap=${check_array_access}
                    LINKER:--undefined=__wrap_${check_expression})
