#!/usr/bin/env bats
# Undisturbed sampling, on the scripted machine of tests/doubles/noisy-worker.
# shellcheck disable=SC2030,SC2031 # each test exports its own LOAD
load helpers

ROWS='.rows | map([.params.k, .verdict, .sampling, (.ratio * 100 | round)])'

@test "undisturbed samples give verdicts where the plain ones vary by half" {
    export LOAD=spells
    work "same 1" "slower 1"
    expect 0 run
    prints "undisturbed"
    prints "Other work on the machine disturbed"
    work "same 1" "slower 1.1"
    expect 0 run
    expect 0 compare HEAD~ HEAD --format json
    gives "$ROWS" '[["same","unchanged","undisturbed",100],["slower","regressed","undisturbed",110]]'
    expect 1 gate HEAD~ HEAD
    prints "2 times were compared by undisturbed samples."
    stored 'map(select(.metric == "time") | [.sampling, .disturbed > 0.3, .disturbed < 0.8]) | unique' '[["undisturbed",true,true]]'
}

@test "a cost that comes once in 100 calls and adds a fifth is found, with short calls and long" {
    work "brief 0.1" "usual 1" "long 8"
    expect 0 run
    work "brief 0.1 flush" "usual 1 flush" "long 8 flush"
    expect 0 run
    expect 0 compare HEAD~ HEAD --format json
    gives '.rows | map([.verdict, .sampling, .ratio > 1.1, .ratio < 1.3]) | unique' '[["regressed","undisturbed",true,true]]'
}

@test "a slower clock is no regression, and the table says that it allows for it" {
    work "x 1"
    expect 0 run
    work "x 1"
    CLOCK=1.08 expect 0 run
    expect 0 compare HEAD~ HEAD --format json
    gives '.rows | map([.verdict, (.new / .old * 100 | round), (.ratio * 100 | round)])' '[["unchanged",108,100]]'
    expect 0 compare HEAD~ HEAD
    prints "clock ran 7.4% slower for the new side"
}

@test "a core that is never free gives verdicts under an equal load, which are not called undisturbed" {
    work "same 1" "slower 1"
    expect 0 run --bench b --param k=same
    export LOAD=steady
    work "same 1" "slower 1"
    expect 0 run
    work "same 1" "slower 1.1"
    expect 0 run
    expect 0 compare HEAD~ HEAD --format json
    gives "$ROWS" '[["same","unchanged","shared core",100],["slower","regressed","shared core",110]]'
    # Against the calm run, only the plain values are alike, and their ratio of 1.5 proves nothing.
    expect 0 compare HEAD~2 HEAD~ --param k=same --format json
    gives "$ROWS" '[["same","inconclusive","plain",150]]'
}

@test "without enough undisturbed samples a result says so, and a large change is only inconclusive" {
    export LOAD=busy
    work "x 1"
    expect 0 run
    prints "too few"
    work "x 1.1"
    expect 0 run
    stored 'map(select(.metric | test("time")) | [.metric, .sampling, .disturbed]) | unique' '[["time","disturbed",1]]'
    expect 0 compare HEAD~ HEAD
    prints "inconclusive  too few undisturbed samples"
    equal "${lines[-1]}" "To settle the inconclusive rows by pairing: bstore compare 'HEAD~' HEAD --settle"
}

@test "threads, waits, long calls, an earlier worker and --sampling plain keep plain samples only" {
    work "x 1"
    THREADS=1 expect 0 run
    WAITS=1 expect 0 run
    expect 0 run --sampling plain
    work "x 100"
    expect 0 run
    configure "{\"program\": \"$TOP/tests/doubles/shell-worker\"}"
    expect 0 run --param reply=good
    stored 'map(select(.metric | test("time")) | [.metric, .sampling])' \
        '[["time","threads"],["time","waits"],["time","plain"],["time","long calls"],["time","plain"]]'
}

@test "turning undisturbed samples on makes no step, and a step across the change is still found" {
    export LOAD=steady
    for _ in 1 2 3 4; do
        work "same 1" "slower 1"
        expect 0 run --sampling plain --rounds 2
    done
    # The plain values stay at 1.5 times the undisturbed ones.
for _ in 1 2 3 4; do
        work "same 1" "slower 2"
        PLAIN_SLOWDOWN=1.5 LOAD=spells expect 0 run --rounds 2
    done
    expect 0 regressions --all --format json
    gives '[.steps, .unconfirmed] | map(map([.params.k, .method, (.ratio * 100 | round)]))' '[[["slower","plain",200]],[]]'
    expect 0 history b --param k=same --format json
    gives '.points | map([.method, (.value * 1e5 | round)]) | unique' '[["plain",15],["undisturbed",10]]'
    expect 0 history b --param k=same
    prints "not sampled like the row above"
    expect 0 compare HEAD~4 HEAD~3 --param k=same --format json
    gives "$ROWS" '[["same","inconclusive","plain",100]]'
}

@test "the short samples of a pairing are not compared with an ordinary run, and draw no step" {
    for _ in 1 2 3; do
        work "x 1"
        expect 0 run --rounds 3
    done
    for _ in 1 2 3; do
        work "x 1"
        expect 0 continuous HEAD~ HEAD
    done
    expect 0 compare HEAD~4 HEAD --format json
    gives "$ROWS" '[["x","unchanged","plain",100]]'
    expect 0 regressions --all --format json
    gives '[.steps, .unconfirmed]' '[[],[]]'
    expect 0 history --format json
    gives '.points | map([.basis, (.value * 1e5 | round)]) | unique' '[["undisturbed",10]]'
}

@test "a baseline keeps the undisturbed value, as a multiple of the plain one" {
    export LOAD=spells
    work "same 1" "slower 1"
    expect 0 run
    expect 0 baseline --output "$HOME/baseline.json"
    equal "$(jq -c '.entries[0].results | map(.undisturbed_time.ratio * .value * 1e5 | round)' "$HOME/baseline.json")" '[10,10]'
    work "same 1" "slower 1.1"
    expect 0 run
    expect 1 gate --baseline "$HOME/baseline.json" --format json
    gives "$ROWS" '[["same","unchanged","undisturbed",100],["slower","regressed","undisturbed",110]]'
    jq '.entries[0].results[].value *= 2' "$HOME/baseline.json" >"$HOME/edited.json"
    expect 0 gate --baseline "$HOME/edited.json" --format json
    gives '.rows | map(.ratio * 100 | round)' '[50,55]'
}

@test "the sides of two different pairings are not taken for one" {
    for _ in 1 2 3 4; do work "x 1"; done
    expect 0 continuous HEAD~3 HEAD~2 --pairs 3
    SPEED=1.15 expect 0 continuous HEAD~ HEAD --pairs 3
    expect 0 compare HEAD~2 HEAD --format json
    gives '.rows | map([.verdict, .note])' '[["inconclusive","the sides are of two different pairings"]]'
}
