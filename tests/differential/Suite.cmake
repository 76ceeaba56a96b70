find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME Differential.SafeFixesKeepResults
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/compare.py --command $<TARGET_FILE:cudalint>
                 --compiler ${CMAKE_CXX_COMPILER} --fixed 120)
set_tests_properties(Differential.SafeFixesKeepResults PROPERTIES TIMEOUT 900
                     ENVIRONMENT CUDALINT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
