#!/usr/bin/env bats
# Input past each limit of docs/config.md is refused before bstore does the work that it asks for.
# No test measures how long that takes. Where input could cause much work, it asks for so much that
# the work would exceed 1 GiB of memory or run far past the guard against a hang.
# shellcheck disable=SC2016
load helpers

# Usage: refused WORDS ARGUMENT...
# Runs bstore with 1 GiB of memory. It must exit with 2 and a message that has these words.
refused() {
    local limits='-t 60 -v 1048576'
    # ASan reserves terabytes of addresses, so it enforces the limit on memory itself.
    ! is_sanitized_build || limits='-t 60'
    run --separate-stderr env ASAN_OPTIONS="$ASAN_OPTIONS:hard_rss_limit_mb=1024:max_allocation_size_mb=1024" \
        bash -c "ulimit $limits"' && exec bstore "$@"' - "${@:2}"
    equal "$status" 2
    says "$1"
}

# Prints the JSON for a jq expression, in which `grid(N)` gives N axes of ten values each.
make_json() {
    jq -nc 'def grid(n): [range(n) | {key: "p\(.)", value: [range(10)]}] | from_entries;'"$1"
}

config() {
    make_json "{benchmarks: [$1]}" >bstore.json
}

@test "too many cells in a config are refused, in one benchmark or in many" {
    config '{name: "a", command: ["x"], params: grid(30)}'
    refused "limit of 1000000" check
    config 'grid(6) as $grid | range(10000) | {name: "a\(.)", command: ["x"], params: $grid}'
    refused "limit of 1000000" check
}

@test "too many cells in a libbstore or nvbench program are refused" {
    cat >many.c <<'END'
#include <bstore.h>
#include <stdlib.h>
static void nothing(bstore_state *state) {}
/* The refusal must come before more cells have been described than the limit allows. */
static void describe(bstore_state *state) {
    static long cells;
    if (++cells > 1000000)
        abort();
}
int main(int argc, char **argv) {
    for (int i = 0; i < 1000; i++) {
        bstore_benchmark *benchmark = bstore_add("a", nothing);
        bstore_cells(benchmark, describe);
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

@test "too many cells in an asv result file are refused" {
    make_json '{version: 2, commit_hash: "c", result_columns: ["result", "params"],
        results: ([[grid(6)[]] as $axes | range(10000) | {key: "time_\(.)", value: [null, $axes]}] | from_entries)}' >many.json
    refused "limit of 1000000" import many.json
}

@test "too many axes are refused" {
    config '{name: "a", command: ["x"], params: (grid(300) | map_values(1))}'
    refused "limit of 256" check
}

@test "names and values that are too long are refused" {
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

@test "a file that is too large, or that never ends, is refused" {
    truncate --size 100G huge.json
    for source in huge.json /dev/zero; do
        refused "256 MiB" check --config $source
        refused "256 MiB" import $source
    done
}

@test "JSON that is nested too deeply is refused" {
    printf '{"a": %1000000s' '' | tr ' ' '[' >deep.json
    refused "limit of 1000 levels" check --config deep.json
    refused "limit of 1000 levels" import deep.json
}

@test "a store that has its limit of metrics refuses another, and keeps what it has" {
    printf 'commit,benchmark,value\nv1,a,1\n' >a.csv && printf 'commit,benchmark,value\nv1,b,1\n' >b.csv
    bstore import a.csv &>/dev/null
    sqlite3 .bstore/results.db "INSERT INTO measures VALUES (16777215, 'z', '{}', 'm', '', 0, 0, 'z')"
    refused "limit of 16777215" import b.csv
    stored 'map(.benchmark)' '["a"]'
}
