# One process takes all the files, since a launch in one file may be about a kernel in another.
- id: cudalint
  name: cudalint
  description: Lint CUDA kernels. pre-commit builds cudalint once, with the LLVM 22 that is installed.
  entry: cudalint
  language: python
  files: \.(cu|cuh)$
  require_serial: true

- id: cudalint-fix
  name: cudalint --fix
  description: The same, and apply the safe fixes.
  entry: cudalint --fix
  language: python
  files: \.(cu|cuh)$
  require_serial: true

- id: cudalint-system
  name: cudalint
  description: Lint CUDA kernels with the cudalint on the PATH.
  entry: cudalint
  language: system
  files: \.(cu|cuh)$
  require_serial: true
