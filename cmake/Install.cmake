# Installs the binary with its headers, for `cmake --install`, for the wheel, and for the tarball that `cpack` makes.

if(SKBUILD)
  # pip puts these two folders at PREFIX/bin and PREFIX, so the binary needs no Python to start it.
  set(bin ${SKBUILD_SCRIPTS_DIR})
  set(share ${SKBUILD_DATA_DIR}/share)
else()
  set(bin bin)
  set(share share)
endif()

install(TARGETS cudalint DESTINATION ${bin})
install(TARGETS cudalint_observer DESTINATION ${share}/cudalint)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/frontend/headers DESTINATION ${share}/cudalint)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/python DESTINATION ${share}/cudalint FILES_MATCHING PATTERN *.py)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${share}/doc/cudalint)

# Most of Clang's headers are for other languages and other processors. Host code may use the intrinsics of its own.
set(foreign __clang_hip __clang_spirv ISO_Fortran altivec amdgpu amo\\.h andes hexagon htm hvx larch lasx lsx
            msa opencl riscv s390 sifive spirv vecintrin velintrin wasm)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  list(APPEND foreign arm)
endif()
list(JOIN foreign "|" foreign)
file(REAL_PATH ${CUDALINT_CLANG_HEADERS} clang_headers)
file(GLOB headers RELATIVE ${clang_headers} ${clang_headers}/*.h)
list(FILTER headers EXCLUDE REGEX "^(${foreign})")
list(TRANSFORM headers PREPEND ${clang_headers}/)
install(FILES ${headers} DESTINATION ${share}/cudalint/include)
install(DIRECTORY ${clang_headers}/cuda_wrappers DESTINATION ${share}/cudalint/include)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(cudalintConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/cudalintConfig.cmake ${PROJECT_BINARY_DIR}/cudalintConfigVersion.cmake
        DESTINATION ${share}/cmake/cudalint)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME cudalint-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
include(CPack)
