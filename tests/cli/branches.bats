#!/usr/bin/env bats
# Tests of which steps are the main branch's, with shallow clones and with branches that have ended.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154
load helpers

# Commits, each a minute after the last.
next_commit() {
    minutes=$((minutes + 1))
    GIT_COMMITTER_DATE="@$((1700000000 + 60 * minutes)) +0000" commit "commit $minutes"
}

measure_commits() {
    for _ in $(seq "$1"); do
        next_commit && expect 0 run --rounds 1
    done
}

# Measures the branch as a CI job does: detached, in a clone of depth 1.
measure_in_job() {
    local store=$PWD/.bstore/results.db
    rm -rf ../job && git clone --quiet --depth 1 "file://$PWD" ../job
    (cd ../job && git checkout --quiet --detach && expect 0 run --rounds 1 --store "$store")
}

# Six commits of trunk, and a slower branch that jobs have measured at every other commit.
pull_request() {
    timed_by_files a && measure_commits 6
    git checkout --quiet -b topic && echo 2 >a
    for _ in 1 2 3; do
        next_commit && next_commit
        GITHUB_SHA=$(git rev-parse HEAD) measure_in_job
    done
    git checkout --quiet trunk
}

events_are() {
    expect 0 regressions --metric time --format json "${@:2}"
    gives '[.events[] | [.branch, .status]]' "$1"
}

@test "a full clone tells that commits from shallow clones are off the main branch" {
    pull_request
    events_are '[["topic","standing"]]'
    events_are '[]' --branch trunk
}

@test "it tells so even without those commits, once the main branch has moved on" {
    pull_request
    measure_commits 1
    git branch --quiet -D topic && git reflog expire --expire=now --all && git gc --quiet --prune=now
    events_are '[]' --branch trunk
}

@test "a job's variables tell so without any full clone" {
    export GITHUB_REF=refs/pull/7/merge
    pull_request
    rm -rf .git
    events_are '[]' --branch trunk
    expect 0 show --all --format json && gives '[.runs[].provenance.branch] | unique' '["pull/7","trunk"]'
}

@test "commits of the main branch from shallow clones stay on it, in git's order" {
    timed_by_files a && measure_commits 1
    for level in 1 1 1 1 2 2 2; do
        echo $level >a && minutes=$((minutes - 5)) && next_commit && next_commit && measure_in_job
    done
    events_are '[["trunk","standing"]]'
    gives '.events[0].commit' "\"$(git rev-parse HEAD~4)\""
}

slower_branch() {
    timed_by_files a && measure_commits 6
    git checkout --quiet -b topic && echo 2 >a && measure_commits 3 && git checkout --quiet trunk
}

@test "a squashed branch's regression stands only on the main branch" {
    slower_branch
    git merge --quiet --squash topic && measure_commits 3
    events_are '[["trunk","standing"],["topic","merged"]]'
    git checkout --quiet HEAD~3 a && measure_commits 3
    events_are '[["trunk","fixed"],["topic","merged"]]'
    prints '"merged"' && expect 0 regressions && prints "0 standing regressions"
}

@test "a branch's regression stands beside another of the main branch, until the branch is deleted" {
    slower_branch
    echo 3 >a && measure_commits 3
    events_are '[["trunk","standing"],["topic","standing"]]'
    git branch --quiet -D topic
    events_are '[["trunk","standing"],["topic","abandoned"]]'
}

@test "commits that were made side by side are not put in one history" {
    timed_by_files a && measure_commits 4 && git branch topic
    echo 2 >a && measure_commits 4 && slower=$(git rev-parse HEAD~3)
    git checkout --quiet topic && measure_commits 4 && git checkout --quiet trunk
    git merge --quiet --no-commit topic && measure_commits 4
    events_are '[["trunk","standing"]]' --all
    gives '.events[0].commit' "\"$slower\""
}

@test "a merged branch continues the main one if that has not moved meanwhile" {
    slower_branch
    git merge --quiet --no-ff --no-commit topic && measure_commits 1
    events_are '[["trunk","standing"]]'
    gives '.events[0].commit' "\"$(git rev-parse topic~2)\""
}

@test "a name that is used again does not join two branches" {
    slower_branch && first=$(git rev-parse --short=7 topic)
    git tag keep topic && git checkout --quiet -B topic && measure_commits 3
    events_are "[[\"$first\",\"standing\"]]" --all
}

@test "a job that checks out a pull request's own head is of that pull request" {
    timed_by_files a && commit && git checkout --quiet --detach
    echo "{\"pull_request\": {\"head\": {\"sha\": \"$(git rev-parse HEAD)\"}}}" >"$HOME/event.json"
    export GITHUB_REF=refs/pull/7/merge GITHUB_SHA=0123456789 GITHUB_EVENT_PATH=$HOME/event.json
    expect 0 run --rounds 1 --format json && gives '.runs[0].provenance.branch' '"pull/7"'
}

@test "a regression stays the main branch's after a fast-forward to a merge of it" {
    timed_by_files a && measure_commits 4 && git branch topic
    echo 3 >a && measure_commits 3 && slower=$(git rev-parse HEAD~2)
    git checkout --quiet topic && measure_commits 1 && git merge --quiet --no-edit trunk
    git checkout --quiet trunk && git merge --quiet topic && expect 0 run --rounds 1
    events_are '[["trunk","standing"]]' && gives '.events[0].commit' "\"$slower\""
}
