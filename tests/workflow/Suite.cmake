# One ctest entry for each pytest file here and in tests/formats. `ctest -LE slow` leaves out the build from scratch.
file(GLOB files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/test_*.py ${CMAKE_CURRENT_LIST_DIR}/../formats/test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/([a-z]+)/test_([a-z_]+)\\.py$" "\\1.\\2" name ${file})
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_LIST_DIR}/run ${PROJECT_BINARY_DIR} ${file})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endforeach()
set_tests_properties(workflow.pip PROPERTIES LABELS slow TIMEOUT 2400 PROCESSORS 2)
