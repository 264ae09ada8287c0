#!/usr/bin/env bats
# Tests of axes that are ranges or powers, and of the options that narrow a plan.
# shellcheck disable=SC2154 # `run` sets $stderr
load drivers

axis() {
    configure "{\"name\": \"a\", \"command\": [\"true\", \"{n}\"], \"params\": {\"n\": $1}, ${2:-}}"
}

values_are() {
    expect 0 check --format json "${@:2}"
    gives '.cells | map(.params.n) | join(" ")' "\"$1\""
}

@test "a range steps or multiplies, and powers become their numbers" {
    axis '{"from": 1, "to": 4}' && values_are "1 2 3 4"
    axis '{"from": -0.3, "to": 0.3, "step": 0.1}' && values_are "-0.3 -0.2 -0.1 0 0.1 0.2 0.3"
    axis '{"from": "2^10", "to": "2^20", "times": 32}' && values_are "1024 32768 1048576"
    axis '{"from": 1, "to": "10^3", "times": 10}' && values_are "1 10 100 1000"
    axis '{"from": 1, "to": 9, "times": 2}' && values_are "1 2 4 8"
    axis '{"numbers": ["2^40", 3, "10^6"]}' && values_are "1099511627776 3 1000000"
}

@test "a range that is wrong says what and where, and a huge one is refused" {
    while IFS='|' read -r written message; do
        axis "$written"
        expect 2 check
        says "bstore.json:1: "
        says "$message"
    done <<'END'
{"from": 1}|needs "from" and "to"
{"from": 5, "to": 1}|swap them
{"from": 1, "to": 5, "step": 0}|needs a "step" above 0
{"from": 0, "to": 5, "times": 2}|a "from" above 0
{"from": 1, "to": 5, "step": 1, "times": 2}|keep one
{"from": 1, "to": "2**20"}|such as "2^20"
{"from": 1, "to": "2^99"}|up to 2^53
{"form": 1, "to": 2}|did you mean "from"?
{"from": 1, "to": "2^40"}|over the limit
{"numbers": [1024, "2^10"]}|has "1024" twice
END
}

@test "text in a list stays as it is written, and a power there gets a warning" {
    axis '["2^10", "1..3"]' && values_are "2^10 1..3"
    says 'the command gets 2^10 as it is written'
}

@test "--param and the rules of cells take a power or a range" {
    axis '{"from": "2^10", "to": "2^14", "times": 2}' '"cells": [{"when": {"n": "2^11..2^12"}, "smoke": true}, {"when": {"n": "2^14"}, "smoke": true}]'
    values_are "2048 4096 16384" --smoke
    values_are "1024 8192 16384" --param n=2^10 --param n=5000..2^20
    expect 2 run --quick --param n=2^20..2^30
    says "names none"
}

@test "a program declares ranges, and reads a power as its number" {
    cat >ranges.c <<'END'
#include <bstore.h>
static void body(bstore_state *state) {
    while (bstore_keep_running(state)) {}
    bstore_metric(state, "read", (double)bstore_int(state, "n"), "", BSTORE_LOWER_IS_BETTER);
}
int main(int argc, char **argv) {
    bstore_range(bstore_add("a", body), "n", -2, 5, 3);
    bstore_size_range(bstore_add("b", body), "n", INT64_C(1) << 60, INT64_MAX, 4);
    bstore_size_axis(bstore_add("c", body), "n", "2^20", "10^3");
    return bstore_main(argc, argv);
}
END
    ${CC:-cc} -O1 -I"$BUILD/include" ranges.c "$BUILD/libbstore.a" -lm -o ranges
    configure '{"program": "./ranges"}'
    values_are "-2 1 4 1152921504606846976 4611686018427387904 2^20 10^3"
    expect 0 run --quick --bench c --param n=1048576 --format json
    gives '[.results[] | select(.metric == "read") | [.params.n, .value]]' '[["2^20",1048576]]'
}

@test "--memory-fraction replaces the config's" {
    axis '[1, 2]' '"backends": ["cuda"], "size_axes": ["n"], "cells": [{"when": {"n": 2}, "memory": "2^31"}]'
    for choice in 0.49=skip 0.5=run 60%=run; do
        expect 0 run --dry-run --memory-fraction "${choice%=*}" --format json
        gives '.cells[1].action' "\"${choice#*=}\""
    done
    expect 2 run --dry-run --memory-fraction 50
    says "such as 0.5 or 50%"
}

@test "--device gpu is every GPU of any back end, to measure and to read" {
    configure '{"name": "a", "command": ["true"], "backends": ["cpu", "cuda", "hip", "opencl"]}'
    export FAKE_HIP_CARDS='Test MI/2/8'
    expect 0 run --rounds 1 --device gpu --format json
    gives '[.runs[].device]' '["cuda:test-h1","hip:test-mi"]'

    # An OpenCL GPU is known only by what its run says. This one is the CPU's run in disguise.
    expect 0 run --rounds 1 --device cpu
    bstore rename device "$(bstore devices --format json | jq -r '.devices[0].id')" opencl:gfx1100
    expect 0 show HEAD --device gpu --format json
    gives '[.runs[].device]' '["cuda:test-h1","hip:test-mi"]'
    bstore rename device hip:test-mi opencl:gfx942
    expect 0 show HEAD --device gpu --format json
    gives '[.runs[].device]' '["cuda:test-h1","opencl:gfx942"]'

    FAKE_CUDA_CARDS='' FAKE_HIP_CARDS='' expect 2 run --device gpu
    says "this host has no device 'gpu'"
}
