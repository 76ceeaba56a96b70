# With CUDALINT_SANITIZE, builds the linter and its tests with AddressSanitizer and UndefinedBehaviorSanitizer. The
# observer is left out, since it is loaded into other programs.

option(CUDALINT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(NOT CUDALINT_SANITIZE)
  return()
endif()

# LLVM's libraries are not instrumented, and have no type information for the check of virtual calls.
set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
target_compile_options(cudalint_llvm INTERFACE ${sanitizers} -fno-omit-frame-pointer)
target_compile_definitions(cudalint_llvm INTERFACE CUDALINT_SANITIZE _GLIBCXX_ASSERTIONS)
target_link_options(cudalint_llvm INTERFACE ${sanitizers} LINKER:--undefined=cudalintSanitizerOptions)
