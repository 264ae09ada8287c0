#!/usr/bin/env bats
# --settle, and pairing two variants of one revision.
# shellcheck disable=SC2154 # `run` sets $stderr
load helpers

ROWS='.rows | map([.params.k, .verdict, .pairs != null])'

# Records two commits on a busy machine. Only the cell that became ten times slower gets a verdict.
record_doubtful() {
    export LOAD=busy
    work "same 1" "slower 1" "clear 1"
    expect 0 run --rounds 2
    work "same 1" "slower 1.1" "clear 10"
    expect 0 run --rounds 2
}

@test "compare --settle pairs only the inconclusive cells, and stores the pairing" {
    record_doubtful
    local settled='[["same","unchanged",true],["slower","regressed",true],["clear","regressed",false]]'
    expect 0 compare HEAD~ HEAD --settle --format json
    says "Pairing 2 inconclusive cells."
    gives "$ROWS" "$settled"
    gives .settle_command null
    expect 0 compare HEAD~ HEAD --format json
    gives "$ROWS" "$settled"
    expect 0 compare HEAD~ HEAD --settle
    lacks "$stderr" Pairing
    expect 0 show HEAD --format json
    gives '.runs | map(.purpose)' '["run","settle"]'
}

@test "gate --settle fails on what the recorded runs left open, against a revision or a baseline" {
    record_doubtful
    expect 0 baseline HEAD~ --output "$HOME/baseline.json"
    expect 0 gate HEAD~ HEAD --param k=slower
    equal "${lines[-1]}" "To settle the inconclusive rows by pairing: bstore gate 'HEAD~' HEAD --param k=slower --settle"
    expect 1 gate --baseline "$HOME/baseline.json" --param k=slower --settle --format json
    gives "$ROWS" '[["slower","regressed",true]]'
    expect 0 gate HEAD~ HEAD --param k=same --strict --settle
}

@test "--settle pairs uncommitted changes only while the tree still has them" {
    export LOAD=busy
    work "x 1"
    expect 0 run --rounds 2
    echo "x 1.1" >work
    expect 0 run --rounds 2
    echo "x 1.2" >work
    expect 2 compare HEAD HEAD+dirty --settle
    says "the working tree has changed since"
    echo "x 1.1" >work
    expect 0 compare HEAD HEAD+dirty --settle --format json
    gives "$ROWS" '[["x","regressed",true]]'
}

@test "a cell that --settle cannot measure keeps its recorded values" {
    cells x
    echo '*.jsonl' >.gitignore
    script_times x 1 2 3
    record
    script_times x 1 3 4
    record
    expect 0 compare HEAD~ HEAD --settle --metric time --format json
    says "b k=x could not be paired, and keeps its recorded values"
    gives "$ROWS" '[["x","inconclusive",false]]'
    expect 0 compare HEAD~ HEAD --metric time --format json
    gives "$ROWS" '[["x","inconclusive",false]]'
}

@test "--settle says so when the cells are of another machine, or git lacks a side" {
    printf 'commit,benchmark,value,unit\n' >times.csv
    printf '%s,b,%s,s\n' old 1 old 2 old 3 new 1 new 3 new 4 >>times.csv
    work "x 1"
    expect 0 import times.csv --machine elsewhere
    expect 2 compare old new --settle
    says "cannot be paired on"
    expect 2 compare old new --settle --machine elsewhere
    says "git has no commit old here to build"
}

@test "continuous --across pairs two values of an axis, and compare --across then uses that" {
    work "naive 2.4" "tiled 1" "other 1"
    LOAD=busy expect 0 run --rounds 2
    local row='.rows | map([.old_key.params.k, .params.k, .verdict, .pairs, (.ratio * 100 | round)])'
    expect 0 continuous --across k=tiled,naive --format json
    gives "$row" '[["tiled","naive","regressed",8,240]]'
    expect 0 compare HEAD --across k=naive,tiled --format json
    gives "$row" '[["naive","tiled","improved",8,42]]'
    expect 0 compare HEAD --across k=tiled,other --format json
    gives '.rows | map([.pairs, .ratio])' '[[null,1]]'
    expect 2 continuous --across k=tiled,tiles
    says "no cell matches"
    expect 2 continuous --across k=tiles,tiled
    says "tiles"
    expect 2 continuous --across device=cpu,cuda
    says "only environments and the values of an axis can be paired"
}

@test "continuous --across pairs two environments" {
    configure_noisy '"environments": {"fast": {}, "slow": {"env": {"SLOWDOWN": "1.08"}}, "unused": {}}'
    work "x 1" "y 2"
    expect 0 continuous --across environment=fast,slow --format json
    gives '.rows | map([.environment, .verdict, .pairs, (.ratio * 100 | round)])' '[["slow","regressed",8,108],["slow","regressed",8,108]]'
    stored 'map(.environment) | unique' '["fast","slow"]'
    expect 0 compare HEAD --across environment=fast,slow
    prints "B worse"
}
