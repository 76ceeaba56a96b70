# For builds that pip starts: finds an LLVM 22 that is already there, and prefers its compiler. It installs nothing.

find_program(CUDALINT_LLVM_CONFIG NAMES llvm-config-22 llvm-config NAMES_PER_DIR
             HINTS $ENV{LLVM_ROOT} /usr/lib/llvm-22 PATH_SUFFIXES bin)
if(CUDALINT_LLVM_CONFIG)
  execute_process(COMMAND ${CUDALINT_LLVM_CONFIG} --prefix OUTPUT_VARIABLE llvm OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND CMAKE_PREFIX_PATH ${llvm})
  # The build backend fills CXX with the compiler of Python, so a choice goes in CMAKE_ARGS=-DCMAKE_CXX_COMPILER=...
  if(NOT CMAKE_CXX_COMPILER AND EXISTS ${llvm}/bin/clang++ AND EXISTS ${llvm}/lib/clang/22)
    set(CMAKE_C_COMPILER ${llvm}/bin/clang)
    set(CMAKE_CXX_COMPILER ${llvm}/bin/clang++)
  endif()
endif()
