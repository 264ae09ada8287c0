# Measures each pull request beside its base. The report appears in the summary of the job.
# Set `runs-on` to a runner that has bstore on its PATH.
name: Benchmark gate
on: pull_request
permissions:
  contents: read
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
