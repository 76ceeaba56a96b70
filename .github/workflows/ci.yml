name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: no toolkit, command: .ci/run}
          # The tests that need nvcc or the toolkit's headers are skipped without one. Those that need a GPU always are.
          - {name: CUDA toolkit, command: scripts/test, toolkit: true}
          - {name: sanitizers, command: CUDALINT_PRESET=sanitize scripts/test -LE slow}
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      # The packaging tests hide the checkout and the toolchain in a mount namespace.
      options: --cap-add SYS_ADMIN --security-opt apparmor=unconfined
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates curl bzip2 git python3-venv
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v3
      - if: matrix.toolkit
        run: |
          micromamba create -y -q -p /opt/cuda --override-channels -c conda-forge cuda-version=12.9 \
            cuda-nvcc-impl cuda-cudart-dev cuda-cccl cuda-cupti-dev cuda-sanitizer-api libcurand-dev
          echo CUDA_PATH=/opt/cuda >>"$GITHUB_ENV"
          echo /opt/cuda/bin >>"$GITHUB_PATH"
      - run: ${{ matrix.command }}
