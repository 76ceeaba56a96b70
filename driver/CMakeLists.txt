cudalint_library(driver USES checks validation PRECOMPILE <llvm/ADT/StringExtras.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h>
                 <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h> <functional> <map> <set>)

add_executable(cudalint cli/main.cpp)
target_link_libraries(cudalint PRIVATE cudalint_driver)
add_dependencies(cudalint cudalint_observer)
