# Measures each push in parallel jobs, keeps their receipts on the branch bstore-results, and
# publishes them all to GitHub Pages.
# Set `branches` to your main branch. In the repository's settings, make GitHub Actions the source of Pages.
name: Benchmark history
on:
  push:
    branches: [main]
env:
  # The repository from which bstore is built, and after a "#" its tag or commit.
  BSTORE_SOURCE: "@BSTORE_SOURCE@"
  BSTORE_MACHINE: github
  RESULTS: bstore-results
jobs:
  measure:
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          submodules: recursive
      - name: Fetch bstore
        run: |
          : "${BSTORE_SOURCE:?set it at the top of this workflow}"
          case $BSTORE_SOURCE in *"#"*) revision=${BSTORE_SOURCE#*#} ;; *) revision=HEAD ;; esac
          git init --quiet .bstore/source && echo '*' >.bstore/.gitignore
          git -C .bstore/source fetch --quiet --depth 1 "${BSTORE_SOURCE%%#*}" "$revision"
          git -C .bstore/source checkout --quiet FETCH_HEAD
      - uses: ./.bstore/source
      # The commit is measured beside the previous push and the latest tag, so the history is made of
      # ratios, which do not depend on how fast this runner is.
      - name: Measure
        env:
          BEFORE: ${{ github.event.before }}
        run: |
          set --
          if git merge-base --is-ancestor "$BEFORE" HEAD 2>/dev/null; then set -- --reference "$BEFORE"; fi
          if tag=$(git describe --tags --abbrev=0 HEAD~ 2>/dev/null); then set -- "$@" --reference "refs/tags/$tag"; fi
          bstore run HEAD --paired "$@" --shard "$SHARD/$SHARDS" --receipts "$RUNNER_TEMP/receipts.jsonl"
      # Each job adds a file of its own, so one that loses the race to push only has to try again.
      # A concurrency group would not do: it drops the jobs that wait.
      - name: Keep the receipts
        if: ${{ !cancelled() }}
        env:
          GIT_AUTHOR_NAME: bstore
          GIT_AUTHOR_EMAIL: bstore@example.invalid
          GIT_COMMITTER_NAME: bstore
          GIT_COMMITTER_EMAIL: bstore@example.invalid
        run: |
          [ -e "$RUNNER_TEMP/receipts.jsonl" ] || exit 0
          blob=$(git hash-object -w "$RUNNER_TEMP/receipts.jsonl")
          export GIT_INDEX_FILE="$RUNNER_TEMP/results.index"
          for _ in $(seq 30); do
            parent=
            if git fetch --quiet origin "refs/heads/$RESULTS"; then parent=$(git rev-parse FETCH_HEAD); fi
            git read-tree "${parent:---empty}"
            git update-index --add --cacheinfo "100644,$blob,${blob:0:2}/$blob.jsonl"
            commit=$(git commit-tree ${parent:+-p "$parent"} -m "Add receipts of $GITHUB_SHA" "$(git write-tree)")
            if git push --quiet origin "$commit:refs/heads/$RESULTS"; then exit 0; fi
            sleep "$((RANDOM % 3)).$((RANDOM % 10))"
          done
          exit 1
  publish:
    needs: measure
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    # One that is dropped while it waits loses nothing, since the next publishes all receipts.
    concurrency: bstore-pages
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Fetch bstore
        run: |
          : "${BSTORE_SOURCE:?set it at the top of this workflow}"
          case $BSTORE_SOURCE in *"#"*) revision=${BSTORE_SOURCE#*#} ;; *) revision=HEAD ;; esac
          git init --quiet .bstore/source && echo '*' >.bstore/.gitignore
          git -C .bstore/source fetch --quiet --depth 1 "${BSTORE_SOURCE%%#*}" "$revision"
          git -C .bstore/source checkout --quiet FETCH_HEAD
      - uses: ./.bstore/source
      - name: Publish
        run: |
          git fetch --quiet origin "refs/heads/$RESULTS"
          mkdir "$RUNNER_TEMP/receipts"
          git archive FETCH_HEAD | tar --extract --directory "$RUNNER_TEMP/receipts"
          bstore import "$RUNNER_TEMP/receipts" --store "$RUNNER_TEMP/results.db"
          bstore publish --store "$RUNNER_TEMP/results.db" --output "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: ${{ runner.temp }}/site
      - id: deploy
        uses: actions/deploy-pages@v4
