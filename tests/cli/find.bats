#!/usr/bin/env bats
# Tests of `find`, on a command whose times are scripted.
load helpers

# Makes a commit for each time. The time "x" makes its build fail, and "fail" its benchmark.
history() {
    cells a steady
    jq '.build = ["test ! -e broken"]' bstore.json >edited && mv edited bstore.json
    script_times steady 1
    for time; do
        rm -f broken
        script_times a "$time"
        [[ $time != x ]] || touch broken
        [[ $time != fail ]] || echo fail >a.jsonl
        commit "takes $time"
    done
}

found() {
    expect 0 find "$1" --metric time --pairs 8 --budget 1h --format json
    gives '.found[0] | [.commit, .params.k, (.ratio * 100 | round)]' "[\"$(git rev-parse "$2")\",\"a\",$3]"
}

@test "it names the commit with its paired ratio, and a second search measures nothing" {
    history 1 1 1 1.02 1.02 1.53 1.53 1.53 1.53
    found HEAD~8..HEAD HEAD~3 150
    gives '[.found[0] | .low <= .ratio and .ratio <= .high, .pairs]' '[true,8]'
    expect 0 find HEAD~8..HEAD --metric time --pairs 8 --budget 1h
    prints "The first bad commit is $(git rev-parse --short=7 HEAD~3): takes 1.53"
    prints "with 0 new comparisons"
}

@test "it steps over commits that do not build or run, and names those that may be the cause" {
    history 1 1 fail x 1 x 2
    found HEAD~6..HEAD HEAD 200
    gives '.found[0].untested' "[\"$(git rev-parse HEAD~)\"]"
    says "stepped over"
    found HEAD~6..HEAD HEAD 200
    says "it did not build before"
}

@test "recorded results settle what they can, so only the last pair is measured" {
    history 1 1 1 2 2
    expect 0 run HEAD~4..HEAD --rounds 3
    expect 0 run HEAD~4 --rounds 3
    found HEAD~4..HEAD HEAD~ 200
    gives .measured 1
    found HEAD~4..HEAD HEAD~ 200
    gives .measured 0
}

@test "a range that got no worse, or only gradually, and an argument that is not a range are refused" {
    history 1 1.03 1.06 1.09 1
    expect 2 find HEAD~4..HEAD --metric time --pairs 8 --budget 1h
    says "no cell chosen is clearly worse"
    expect 2 find HEAD~4..HEAD~ --metric time --pairs 8 --budget 1h
    says "may be gradual"
    echo fail >a.jsonl && commit
    expect 2 find HEAD~..HEAD --pairs 8 --budget 1h --metric time
    says "b k=a has no value at the end"
    expect 2 find HEAD
    says "is no range"
    expect 2 find
    says "name a good and a bad revision"
}
