# Annotates the kernels that a pull request changes, and keeps code scanning up to date with all of them.
name: cudalint
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  annotate:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: OWNER/cudalint@main
        with:
          since: origin/${{ github.base_ref }}

  scan:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/cudalint@main
        with:
          fail-on: never
          args: --format=sarif=cudalint.sarif
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: cudalint.sarif
