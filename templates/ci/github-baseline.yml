# .github/workflows/benchmarks.yml: builds once, and compares with a committed baseline.
# Set BSTORE_SOURCE, and name the machine. The report appears in the job's summary.
name: Benchmarks
# It is not started for pull requests, since a fork's code must not run on a machine of your own.
on: push
permissions:
  contents: read
env:
  # The repository from which bstore is built, and after a "#" its tag or commit.
  BSTORE_SOURCE: ""
  BSTORE_MACHINE: gpu-runner
jobs:
  baseline:
    runs-on: [self-hosted, gpu]
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: recursive
      - name: Fetch bstore
        run: |
          : "${BSTORE_SOURCE:?set it at the top of this workflow}"
          case $BSTORE_SOURCE in *"#"*) revision=${BSTORE_SOURCE#*#} ;; *) revision=HEAD ;; esac
          git init --quiet .bstore/source && echo '*' >.bstore/.gitignore
          git -C .bstore/source fetch --quiet --depth 1 "${BSTORE_SOURCE%%#*}" "$revision"
          git -C .bstore/source checkout --quiet FETCH_HEAD
      - uses: ./.bstore/source
      # Exit 3 is left to the gate, which knows whether the cell worked before.
      - run: bstore run --backend cuda || [ $? = 3 ]
      - run: bstore gate --baseline bench/baseline.json --backend cuda --only-changed
