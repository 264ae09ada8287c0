#!/usr/bin/env bats
# Tests of a checkout that changes while it is built or measured. The build and the benchmarks make
# the changes themselves, so that those come at a known moment.
# shellcheck disable=SC2016,SC2154
load helpers

# The branch trunk takes 1 s, and the branch other 9 s.
two_branches() {
    commit && git checkout --quiet -b other && echo 9 >a && commit && git checkout --quiet trunk
}

# Usage: during_round NUMBER COMMAND
# Has the benchmark run a command once, before that round. Its first execution is a warm-up.
during_round() {
    echo "echo >>\"\$HOME/calls\"; [ \$(wc -l <\"\$HOME/calls\") != $(($1 + 1)) ] || { $2; }" >>"$HOME/hook.sh"
    edit_config '.benchmarks[0].command = ["sh", "-c", ". \"$HOME/hook.sh\"; sh measure.sh a"]'
    sed -i '2,$s/^echo >>"$HOME\/calls"; //' "$HOME/hook.sh"
}

is_kept_apart_from_trunk() {
    expect 0 run --rounds 5 --format json && says "a changed during the run"
    gives '.runs[0] | [.source, .commit]' "[\"dirty\",\"$(git rev-parse trunk)\"]"
    expect 2 show trunk && says "only measured with uncommitted changes"
}

@test "an edit during a run keeps the results from being the commit's" {
    timed_by_files a && during_round 2 'echo 9 >a' && commit
    is_kept_apart_from_trunk
}

@test "so does a switch of branches, even if it is undone before the end" {
    timed_by_files a
    during_round 2 'git checkout --quiet other' && during_round 4 'git checkout --quiet trunk'
    two_branches
    is_kept_apart_from_trunk
}

@test "a commit whose checkout is switched during the build is built again apart" {
    timed_by_files a && echo built >.gitignore
    edit_config '.build = ["[ -e \"$HOME/once\" ] || git checkout --quiet other; touch \"$HOME/once\""]'
    two_branches
    expect 0 run --rounds 1 --format json && says "built again in a worktree"
    times_are '[1]'
    gives '.runs[0] | [.source, .commit, .provenance.branch]' "[\"verified\",\"$(git rev-parse trunk)\",\"trunk\"]"
}

@test "an edit that is undone during the build does not stay in what was built" {
    timed_by_files built && rm built && echo built >.gitignore && echo 1 >a
    edit_config '.build = ["[ -e built ] || echo 9 >a; cp a built; git checkout --quiet a"]' && commit
    expect 0 run --rounds 1 --format json && says "run once more"
    times_are '[1]' && gives '.runs[0].source' '"verified"'
}

@test "untracked files, and tracked ones that the benchmarks rewrite as they were, are no change" {
    timed_by_files a && echo same >output
    edit_config '.benchmarks[0].command = ["sh", "-c", "echo same >output; date >>log; sh measure.sh a"]' && commit
    export BSTORE_LOCK_DIR=$PWD
    for _ in 1 2; do
        expect 0 run --rounds 3 --format json && gives '.runs[0].source' '"verified"'
        rm log && commit
    done
}

@test "once the working tree is copied for a pairing, it may be edited" {
    timed_by_files a && during_round 2 "echo 9 >'$PWD/a'" && commit && touch b && commit
    expect 0 continuous --pairs 8
    stored 'map(select(.metric == "time") | [.value, .source])' '[[1,"verified"],[1,"verified"]]'
}

@test "a file that is edited in one pass after another is no output of the benchmarks" {
    timed_by_files a
    during_round 1 'echo 9 >a' && during_round 2 'echo 8 >a' && during_round 4 'git checkout --quiet a'
    commit && is_kept_apart_from_trunk
}

@test "a build that writes a tracked file is measured where it has its ignored data" {
    timed_by_files data && echo 2 >data && echo data >.gitignore && echo 0 >stamp
    edit_config '.build = ["echo 1 >stamp"]' && commit
    expect 0 run --rounds 1 --format json
    times_are '[2]' && gives '.runs[0].source' '"verified"'
}

@test "files that are put into an empty submodule, or edited in an untracked clone, count" {
    timed_by_files a && commit
    git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),library" && git commit --quiet --message library
    git clone --quiet . "$HOME/other" && mkdir library && echo 9 >library/code
    expect 0 run --rounds 1 --format json && gives '.runs[0].source' '"dirty"'

    git clone --quiet "$HOME/other" vendor
    expect 0 run --rounds 1 --format json && first=$(jq -r '.runs[0].diff' <<<"$output")
    echo 7 >vendor/a
    expect 0 run --rounds 1 --format json && lacks "$output" "$first"
}
