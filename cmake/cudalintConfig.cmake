# What find_package(cudalint) loads: the imported program cudalint::cudalint, and cudalint_add_target().

if(NOT TARGET cudalint::cudalint)
  get_filename_component(_cudalint_program "${CMAKE_CURRENT_LIST_DIR}/../../../bin/cudalint" ABSOLUTE)
  add_executable(cudalint::cudalint IMPORTED)
  set_target_properties(cudalint::cudalint PROPERTIES IMPORTED_LOCATION "${_cudalint_program}")
  unset(_cudalint_program)
endif()

# cudalint_add_target(NAME [ALL] [TARGETS target...] [PATHS path...] [OPTIONS option...])
#
# Adds a target that lints the CUDA sources of TARGETS with their own flags, and PATHS. With neither, it lints the
# current source folder. Call it after the targets have their sources.
function(cudalint_add_target name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "ALL" "" "TARGETS;PATHS;OPTIONS")
  if(ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cudalint_add_target: unknown arguments: ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  set(paths ${ARG_PATHS})
  foreach(target IN LISTS ARG_TARGETS)
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
    get_target_property(folder ${target} SOURCE_DIR)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
      if(NOT source MATCHES "[$]<")
        get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${folder}")
        get_source_file_property(language "${source}" TARGET_DIRECTORY ${target} LANGUAGE)
        if(language STREQUAL "CUDA" OR source MATCHES "\\.cuh?$")
          list(APPEND paths "${source}")
        endif()
      endif()
    endforeach()
  endforeach()
  if(ARG_TARGETS AND NOT paths)
    message(FATAL_ERROR "cudalint_add_target: no CUDA sources in ${ARG_TARGETS}")
  endif()

  # Other generators write no compile database.
  if((ARG_TARGETS OR CMAKE_EXPORT_COMPILE_COMMANDS) AND CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    list(PREPEND ARG_OPTIONS -p "${CMAKE_BINARY_DIR}")
  endif()
  set(all "")
  if(ARG_ALL)
    set(all ALL)
  endif()
  add_custom_target(${name} ${all} COMMAND cudalint::cudalint ${paths} ${ARG_OPTIONS}
                    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMENT "Linting CUDA kernels" USES_TERMINAL VERBATIM)
endfunction()
