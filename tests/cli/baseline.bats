#!/usr/bin/env bats
# Tests of `baseline` and `gate --baseline`.
# shellcheck disable=SC2016,SC2154 # `run` sets $stderr
load drivers

FILE=../baseline.json

gate() {
    expect "$1" gate --baseline $FILE --metric time "${@:2}"
}

edit() {
    jq "$2" "$1" >../edited && mv ../edited "$1"
}

baseline_has() {
    equal "$(jq -c "$1" $FILE)" "$2"
}

one_cell() {
    cells a && script_times a 1 && record "$@"
    expect 0 baseline --output $FILE
}

@test "a baseline judges a fresh store on another host" {
    one_cell --machine runner-1
    says "cannot tell how much whole runs vary"
    rm -r .bstore
    record --machine runner-2
    gate 0
    script_times a 1.2 && record --machine runner-3
    gate 1 --format json
    gives '.rows[0] | [.machine, .old, .ratio, .verdict]' '["runner-3",1,1.2,"regressed"]'
    gate 0 HEAD~
    echo fail >a.jsonl && record
    gate 3
}

# The standard deviation of the logarithms is 0.0504, by numpy.
@test "the spread is over all runs of the model on any host, and keeps such noise from failing the gate" {
    cells a
    for level in 1.00 1.08 0.95 1.05 0.93 1.02 0.97 1.00; do
        script_times a $level && record --machine "runner-$level"
    done
    expect 0 baseline --output $FILE
    baseline_has '.entries[0].results[0] | [.metric, .value, .runs, .run_spread]' '["time",1,8,0.05]'
    rm -r .bstore
    script_times a 1.08 && record
    gate 0 && prints inconclusive
    script_times a 1.3 && record
    gate 1
}

@test "the file is the same each time, with a line for each result and no host name" {
    cells b a && script_times a 1 1.1 1.3 && script_times b 2 && record --machine secret
    expect 0 baseline --output $FILE
    cp $FILE first
    expect 0 baseline --output $FILE
    cmp first $FILE
    expect 0 baseline --output $FILE --param k=a
    cmp first $FILE
    equal "$(grep -c '^ *{"benchmark".*},\?$' $FILE)" 6
    lacks "$(cat $FILE)" secret
}

@test "a count is kept to its last digit, for a tolerance of zero" {
    cells a && echo '{"instructions": 123456789}' >a.jsonl && record
    expect 0 baseline --output $FILE
    expect 0 gate --baseline $FILE --metric instructions --tolerance-pct 0
    echo '{"instructions": 123456790}' >a.jsonl && record
    expect 1 gate --baseline $FILE --metric instructions --tolerance-pct 0
}

@test "other build lines, variables or models are refused by name, unless allowed or skipped" {
    one_cell
    edit bstore.json '.build = ["true"] | .environments.default.env.FLAGS = "-O3"'
    script_times a 2 && record
    gate 2
    says 'the build lines differ: none there, and ["true"] here; the variables differ: none there, and {"FLAGS":"-O3"} here'
    gate 1 --allow-mismatch && says "warning: no entry"
    gate 0 --skip-if-no-baseline && prints "The gate is skipped"
    expect 0 baseline --output $FILE
    gate 0
    edit $FILE '.entries[0].device = "cpu:other"'
    gate 2 && says "The nearest is for cpu:other, environment default; the device model differs"
}

@test "a renamed environment that declares the same still matches" {
    one_cell
    edit bstore.json '.environments.renamed = {}' && record
    gate 0 --strict
}

@test "cards of one model share an entry, and writing one back end or cell keeps the others" {
    export FAKE_CUDA_CARDS='Test H1/1/4,Test H1/2/4'
    cells a b && edit bstore.json '.benchmarks[0].backends = ["cpu", "cuda"]'
    script_times a 1 && script_times b 1 && record
    expect 0 baseline --output $FILE --backend cuda
    baseline_has '[.entries[].device]' '["cuda:test-h1"]'
    gate 2
    gate 0 --backend cuda --format json
    gives '[.rows[].device] | unique | length' 2
    script_times a 2 && script_times b 2 && record
    expect 0 baseline --output $FILE --backend cpu
    expect 0 baseline --output $FILE --backend cuda --param k=b
    baseline_has '[.entries[] | [.results[] | select(.metric == "time").value]]' '[[2,2],[1,2]]'
}

@test "writing the file says which cells it drops, and why" {
    cells a b c && script_times a 1 && script_times b 1 && script_times c 1 && record
    expect 0 baseline --output $FILE
    record --param k=b
    expect 0 baseline --output $FILE --param k=b
    lacks "$stderr" dropped
    expect 0 baseline --output $FILE
    says "dropped 2 cells, such as b k=a, which this revision has no values for"

    edit bstore.json '.build = ["true"]' && record
    expect 0 baseline --output $FILE --param k=c
    says "dropped 1 cell, namely b k=b, whose values are of another build"
}

@test "a value that a failure replaces is named too" {
    timed_by_files a b && record && expect 0 baseline --output "$HOME/baseline.json"
    echo broken >b && record
    expect 0 baseline --output "$HOME/baseline.json" && says "dropped 1 cell, namely b,"
}

@test "the default revision is the tree as it was last measured" {
    one_cell
    script_times a 2 && bstore run --rounds 3 &>/dev/null
    gate 1 && prints "HEAD+dirty"
    git checkout --quiet .
    gate 0
}

@test "a missing baseline may be skipped, and a damaged or foreign one is neither skipped nor overwritten" {
    cells a && script_times a 1 && record
    gate 2 && says "Write one with: bstore baseline"
    gate 0 --skip-if-no-baseline
    expect 2 baseline --output bstore.json && says "is not a baseline"
    git diff --quiet
    expect 0 baseline --output $FILE
    sed -i 's/"value":1,/"value":"1",/' $FILE
    gate 2 --skip-if-no-baseline && says 'baseline.json:10: "value" must be a finite number'
    echo '{"schema_version": 2}' >$FILE
    gate 2 && says "a later bstore"
}

@test "an environment that was not measured is lost coverage, and a back end a warning" {
    cells a && edit bstore.json '.benchmarks[0].backends = ["cpu", "cuda"] | .environments = {x: {}, y: {}}'
    script_times a 1 && record
    expect 0 baseline --output $FILE
    record --backend cpu --environment x
    gate 1 --strict
    prints "1 lost coverage"
    says "the baseline has cuda:test-h1, and no such device was measured"
    gate 0 --strict --environment x
}

@test "changes that were not measured are warned of" {
    one_cell
    gate 0 && lacks "$stderr" "working tree"
    script_times a 5
    gate 0 && says "the working tree has changes that these results lack"
    expect 0 run --rounds 3
    gate 1 && lacks "$stderr" "working tree"
    script_times a 1.01
    gate 1 && says "the working tree has changes that these results lack"
}
