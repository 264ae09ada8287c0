# Measures each pull request beside its base. The report appears in the summary of the job, and
# benchmarks-comment.yml copies it to the pull request. If your build needs more than the runner has,
# add steps that install it.
name: Benchmark gate
on: pull_request
permissions:
  contents: read
env:
  # The repository from which bstore is built, and after a "#" its tag or commit.
  BSTORE_SOURCE: "@BSTORE_SOURCE@"
  BSTORE_MACHINE: github
jobs:
  paired:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          # HEAD is the pull request merged into its base, which is the first parent.
          fetch-depth: 2
          submodules: recursive
      - name: Fetch bstore
        run: |
          : "${BSTORE_SOURCE:?set it at the top of this workflow}"
          case $BSTORE_SOURCE in *"#"*) revision=${BSTORE_SOURCE#*#} ;; *) revision=HEAD ;; esac
          git init --quiet .bstore/source && echo '*' >.bstore/.gitignore
          git -C .bstore/source fetch --quiet --depth 1 "${BSTORE_SOURCE%%#*}" "$revision"
          git -C .bstore/source checkout --quiet FETCH_HEAD
      - uses: ./.bstore/source
      - name: Measure
        run: |
          status=0
          bstore continuous HEAD~ HEAD --budget 10 --only-changed --format markdown >"$RUNNER_TEMP/report.md" || status=$?
          tee -a "$GITHUB_STEP_SUMMARY" <"$RUNNER_TEMP/report.md"
          exit "$status"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: bstore-report
          path: ${{ runner.temp }}/report.md
          overwrite: true
