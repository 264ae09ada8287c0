name: Set up bstore
description: Builds bstore from the source beside this file, keeps it in the cache, and puts it on the PATH.
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: echo "key=$("$GITHUB_ACTION_PATH/scripts/ci-install" --key)" >>"$GITHUB_OUTPUT"
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/bstore
        key: ${{ steps.source.outputs.key }}
    - shell: bash
      run: |
        "$GITHUB_ACTION_PATH/scripts/ci-install" "$RUNNER_TEMP/bstore"
        echo "$RUNNER_TEMP/bstore/bin" >>"$GITHUB_PATH"
