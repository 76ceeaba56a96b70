name: cudalint
description: Annotates a pull request with the races, overruns and wasted work in its CUDA kernels
branding:
  icon: cpu
  color: green

inputs:
  paths:
    description: Files and folders to lint, one a line
    default: .
  command:
    description: lint; validate, which runs the kernels on a GPU; or merge, with the reports of shards as paths
    default: lint
  since:
    description: Report only on kernels that have changed since this revision. Check out with fetch-depth 0
    default: ''
  baseline:
    description: Leave out the findings that this file lists
    default: ''
  fail-on:
    description: error, warning, note or never. The default is that of .cudalint.yaml, or else warning
    default: ''
  args:
    description: Further arguments, one a line, such as --format=sarif=cudalint.sarif
    default: ''
  package:
    description: The path or URL of a built wheel or tarball of cudalint, or none. The default is the release's own
    default: ''

outputs:
  status:
    description: 0 when nothing reached fail-on, 1 for findings, 2 when cudalint could not do its job
    value: ${{ steps.run.outputs.status }}

# Inputs reach the script through the environment alone, so that no file name is ever read as shell code.
runs:
  using: composite
  steps:
    - id: find
      name: Look for cudalint
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action" find'
      env:
        INPUT_PACKAGE: ${{ inputs.package }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
    - id: cache
      if: steps.find.outputs.key != ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/cudalint
        key: ${{ steps.find.outputs.key }}
    - name: Build cudalint
      if: steps.find.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action" build'
    # Saved here and not after the job, which fails when there are findings.
    - if: steps.find.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/cudalint
        key: ${{ steps.find.outputs.key }}
    - id: run
      name: Run cudalint
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action" run'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
