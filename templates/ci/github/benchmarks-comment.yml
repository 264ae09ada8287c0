# Keeps one comment on each pull request up to date with the report of benchmarks-gate.yml.
# That workflow runs the pull request's code, which may be a fork's, and so may write nothing. This
# one may write comments, and so runs none of that code. It takes only the report's text from there.
# GitHub starts it only once it is on the default branch.
name: Benchmark comment
on:
  workflow_run:
    workflows: [Benchmark gate]
    types: [completed]
permissions:
  actions: read
  pull-requests: write
concurrency: bstore-comment-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}
jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-24.04
    steps:
      - name: Comment
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          RUN_ID: ${{ github.event.workflow_run.id }}
          RUN_URL: ${{ github.event.workflow_run.html_url }}
          HEAD_SHA: ${{ github.event.workflow_run.head_sha }}
        run: |
          cd "$RUNNER_TEMP"
          marker='<!-- bstore report -->'
          gh run download "$RUN_ID" --name bstore-report --dir report || true
          {
            echo "$marker"
            if [ -s report/report.md ] && [ ! -L report/report.md ]; then
              head -c 65000 report/report.md
            else
              echo "The benchmarks gave no report."
            fi
            printf '\n\nThis is about %s, from [this run](%s).\n' "$HEAD_SHA" "$RUN_URL"
          } >comment.md
          # The pull request is found by its newest commit, so a report that is out of date finds none.
          gh api --paginate "repos/$GH_REPO/pulls" --jq '.[] | select(.head.sha == env.HEAD_SHA) | .number' >numbers
          while read -r number; do
            MARKER=$marker gh api --paginate "repos/$GH_REPO/issues/$number/comments" \
              --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARKER))) | .id' >own
            if [ -s own ]; then
              gh api --silent --method PATCH "repos/$GH_REPO/issues/comments/$(head -n 1 own)" --field body=@comment.md
            else
              gh api --silent --method POST "repos/$GH_REPO/issues/$number/comments" --field body=@comment.md
            fi
          done <numbers
