cudalint_library(core)
set_source_files_properties(Version.cpp PROPERTIES COMPILE_DEFINITIONS CUDALINT_VERSION="${PROJECT_VERSION}")
