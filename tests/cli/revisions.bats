#!/usr/bin/env bats
# Tests of `run REV` and `run A..B`, which build in worktrees.
# shellcheck disable=SC2016,SC2154
load helpers

TIMES='[.results[] | select(.metric == "time").value]'

# The build turns the committed file "level" into the time that the benchmark reports.
project() {
    echo '*.jsonl' >.gitignore
    echo 'jq -c "{time: (. + 0)}" "${1:-level}" >a.jsonl' >make.sh
    echo 1 >level
    configure '{"name": "b", "command": ["report", "a"]}' '"build": ["sh make.sh '"${1:-}"'"], '"${2:-}"
}

levels() {
    for level in "$@"; do
        echo "$level" >level && commit "level $level"
    done
}

measure() {
    expect "$1" run --rounds 1 --format json "${@:2}"
}

checkout_state() {
    git status --porcelain --branch --ignored -- . ':!.bstore'
    git diff HEAD
    git stash list
    cksum .git/index .git/config
}

@test "a revision is built apart and filed under itself, and the checkout stays as it was" {
    project && levels 2 3
    echo 99 >level && git add level && echo 98 >level && echo x >untracked
    git status >/dev/null
    before=$(checkout_state)
    measure 0 HEAD~
    gives "[$TIMES, .results[0].commit, .results[0].source]" "[[2],\"$(git rev-parse HEAD~)\",\"verified\"]"
    equal "$(checkout_state)" "$before"
}

@test "a range is measured oldest first, and --steps spreads over it with both its ends" {
    project && levels 2 3 4 5 6
    measure 0 HEAD~2..HEAD
    gives "$TIMES" '[5,6]'
    says "Recorded as 2 commits"
    measure 0 HEAD~5.. --steps 3
    gives "$TIMES" '[2,4,6]'
}

@test "--first-parent leaves out what a merge brought in" {
    project && git tag start
    git checkout --quiet -b topic && levels 2 3
    git checkout --quiet trunk && git merge --quiet --no-ff topic --message merge
    measure 0 start..trunk --first-parent
    gives "$TIMES" '[3]'
}

@test "a commit that does not build is recorded with its log, and the range goes on" {
    project && levels 2 '"text"' 4
    measure 3 HEAD~3..HEAD
    gives "[$TIMES, [.runs[] | select(.failure).commit]]" "[[2,4],[\"$(git rev-parse HEAD~)\"]]"
    expect 0 show HEAD~
    prints "did not build"
    prints "cannot be added"
    expect 0 show --format json
    gives '[.revisions[].build_failed]' '[false,true,false]'
    expect 2 compare HEAD~ HEAD
    says "it did not build"
    expect 2 run HEAD~
    expect 0 publish
}

@test "what another commit built is never measured in place of a build that made nothing" {
    project && levels 2 3 4 5
    measure 0 HEAD~4..
    echo true >make.sh && commit
    measure 3 HEAD
    gives '[.results[].status]' '["failed"]'
}

@test "a build is kept for the next run of the same commit" {
    project
    echo 'test -e a.jsonl && echo "{\"time\": 7}" >a.jsonl || echo "{\"time\": 1}" >a.jsonl' >make.sh && commit
    measure 0 HEAD && measure 0 HEAD
    gives "$TIMES" '[7]'
}

submodule_project() {
    git init --quiet ../library
    (cd ../library && levels 10)
    git config --global protocol.file.allow always
    git submodule --quiet add "$PWD/../library" library
    project library/level
    (cd ../library && levels 20)
    git -C library pull --quiet && commit
}

@test "each commit gets its own version of a submodule, with no network" {
    submodule_project
    mv ../library ../gone
    measure 0 HEAD~ && gives "$TIMES" '[10]'
    measure 0 HEAD && gives "$TIMES" '[20]'
    equal "$(cat library/level)" 20
}

@test "a submodule that the checkout never fetched is fetched for the worktree alone" {
    submodule_project
    git clone --quiet . ../clone && cd ../clone
    measure 0 HEAD~
    gives "$TIMES" '[10]'
    equal "$(ls library)" ""
}

@test "an overlay gives old commits today's benchmarks, and the config may lie in a folder" {
    levels 2
    mkdir bench && cd bench
    project ../level '"overlay": ["make.sh"]'
    measure 0 HEAD~
    gives "[$TIMES, .runs[0].provenance.build.overlay]" '[[2],["make.sh"]]'
}

@test "a program in the user's checkout is refused for another revision" {
    cp "$(command -v report)" tool
    configure '{"name": "b", "command": ["'"$PWD"'/tool"]}'
    expect 2 run HEAD
    says "is a file of your checkout"
    configure '{"name": "b", "command": ["sh", "'"$PWD"'/tool"]}'
    expect 2 run HEAD
}

@test "inputs that git does not have are taken from the checkout" {
    echo '*.jsonl' >.gitignore && script_times a 5
    configure '{"name": "b", "command": ["report", "a"], "inputs": ["a.jsonl"]}'
    measure 0 HEAD
    gives "$TIMES" '[5]'
}

@test "removing the cache by hand costs only the builds" {
    project && measure 0 HEAD
    rm -rf .bstore/trees
    measure 0 HEAD
    git worktree remove --force .bstore/trees/00
    measure 0 HEAD
}

@test "revisions that cannot be measured are refused with the reason" {
    project
    expect 2 run nonsense && says "git knows no commit 'nonsense'"
    expect 2 run HEAD..HEAD && says "holds no commit"
    expect 2 run HEAD --commit v1 && says "filed under its own commit"
    expect 2 run --steps 3 && says "name some"
    expect 0 run HEAD --dry-run --format json && gives '[.cells[].action]' '["run"]'
}

@test "what was built in an overlaid folder stays behind" {
    mkdir bench && echo '*.jsonl' >.gitignore && echo 2 >level
    echo 'test -e bench/a.jsonl || jq -c "{time: .}" level >bench/a.jsonl' >bench/make.sh
    configure '{"name": "b", "command": ["report", "bench/a"]}' '"build": ["sh bench/make.sh"], "overlay": ["bench"]'
    levels 3 && measure 0
    measure 0 HEAD~
    gives "$TIMES" '[2]'
}

@test "a commit that lacks a source of the build is told to overlay it, which the starter config does" {
    commit empty
    echo 'echo "{\"time\": 1}" >a.jsonl' >make.sh && echo '*.jsonl' >.gitignore
    configure '{"name": "b", "command": ["report", "a"]}' '"build": ["sh make.sh"]'
    expect 2 run HEAD~ && says '"overlay": ["make.sh"]'
    echo false >make.sh && commit
    expect 2 run HEAD && lacks "$stderr" overlay

    rm bstore.json && expect 0 init
    expect 0 run HEAD~2 --quick
}

@test "an overlay that hides the whole change is warned of, and one that replaces nothing hides none" {
    timed_by_files a && edit_config '.overlay = ["a", "measure.sh"]' && commit
    echo 3 >a && commit
    expect 0 continuous HEAD~ HEAD --pairs 8 && says 'differ only in files of the "overlay", such as a'
    git checkout --quiet HEAD~ && git rm --quiet measure.sh && commit
    old=$(git rev-parse HEAD) && git checkout --quiet trunk
    edit_config '.overlay_replaces = false'
    expect 1 continuous "$old" HEAD --pairs 8 --format json && lacks "$stderr" overlay
    gives '.rows[0] | [.old, .new]' '[1,3]'
}
