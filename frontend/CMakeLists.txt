cudalint_library(
  frontend USES core PRECOMPILE <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h>
  <clang/Basic/SourceManager.h> <clang/Frontend/CompilerInstance.h> <clang/Lex/Preprocessor.h>)

# The binary finds its headers in ../share/cudalint, in the build folder as when it is installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/cudalint)
file(CREATE_LINK ${CUDALINT_CLANG_HEADERS} ${PROJECT_BINARY_DIR}/share/cudalint/include SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/headers ${PROJECT_BINARY_DIR}/share/cudalint/headers SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python ${PROJECT_BINARY_DIR}/share/cudalint/python SYMBOLIC)

# cudalint_wrap(FILE MACRO SYMBOL) sends Clang's own calls of a function to FILE, which has its symbol in MACRO.
function(cudalint_wrap file macro symbol)
  set_property(SOURCE ${file} APPEND PROPERTY COMPILE_DEFINITIONS "${macro}=\"${symbol}\"")
  target_link_options(cudalint_frontend INTERFACE LINKER:--wrap=${symbol},--undefined=__wrap_${symbol})
endfunction()

cudalint_wrap(NvccDialect.cpp CUDALINT_CHECK_INITIALIZER _ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE)
cudalint_wrap(NvccDialect.cpp CUDALINT_ADD_TARGETS
              _ZN5clang8SemaCUDA23maybeAddHostDeviceAttrsEPNS_12FunctionDeclERKNS_12LookupResultE)
cudalint_wrap(
  NvccDialect.cpp CUDALINT_CREATE_BINARY
  _ZN5clang4Sema21CreateOverloadedBinOpENS_14SourceLocationENS_18BinaryOperatorKindERKNS_17UnresolvedSetImplEPNS_4ExprES7_bbPNS_12FunctionDeclE)
cudalint_wrap(
  NvccDialect.cpp CUDALINT_ACT_ON_ASSEMBLY
  _ZN5clang4Sema15ActOnGCCAsmStmtENS_14SourceLocationEbbjjPPNS_14IdentifierInfoEN4llvm15MutableArrayRefIPNS_4ExprEEES9_S8_S9_jS1_)
cudalint_wrap(
  ImplicitKeywords.cpp CUDALINT_GET_TYPE_NAME
  _ZN5clang4Sema11getTypeNameERKNS_14IdentifierInfoENS_14SourceLocationEPNS_5ScopeEPNS_12CXXScopeSpecEbbNS_9OpaquePtrINS_8QualTypeEEEbbbNS_23ImplicitTypenameContextEPPS1_)
cudalint_wrap(
  ImplicitKeywords.cpp CUDALINT_IS_TEMPLATE_NAME
  _ZN5clang4Sema14isTemplateNameEPNS_5ScopeERNS_12CXXScopeSpecEbRKNS_13UnqualifiedIdENS_9OpaquePtrINS_8QualTypeEEEbRNS8_INS_12TemplateNameEEERbb)
cudalint_wrap(ConstantCalls.cpp CUDALINT_ACT_ON_CALL
              _ZN5clang4Sema13ActOnCallExprEPNS_5ScopeEPNS_4ExprENS_14SourceLocationEN4llvm15MutableArrayRefIS4_EES5_S4_)
cudalint_wrap(SkippedWarnings.cpp CUDALINT_CHECK_EXPRESSION
              _ZN5clang4Sema18CheckCompletedExprEPNS_4ExprENS_14SourceLocationEb)
cudalint_wrap(SkippedWarnings.cpp CUDALINT_CHECK_ARRAY_ACCESS _ZN5clang4Sema16CheckArrayAccessEPKNS_4ExprE)
