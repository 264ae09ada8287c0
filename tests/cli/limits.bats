#!/usr/bin/env bats
# Input past each limit of docs/config.md is refused within a second of CPU time and 1 GiB.
# bats file_tags=slow
# shellcheck disable=SC2016
load helpers

# Usage: refused WORDS ARGUMENT...
refused() {
    run --separate-stderr bash -c 'ulimit -t 1 -v 1048576 && exec bstore "$@"' - "${@:2}"
    equal "$status" 2
    says "$1"
}

# `grid(N)` has N axes of ten values.
make_json() {
    jq -nc 'def grid(n): [range(n) | {key: "p\(.)", value: [range(10)]}] | from_entries;'"$1"
}

config() {
    make_json "{benchmarks: [$1]}" >bstore.json
}

@test "cells, in one benchmark or in many, from a config" {
    config '{name: "a", command: ["x"], params: grid(30)}'
    refused "limit of 1000000" check
    config 'range(1000) | {name: "a\(.)", command: ["x"], params: grid(6)}'
    refused "limit of 1000000" check
}

@test "cells, from a program of libbstore's or nvbench's" {
    cat >many.c <<'END'
#include <bstore.h>
static void nothing(bstore_state *state) {}
int main(int argc, char **argv) {
    for (int i = 0; i < 1000; i++) {
        bstore_benchmark *benchmark = bstore_add("a", nothing);
        bstore_cells(benchmark, nothing);
        for (char axis[] = "a"; *axis < 'g'; ++*axis)
            bstore_axis(benchmark, axis, "0", "1", "2", "3", "4", "5", "6", "7", "8", "9");
    }
    return bstore_main(argc, argv);
}
END
    ${CC:-cc} -O1 -I"$BUILD/include" many.c "$BUILD/libbstore.a" -lm -o many
    config '{program: "many"}'
    refused "limit of 1000000" check
    make_json '{benchmarks: [{name: "a", axes: [range(30) | {name: "p\(.)", values: [{value: range(10)}]}]}]}' >list
    config '{nvbench: ["sh", "-c", "cat list"]}'
    refused "limit of 1000000" check
}

@test "cells, in a file of asv's" {
    make_json '{version: 2, commit_hash: "c", result_columns: ["result", "params"],
        results: ([range(100) | {key: "time_\(.)", value: [null, [grid(6)[]]]}] | from_entries)}' >many.json
    refused "limit of 1000000" import many.json
}

@test "axes" {
    config '{name: "a", command: ["x"], params: (grid(300) | map_values(1))}'
    refused "limit of 256" check
}

@test "names and values" {
    config '{name: ("a" * 4097), command: ["x"]}'
    refused 4096 check
    config '{name: "a", command: ["x"], params: {n: ("1" * 4097)}}'
    refused 4096 check
    rm bstore.json
    make_json '{results: [{command: ("a" * 1e6), parameters: {n: "a"}, times: [1]}]}' >long.json
    refused 4096 import long.json --commit v1
    printf 'benchmark,value\n%04097d,1\n' 0 >long.csv
    refused 4096 import long.csv --commit v1
    refused 4096 show --machine "$(printf %04097d 0)"
}

@test "the size of a file, or of a pipe without end" {
    truncate --size 100G huge.json
    for source in huge.json /dev/zero; do
        refused "256 MiB" check --config $source
        refused "256 MiB" import $source
    done
}

@test "nesting" {
    printf '{"a": %1000000s' '' | tr ' ' '[' >deep.json
    refused "limit of 1000 levels" check --config deep.json
    refused "limit of 1000 levels" import deep.json
}

@test "metrics of cells in a store" {
    printf 'commit,benchmark,value\nv1,a,1\n' >a.csv && printf 'commit,benchmark,value\nv1,b,1\n' >b.csv
    bstore import a.csv &>/dev/null
    sqlite3 .bstore/results.db "INSERT INTO measures VALUES (16777215, 'z', '{}', 'm', '', 0, 0, 'z')"
    refused "limit of 16777215" import b.csv
    stored 'map(.benchmark)' '["a"]'
}
