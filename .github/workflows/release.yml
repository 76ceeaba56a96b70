# A tag such as v0.1.0 drafts a release with the wheel and the tarball.
name: Release
on:
  push:
    tags: ['v*']
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - run: scripts/package
      - name: Check that the tag names this version
        run: test -f "dist/cudalint-${GITHUB_REF_NAME#v}-linux-x86_64.tar.gz"
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist/

  try:
    name: Lint with both packages, on the oldest glibc that they allow
    needs: build
    runs-on: ubuntu-24.04
    container: almalinux:8
    steps:
      - run: dnf install -y gcc-c++ git python3.11-pip tar
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - run: |
          python3.11 -m venv wheel && wheel/bin/pip install dist/*.whl
          mkdir tarball && tar -xzf dist/*.tar.gz -C tarball --strip-components 1
          for package in wheel tarball; do
            "$package/bin/cudalint" test-inputs/cases/unpadded_transpose.cu --fail-on never | grep -F '[bank-conflict]'
          done

  publish:
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
