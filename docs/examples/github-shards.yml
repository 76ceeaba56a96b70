# Lints a large tree on four runners. For validation, give the shards GPU runners and `command: validate`.
name: cudalint in shards
on: pull_request
permissions:
  contents: read
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        index: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/cudalint@main
        with:
          fail-on: never
          args: |
            --shard=${{ matrix.index }}/4
            --format=json
            -o=shard-${{ matrix.index }}.json
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.index }}
          path: shard-${{ matrix.index }}.json

  merge:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
      - uses: OWNER/cudalint@main
        with:
          command: merge
          paths: |
            shard-1.json
            shard-2.json
            shard-3.json
            shard-4.json
