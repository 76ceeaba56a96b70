# For builds that pip starts: installs a built package if one is given or released, and then sets CUDALINT_IS_PREBUILT.

set(prebuilt ${PROJECT_BINARY_DIR}/prebuilt)
file(REMOVE_RECURSE ${prebuilt})
execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/unpack-package ${prebuilt} RESULT_VARIABLE status)
if(status EQUAL 0)
  install(PROGRAMS ${prebuilt}/bin/cudalint DESTINATION ${SKBUILD_SCRIPTS_DIR})
  install(DIRECTORY ${prebuilt}/share DESTINATION ${SKBUILD_DATA_DIR})
  set(CUDALINT_IS_PREBUILT ON)
elseif(NOT status EQUAL 3)
  message(FATAL_ERROR "The built package of cudalint cannot be used. To compile instead, set CUDALINT_PACKAGE=none.")
endif()
