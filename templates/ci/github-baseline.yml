# .github/workflows/benchmarks.yml: builds once, and compares with a committed baseline.
# The runner needs bstore on its PATH. The report appears in the job's summary.
name: Benchmarks
on: [push, pull_request]
jobs:
  baseline:
    runs-on: [self-hosted, gpu]
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: recursive
      # Exit 3 is left to the gate, which knows whether the cell worked before.
      - run: bstore run --backend cuda || [ $? = 3 ]
      - run: bstore gate --baseline bench/baseline.json --backend cuda --only-changed
