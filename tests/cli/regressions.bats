#!/usr/bin/env bats
# Tests of `regressions`. The step detector itself has unit tests.
# shellcheck disable=SC2154
load helpers

# Makes as many commits as there are values, and imports them as a benchmark's. "-" is not measured.
history() {
    local name=$1 hash
    shift
    while (($(git rev-list --count --all) < $#)); do commit; done
    echo "commit,benchmark,${METRIC:-time}" >"$HOME/rows.csv"
    for hash in $(git rev-list --reverse HEAD); do
        [[ $1 == - ]] || echo "$hash,$name,$1" >>"$HOME/rows.csv"
        shift
    done
    expect 0 import "$HOME/rows.csv"
}

steps() {
    expect 0 regressions --format json "${@:3}"
    gives ".steps | map($1)" "$2"
}

hash_of() {
    git rev-parse "$1" | jq -R .
}

@test "a regression is standing or fixed, and a spike or a change within the threshold is not a regression" {
    history stands 1 1 1 1 1 1 2 2 2 2 2 2
    history fixed 1 1 1 1 3 3 3 3 1 1 1 1
    history spike 1 1 1 1 1 9 1 1 1 1 1 1
    history small 1 1 1 1 1 1 1.03 1.03 1.03 1.03 1.03 1.03
    steps '[.benchmark, .status, (.ratio * 100 | round), .commit, .fixed_commit]' \
        "[[\"stands\",\"standing\",200,$(hash_of HEAD~5),null],[\"fixed\",\"fixed\",300,$(hash_of HEAD~7),$(hash_of HEAD~3)]]"
    steps .benchmark '["small"]' --threshold 2 --bench small
    steps .verdict '["regressed","improved"]' --all --bench fixed
    expect 0 regressions
    prints "1 standing regression, in 4 series over 12 commits."
}

@test "less of a rate is a regression, and more is not" {
    METRIC=fps history falls 60 60 60 60 30 30 30 30
    METRIC=fps history rises 30 30 30 30 60 60 60 60
    steps .benchmark '["falls"]'
}

@test "steps at one commit are one event, which names the range that was not measured" {
    history a 1 1 1 1 - - 2 2 2 2
    history b 5 5 5 5 - - 7 7 7 7
    steps '[.event, .commits_between, .previous_commit]' "[[0,2,$(hash_of HEAD~6)],[0,2,$(hash_of HEAD~6)]]"
    expect 0 regressions
    prints "bstore find $(git rev-parse --short=7 HEAD~6)..$(git rev-parse --short=7 HEAD~3) --bench '^a$'"
}

@test "one last result that is off is unconfirmed, and no step" {
    history a 1 1 1 1 1 1 2
    steps . '[]'
    gives '.unconfirmed | map(.commit)' "[$(hash_of HEAD)]"
}

@test "an acceptance is kept with its note, is carried by receipts, and can be undone" {
    history a 1 1 1 1 2 2 2 2
    history b 1 1 1 1 2 2 2 2
    expect 2 regressions --accept HEAD~3
    expect 2 regressions --accept HEAD --note why
    says "there is no regression at HEAD"
    expect 0 regressions --accept HEAD~3 --note 'exact rounding' --bench a
    undo=$(sed -n 's/^Take it back with: //p' <<<"$stderr")
    bstore export >"$HOME/all.jsonl"
    expect 0 import "$HOME/all.jsonl" --store "$HOME/other.db"
    steps '[.benchmark, .status, .note]' '[["b","standing",null],["a","accepted","exact rounding"]]' --store "$HOME/other.db"
    eval "$undo"
    steps .status '["standing","standing"]'
}

@test "no step spans two versions, and one of an earlier version is outdated" {
    cells a
    for time in 1 1 1 2 2 2; do script_times a "$time" && record --rounds 1; done
    sed -i 's/"name": "b"/&, "version": "2"/' bstore.json
    for time in 9 9 9; do script_times a "$time" && record --rounds 1; done
    steps '[.status, (.new | round)]' '[["outdated",2]]' --metric time
}

@test "a step that comes with a change of the machine's settings says so" {
    cells a
    for time in 1 1 1 2 2 2; do script_times a "$time" && OMP_NUM_THREADS=$time record --rounds 1; done
    expect 0 regressions --metric time
    prints "It may not be the code: the variable OMP_NUM_THREADS differs: 1, then 2."
}

@test "the main branch is the origin's default, as for continuous, even beside a branch named main" {
    git branch --quiet --move develop
    history a 1 1 1 1 1 2 2 2 2 2
    git branch main HEAD~8
    git update-ref refs/remotes/origin/develop HEAD
    git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/develop
    steps .branch '["develop"]'
}

@test "a topic branch's steps are its own" {
    git branch --quiet --move main
    history a 1 1 1 1 1
    git switch --quiet --create topic
    history a - - - - - 2 2 2
    git switch --quiet main
    steps .branch '["topic"]'
    steps . '[]' --branch main
    expect 2 regressions --branch topik
    says 'did you mean "topic"?'
}
