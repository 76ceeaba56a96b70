# One process takes all the files, since a launch in one file may be about a kernel in another.
- id: cudalint
  name: cudalint
  description: Lint CUDA kernels. pre-commit installs a release's package, or else builds cudalint once with LLVM 22.
  entry: cudalint
  language: python
  files: \.(cu|cuh|py|ipynb)$
  require_serial: true

- id: cudalint-fix
  name: cudalint --fix
  description: The same, and apply the safe fixes.
  entry: cudalint --fix
  language: python
  files: \.(cu|cuh|py|ipynb)$
  require_serial: true

- id: cudalint-system
  name: cudalint
  description: Lint CUDA kernels with the cudalint on the PATH.
  entry: cudalint
  language: system
  files: \.(cu|cuh|py|ipynb)$
  require_serial: true
