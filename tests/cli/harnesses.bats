#!/usr/bin/env bats
# Tests of programs that use the real Google Benchmark, or a double of nvbench.
load drivers

@test "a Google Benchmark program is run cell by cell, and its files join the same series" {
    c++ "$TOP/tests/doubles/google_suite.cc" -lbenchmark -o suite 2>/dev/null || skip "no Google Benchmark"
    configure '{"google_benchmark": "suite"}'
    expect 3 run --rounds 3 --format json
    gives "$TIMES | map([.benchmark, .params.ms, .reason // (.value * 1000 | round), .rounds])" \
        '[["broken",null,"no input",0],["scripted<char *>","2",2,3],["scripted<char *>","20",20,3]]'
    ./suite --benchmark_out=own.json &>/dev/null
    expect 0 gate --baseline own.json --metric time --format json
    gives '.rows | map(.verdict)' '["incomparable","unchanged","unchanged"]'
    expect 0 run --quick --param ms=20 --format json
    gives "$TIMES | length" 1
    expect 0 verify
}

@test "an nvbench program is run on each card alone, round by round" {
    export FAKE_CUDA_CARDS='Test H1/1/4,Test H2/2/4' CALLS=$BATS_TEST_TMPDIR/calls
    configure '{"nvbench": ["fake-nvbench"]}'
    expect 0 run --rounds 2 --param N=4 --format json
    gives "$TIMES | map([.device, .params.T, .reason // .samples // .value])" \
        '[["cuda:test-h1","F32",0.004],["cuda:test-h1","F64","no doubles"],["cuda:test-h2","F32",0.004],["cuda:test-h2","F64","no doubles"]]'
    equal "$(grep F32 "$CALLS" | sort | uniq --count | awk '{ print $1 }' | xargs)" "2 2"
}

@test "nvbench is never given an axis value that it would misread, nor a name that it takes for an index" {
    cat >nvbench <<'END'
#!/bin/sh
if [ "$1" = --jsonlist-benches ]; then
    echo '{"benchmarks": [{"name": "first", "axes": []}, {"name": "2d", "axes": [
        {"name": "T", "type": "type", "values": [{"input_string": "ns::half"}, {"input_string": "pair<a, b>"}]},
        {"name": "S", "type": "string", "values": [{"input_string": "1:2"}]}]}]}'
    exit
fi
output=$2 && shift 2 && echo "$*" >>"$HOME/calls"
jq -n '{devices: [], benchmarks: [{name: "2d", states: [["ns::half", "1"], ["pair<a, b>", "2"]] | map({
    axis_values: [{name: "T", value: .[0]}, {name: "S", value: "1:2"}],
    summaries: [{tag: "nv/cold/time/cpu/mean", data: [{name: "value", value: .[1]}]}]})}]}' >"$output"
END
    chmod +x nvbench && configure '{"nvbench": ["./nvbench"]}'
    expect 0 run --quick --bench 2d --format json
    gives "$TIMES | map([.params.T, .value])" '[["ns::half",1],["pair<a, b>",2]]'
    equal "$(cat "$HOME/calls")" $'--benchmark 1 --axis T=[ns::half,ns::half]\n--benchmark 1'
}

@test "a program that is of neither harness is reported as failed" {
    configure '{"google_benchmark": ["false"]}'
    expect 3 run
    prints "with --benchmark_list_tests=true it exited with status 1"
}
