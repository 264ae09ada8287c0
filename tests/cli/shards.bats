#!/usr/bin/env bats
# Tests of shards, receipts in place of a store, login nodes, the GitHub workflows and --timings.
# shellcheck disable=SC2016,SC2154
load helpers

# Prints the shell steps of a workflow's job, apart from the one that scripts/check-ci tries.
script_of() {
    python -c 'import sys, yaml
steps = yaml.safe_load(open(sys.argv[1]))["jobs"][sys.argv[2]]["steps"]
print(*(step["run"] for step in steps if "run" in step and step["name"] != "Fetch bstore"), sep="\n")' "$BATS_TEST_TMPDIR/project/.github/workflows/benchmarks-$1.yml" "$2"
}

# Runs a job as GitHub does, in a clone of its own.
job() {
    local folder
    folder=$(mktemp --directory --tmpdir="$BATS_TEST_TMPDIR" job-XXXX)
    git clone --quiet "$HOME/origin" "$folder/clone"
    cd "$folder/clone" || return
    RUNNER_TEMP=$folder GITHUB_STEP_SUMMARY=$folder/summary GITHUB_SHA=$(git rev-parse HEAD) BSTORE_MACHINE=ci RESULTS=bstore-results bash -ec "$(script_of "$@")"
}

@test "shards are even, hold every cell once, and keep the sizes of a cell together" {
    configure '{"name": "a", "command": ["true"], "params": {"k": [1, 2, 3, 4], "n": [1, 2]}, "size_axes": ["n"]},
               {"name": "b", "command": ["true"], "params": {"k": [1, 2]}}'
    for shard in 1 2 3; do
        bstore run --dry-run --shard $shard/3 --format json | jq -r '[.cells[].label] | join(", ")'
    done >"$HOME/shards"
    equal "$(cat "$HOME/shards")" "a k=1 n=1, a k=4 n=1, a k=1 n=2, a k=4 n=2
a k=2 n=1, a k=2 n=2, b k=1
a k=3 n=1, a k=3 n=2, b k=2"
    expect 0 run --shard 7/7
    says "This shard has no cells."
    expect 2 run --shard 1/7 --bench nothing
    for wrong in 0/2 3/2 2 1/x; do
        expect 2 run --shard $wrong
        says "from 1/4 to 4/4"
    done
}

@test "--receipts leaves no store and no build, and its file imports" {
    configure '{"name": "a", "command": ["true"]}'
    expect 0 run HEAD --rounds 1 --receipts "$HOME/out/run.jsonl"
    says "in $HOME/out/run.jsonl."
    [[ ! -e .bstore/results.db && ! -e .bstore/trees ]]
    expect 0 import "$HOME/out"
    stored 'map(.commit) | unique' "[\"$(git rev-parse HEAD)\"]"
}

@test "a login node measures only smoke cells, and says what to use" {
    configure '{"name": "a", "command": ["true"], "params": {"k": [1, 2]}, "cells": [{"when": {"k": 1}, "smoke": true}]}' \
        "\"slurm\": {\"login_nodes\": [\"elsewhere\", \"$(hostname --short | cut -c1)*\"]}"
    expect 2 run --rounds 1
    says "Use: bstore run --rounds 1 --slurm"
    SLURM_JOB_ID=1 expect 2 continuous HEAD HEAD
    expect 2 calibrate
    says "Use: srun bstore calibrate"
    expect 0 run --dry-run
    expect 0 check
    expect 0 run --smoke --rounds 1
    SLURMD_NODENAME=node expect 0 run --rounds 1
    expect 0 compare HEAD HEAD
    expect 0 publish
}

@test "options for Slurm need --slurm, and that needs a machine's name" {
    configure '{"name": "a", "command": ["true"]}'
    expect 2 run --gpus 1
    says "add --slurm"
    expect 2 run --slurm --no-build
    says "each task builds"
    expect 2 run --slurm
    says "give --machine NAME"
}

@test "the workflows pass actionlint, gate a change, and publish the receipts of racing jobs" {
    need_python
    cells a b c d
    for name in a b c d; do script_times $name 1; done
    expect 0 init --ci github
    actionlint .github/workflows/*.yml
    sed -i 's/--budget 10/--pairs 8/; s/--receipts/--rounds 1 &/' .github/workflows/*.yml
    commit && script_times a 2 && commit
    git clone --quiet --bare . "$HOME/origin"
    run job gate paired
    equal "$status" 1
    prints regressed

    racers=()
    for shard in 1 2 3 4; do
        SHARD=$shard SHARDS=4 job history measure &>"$HOME/$shard.log" 3>&- &
        racers+=($!)
    done
    for racer in "${racers[@]}"; do wait "$racer"; done
    job history publish
    [[ -s ../site/index.html ]]
    # The commit and its reference each have every cell once.
    stored 'map(select(.metric == "time")) | group_by(.commit) | map(map(.params.k) | sort)' \
        '[["a","b","c","d"],["a","b","c","d"]]' --store ../results.db
}

@test "a pull request keeps one comment, which is the workflow's own" {
    need_python
    expect 0 init --ci github
    commit && git clone --quiet --bare . "$HOME/origin"
    mkdir "$HOME/bin" && ln -s "$TOP/tests/doubles/gh" "$HOME/bin"
    export PATH=$HOME/bin:$PATH GH_REPO=o/r RUN_ID=1 RUN_URL=url HEAD_SHA=new
    echo '[{"number": 5, "head": {"sha": "other"}}, {"number": 7, "head": {"sha": "new"}}]' >"$HOME/pulls"
    echo '[{"id": 1, "user": {"login": "stranger"}, "body": "<!-- bstore report --> mine"}]' >"$HOME/comments-7"
    for report in first '$(touch ~/ran) second'; do
        echo "$report" >"$HOME/report.md"
        job comment comment
    done
    equal "$(jq -r '.[].body | split("\n")[:2] | join(" ")' "$HOME/comments-7")" \
        $'<!-- bstore report --> mine\n<!-- bstore report --> $(touch ~/ran) second'
    rm "$HOME/report.md"
    HEAD_SHA=outdated job comment comment
    contains "$(cat "$HOME/comments-7")" second
    job comment comment
    contains "$(cat "$HOME/comments-7")" "gave no report"
}

@test "every template names its machine and its source, and a source that is no address is refused" {
    expect 0 init --ci gitlab --source 'https://example.invalid/b.git#v1'
    expect 0 init --ci github --source 'https://example.invalid/b.git#v1'
    for file in benchmarks.gitlab-ci.yml .github/workflows/benchmarks-{gate,history}.yml; do
        contains "$(cat "$file")" 'BSTORE_SOURCE: "https://example.invalid/b.git#v1"'
        contains "$(cat "$file")" 'BSTORE_MACHINE: git'
    done
    expect 2 init other --ci github --source '"${{ secrets.X }}'
    says "the address of a git repository"
}

@test "--timings ends any command with its phases" {
    configure '{"name": "a", "command": ["true"]}' '"build": ["true"]'
    expect 0 run --rounds 1 --timings
    equal "$(sed -nE 's/ +[0-9.]+ ms$//p' <<<"$stderr" | paste -sd,)" \
        "start-up,config,git,device discovery,provenance,hashing,store,rendering,build,benchmarks,other"
    expect 0 publish --timings
    says rendering
    expect 0 publish
    lacks "$stderr" " ms"
}
