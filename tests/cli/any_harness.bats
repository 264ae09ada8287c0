#!/usr/bin/env bats
# Tests of "harness" entries. The script "suite" stands for a harness: it prints the file "out", and
# counts its executions.
# shellcheck disable=SC2016,SC2154
load helpers

# Usage: prints_go NAME:NANOSECONDS...
prints_go() {
    printf 'Benchmark%s ns/op\n' "${@/:/$' \t1\t '}" >out
    echo 'echo >>"$HOME/executions"; cat out; [ ! -e fails ]' >suite
    configure '{"harness": ["sh", "suite"]}'
}

@test "each execution is a round of every cell, and its output continues imported series" {
    prints_go A/n=1:5 B:7
    expect 0 run --rounds 3 --format json
    gives '.results | map([.benchmark, .params, .rounds, (.value * 1e9 | round)])' '[["BenchmarkA",{"n":"1"},3,5],["BenchmarkB",{},3,7]]'
    equal "$(wc -l <"$HOME/executions")" 4
    expect 0 gate --baseline out
}

@test "a pairing finds the slow cell with shared executions, and find names its commit" {
    prints_go A:100 B:100 Gone:1
    commit && prints_go A:100 B:200 New:1
    slow=$(git rev-parse --short=7 HEAD)
    commit
    expect 1 continuous HEAD~3 HEAD --pairs 8 --format json
    gives '.rows | map([.benchmark[9:], .verdict]) | sort' '[["A","unchanged"],["B","regressed"],["Gone","removed"],["New","added"]]'
    # Each side is listed once, paired eight times, and run five times for its cell without a partner.
    equal "$(wc -l <"$HOME/executions")" 28
    expect 1 gate HEAD~3 HEAD
    [[ $output$stderr != *"bstore explain"* ]]
    run bstore find HEAD~3..HEAD --bench BenchmarkB
    prints "$slow"
}

@test "cells that share executions run out of budget together" {
    prints_go A:1 B:1 C:1
    sed -i '1i sleep 0.05' suite && commit
    expect 0 run --rounds 50 --budget 0.01 --format json
    gives '.results | map(.rounds)' '[3,3,3]'
}

@test "a harness that gives only a rate is judged by that" {
    echo 'cp out result.json' >suite
    for rate in 100 50; do
        echo "{\"a\": {\"throughput\": {\"value\": $rate}}}" >out
        configure '{"harness": ["sh", "suite"], "results": "result.json", "format": "bencher"}'
    done
    expect 1 continuous HEAD~ HEAD --format json
    gives '.rows | map([.metric, .verdict])' '[["ops_per_second","regressed"]]'
}

@test "a harness that fails keeps what it measured, and an old file is never taken for its results" {
    prints_go A:1
    touch fails && commit
    expect 3 run --rounds 1 --format json
    gives '.results | map([.benchmark, .status])' '[["BenchmarkA","ok"],["sh suite","failed"]]'
    configure '{"harness": ["sh", "-c", "cat out; exec sleep 60"], "timeout": 1}'
    expect 3 run --rounds 1 --format json
    gives '.results | map(.status)' '["ok","timeout"]'
    configure '{"harness": ["true"], "results": "old.txt"}'
    cp out old.txt
    expect 3 run --rounds 1 --format json
    gives '.results | map(.status)' '["failed"]'
    contains "$output" "old.txt"
}

@test "init recognises projects of other harnesses, and writes configs that bstore reads" {
    while read -r file text harness; do
        mkdir "$harness" && echo "$text" >"$harness/$file"
        expect 0 init "$harness"
        prints "own benchmarks ($harness)"
        expect 0 machine --config "$harness/bstore.json"
    done <<'END'
Cargo.toml criterion criterion
Cargo.toml [package] libtest
go.mod module go
pom.xml jmh-core jmh-maven
build.gradle.kts me.champeau.jmh jmh-gradle
package.json "vitest" vitest
pyproject.toml pytest-benchmark pytest-benchmark
END
}
