cudalint_library(core)
