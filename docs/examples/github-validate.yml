# Times each fix on a runner that has a GPU and nvcc, and comments on the pull request.
name: cudalint validate
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  validate:
    # This runs the pull request's code on your machine, so forks are left out.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, linux, gpu]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: OWNER/cudalint@main
        with:
          command: validate
          since: origin/${{ github.base_ref }}
          fail-on: never
          args: |
            --format=markdown=cudalint.md
            --format=html=cudalint.html
      - uses: actions/upload-artifact@v7
        with:
          name: cudalint
          path: cudalint.html
      - run: gh pr comment "$NUMBER" --body-file cudalint.md --edit-last --create-if-none
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
