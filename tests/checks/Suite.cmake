find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME Mutation.RemovedBarriersAreFound COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/scripts/mutate_barriers.py
                                                       --command "'$<TARGET_FILE:cudalint>' --cuda-path none")
set_tests_properties(Mutation.RemovedBarriersAreFound PROPERTIES ENVIRONMENT CUDALINT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
