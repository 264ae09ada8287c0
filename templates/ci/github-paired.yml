# .github/workflows/benchmarks.yml: measures each pull request beside its base.
# The runner needs bstore on its PATH. The report appears in the job's summary.
name: Benchmarks
on: pull_request
jobs:
  paired:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
        with:
          # HEAD is the pull request merged into its base, which is the first parent.
          fetch-depth: 2
          submodules: recursive
      - run: bstore continuous HEAD~ HEAD --budget 10 --only-changed
