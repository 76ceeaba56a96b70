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
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git python3-venv
      - uses: actions/checkout@v4
      - run: scripts/package
      - name: Check that the tag names this version
        run: test "cudalint ${GITHUB_REF_NAME#v}" = "$(build/bin/cudalint --version)"
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - name: Lint with both packages, on a machine that did not build them
        run: |
          python3 -m venv wheel && wheel/bin/pip install dist/*.whl
          mkdir tarball && tar -xzf dist/*.tar.gz -C tarball --strip-components 1
          for package in wheel tarball; do
            "$package/bin/cudalint" test-inputs/cases/unpadded_transpose.cu --fail-on never | grep -F '[bank-conflict]'
          done
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
