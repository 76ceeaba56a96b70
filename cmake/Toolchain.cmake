# Finds LLVM and Clang 22, and defines cudalint_library(), which every folder builds with.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
set(CUDALINT_CLANG_HEADERS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)

find_program(CUDALINT_CCACHE ccache)
if(CUDALINT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${CUDALINT_CCACHE})
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld CUDALINT_HAS_LLD)

# Clang's exported targets pull in the shared libLLVM, so the archives are named here. One group resolves their cycles.
set(clang_archives
    CodeGen Frontend Driver Options Parse Serialization Sema Analysis AnalysisLifetimeSafety APINotes Edit Support
    ASTMatchers AST Format ToolingInclusions ToolingCore Tooling Rewrite Lex Basic)
list(TRANSFORM clang_archives PREPEND ${LLVM_LIBRARY_DIR}/libclang)
list(TRANSFORM clang_archives APPEND .a)
execute_process(
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-config --link-static --libfiles core analysis scalaropts transformutils option
          coverage frontendopenmp frontenddriver frontendhlsl windowsdriver bitwriter irreader linker supportlsp
  OUTPUT_VARIABLE llvm_archives OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_archives UNIX_COMMAND "${llvm_archives}")
find_library(CUDALINT_ZLIB NAMES libz.a z HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
find_library(CUDALINT_ZSTD NAMES libzstd.a zstd HINTS ${LLVM_LIBRARY_DIR} REQUIRED)

add_library(cudalint_llvm INTERFACE)
target_include_directories(cudalint_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(cudalint_llvm INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(
  cudalint_llvm INTERFACE -Wall -Wextra -Werror=switch -Wno-missing-field-initializers -Wno-deprecated-declarations
                          -ffunction-sections "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
# The simulator counts the bits of sets of threads, which needs an instruction that the first x86-64 processors lacked.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  target_compile_options(cudalint_llvm INTERFACE -march=x86-64-v2)
endif()
target_link_libraries(cudalint_llvm INTERFACE "$<LINK_GROUP:RESCAN,${clang_archives};${llvm_archives}>" ${CUDALINT_ZLIB}
                                              ${CUDALINT_ZSTD} ${CMAKE_DL_LIBS} pthread)
target_link_options(cudalint_llvm INTERFACE -static-libstdc++ -static-libgcc -Wl,--gc-sections
                    $<$<BOOL:${CUDALINT_HAS_LLD}>:-fuse-ld=lld>)

# cudalint_library(NAME [USES other...] [PRECOMPILE header...]) builds every source below the current folder.
function(cudalint_library name)
  cmake_parse_arguments(ARG "" "" "USES;PRECOMPILE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(cudalint_${name} STATIC ${sources})
  list(TRANSFORM ARG_USES PREPEND cudalint_)
  target_link_libraries(cudalint_${name} PUBLIC ${ARG_USES} cudalint_llvm)
  if(ARG_PRECOMPILE)
    target_precompile_headers(cudalint_${name} PRIVATE ${ARG_PRECOMPILE})
  endif()
endfunction()
