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

# Imports 40 commits. Each argument has a benchmark, its value of n, the commit from which it takes
# twice as long, and the last commit that has it. With "ramp", the commit before the step is halfway.
stepped_history() {
    printf '%s\n' "$@" | awk '
        BEGIN { print "commit,benchmark,param:n,time" }
        { name[NR] = $1; n[NR] = $2; at[NR] = $3; last[NR] = $4; ramp[NR] = $5 }
        END { for (c = 10; c < 50; c++) for (i = 1; i <= NR; i++) if (c <= last[i])
                  printf "c%d,%s,%s,%f\n", c, name[i], n[i],
                      (c >= at[i] ? 2 : ramp[i] && c == at[i] - 1 ? 1.4133 : 1) + c % 3 / 1000 }' >rows.csv
    expect 0 import rows.csv
}

@test "the regression of a benchmark that is no longer measured does not stand" {
    stepped_history "kept 1 20 49" "gone 1 25 35" "late 1 30 47"
    expect 0 regressions --format json
    gives '[.steps[] | [.benchmark, .status, .last_commit]] | sort' \
        '[["gone","retired","c35"],["kept","standing","c49"],["late","standing","c47"]]'
    expect 0 regressions
    prints "last measured at c35"
    prints "2 standing regressions"
}

@test "one run of the whole suite retires a benchmark, and runs of a part of it do not" {
    timed_by_files a b
    for time in 1 1 1 1 1 2 2 2 2; do
        echo $time >b && record
    done
    for _ in 1 2 3 4; do record --bench '^a$'; done
    expect 0 regressions --format json
    gives '[.steps[].status]' '["standing"]'
    edit_config '.benchmarks |= map(select(.name == "a"))'
    record
    expect 0 regressions --format json
    gives '[.steps[].status]' '["retired"]'
}

@test "each acceptance at one commit keeps its own note, and a range stands for its end" {
    stepped_history "a 1 20 49" "b 1 20 49" "c 1 20 49"
    expect 0 regressions --accept c19..c20 --bench '^a$' --note first
    expect 0 regressions
    prints "Accepted for 1 series of a: first"
    expect 0 regressions --accept c20 --note rest
    expect 0 regressions --format json
    gives '[.steps[] | [.benchmark, .note]] | sort' '[["a","first"],["b","rest"],["c","rest"]]'
    expect 0 regressions --format json
    gives '.events[0].acceptances' '["Accepted for 1 series of a: first","Accepted for 2 series of b, c: rest"]'
}

@test "an acceptance leaves out a step that is listed under another commit" {
    stepped_history "a 1 20 49" "a 2 21 49 ramp" "b 1 21 49" "b 2 21 49"
    expect 0 regressions --format json
    gives '[.steps[] | select(.benchmark == "a" and .params.n == "2") | .likely_after, .likely_by]' '["c19","c21"]'
    expect 0 regressions --accept c20 --note meant
    expect 0 regressions --format json
    gives '[.steps[] | select(.status == "accepted") | [.benchmark, .params.n]]' '[["a","1"]]'
    expect 0 export --output all.jsonl
    expect 0 import all.jsonl --store other.db
    expect 0 regressions --format json --store other.db
    gives '[.steps[] | select(.status == "accepted")] | length' 1
}
