cudalint_library(checks USES rewrite PRECOMPILE <clang/AST/ASTContext.h> <clang/AST/ExprCXX.h>
                 <llvm/Support/FormatVariadic.h> <map> <set>)

# `cudalint explain` prints the pages of the manual, which are compiled in.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(entries "")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  file(READ ${page} text)
  string(APPEND entries "{\"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT CheckPages.inc CONTENT "@entries@" @ONLY)
target_include_directories(cudalint_checks SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
