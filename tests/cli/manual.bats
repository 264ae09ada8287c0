#!/usr/bin/env bats
# Runs the commands and code that the manual shows. install.bats, slurm.bats and tutorial.bats test
# their own pages, and pages.bats checks that no page was left out.
# shellcheck disable=SC2016,SC2154
load drivers

# Makes a project with two release tags, a topic branch, and a benchmark whose every metric is
# scripted. MORE may hold further keys for that benchmark.
project() {
    echo '{"time": 1, "cpu_time": 1, "peak_rss": 1}' >a.jsonl
    configure "{\"name\": \"axpy\", \"command\": [\"report\", \"a\"], ${MORE:-}}"
    git branch -m main && git tag v1.0
    commit && git tag v2.0
    git branch topic "$(git commit-tree -p HEAD -m topic 'HEAD^{tree}')"
    commit
}

@test "each block of the manual is a shell example, a named file or output" {
    cd "$TOP/docs"
    equal "$(awk '/^```/ && (inside = !inside) && NF == 1 && !/^```(sh|text)$/ { print FILENAME, FNR }' ../README.md ./*.md)" ""
}

@test "each link between pages leads to a heading" {
    cd "$TOP/docs"
    while IFS=':#' read -r from page heading; do
        page=${page#](}
        sed -n 's/^#* //p' "${page:+$(dirname "$from")/}${page:-$from}" | tr 'A-Z ' a-z- | tr -dc 'a-z\n-' |
            grep -qx "$heading" || fail "$from: no $page#$heading"
    done < <(grep -oP '\]\([a-z/.]*#[^)]+' ../README.md ./*.md)
}

# bats test_tags=unsanitized
@test "the README leads to a verdict and a site" {
    follow ../README.md
    # The times are real, so a busy machine may change the verdicts. The page must print each cell's.
    expect 0 compare HEAD~ HEAD --metric time --format json
    gives '.rows | map([.params.n, .ratio > 0, .low > 0, (.verdict | IN("regressed", "inconclusive", "unchanged", "improved"))])' \
        '[["1000",true,true,true],["10000",true,true,true],["100000",true,true,true]]'
    while read -r n verdict; do
        grep -qE "^sum n=$n +time .* to .* $verdict" "$HOME/follow.log" || fail "no verdict for n=$n in: $(cat "$HOME/follow.log")"
    done < <(jq -r '.rows[] | "\(.params.n) \(.verdict)"' <<<"$output")
    contains "$(git show bench/sum.c)" "total * 3"
    grep -qE '^sum \* .* bench/sum.c:' "$HOME/follow.log" || fail "sum is not explained in: $(cat "$HOME/follow.log")"
    stored 'map(.qualification) | unique' '["inherited","validated"]'
    [[ -s .bstore/html/index.html ]]
    while read -r script _; do [[ -x $TOP/$script ]]; done <scripts.sh
}

@test "install.md names the packages that the scripts install" {
    equal "$(shown install.md packages.sh | grep -oE '[a-z0-9.-]+' | tail -n +4 | sort)" \
        "$(bash -c 'source "$0" && printf "%s\n" "${BUILD_PACKAGES[@]%:*}"' "$TOP/scripts/common.sh" | sort)"
}

@test "library.md builds a benchmark that passes its check, and its fragments compile" {
    mkdir "$HOME/bin" && echo "exec $(command -v env) PATH='$PATH' ${CC:-cc} \"\$@\"" >"$HOME/bin/cc" && chmod +x "$HOME/bin/cc"
    PATH=$HOME/bin:$PATH follow library.md
    contains "$(cat "$HOME/follow.log")" validated
    printf '%s\n' '#include <bstore.h>' '#include <stdlib.h>' 'double *slow_reference(float *, size_t);' \
        'void f(bstore_state *state, float *x, float *y, size_t n, size_t packed_size) {' \
        '#include "metric.inc"' '#include "check.inc"' '}' |
        cc -Wall -Werror -I"$BUILD/include" -I. -fsyntax-only -x c -
}

@test "the config of config.md measures each environment" {
    follow config.md
    mkdir build && cp "$BUILD/tests/sample-suite" build/bench_kernels && echo 'all:' >Makefile
    printf '%s\n' '#!/bin/sh' 'cp metrics.json "$BSTORE_METRICS"' >codec && chmod +x codec
    ln -s /bin/true verify
    expect 0 run --quick --bench encode --smoke --format json
    gives '[.results[] | select(.metric == "fps") | [.environment, .params.precision, .value]] | sort' \
        '[["native","double",61.2],["native","single",61.2],["o2","double",61.2],["o2","single",61.2]]'
}

# Prints the keys that bstore offers in place of the key UNKNOWN in this config.
offered_keys() {
    echo "${1//UNKNOWN/\"zzzzzzzzzzzz\": 1}" >probe.json
    expect 2 machine --config probe.json
    says "; choose from "
    lacks "$stderr" ... # A long list would be cut short.
    tr -d , <<<"${stderr#*; choose from }" | xargs -n 1 | sort
}

@test "each object of the config has the same keys in the schema as in bstore" {
    schema=$TOP/docs/bstore.schema.json
    declare -A configs=(
        ['.']='{UNKNOWN}'
        ['.properties.thresholds.items']='{"thresholds": [{UNKNOWN}]}'
        ['.properties.slurm']='{"slurm": {UNKNOWN}}'
        ['.properties.python_environments']='{"python_environments": {UNKNOWN}}'
        ['.properties.environments.additionalProperties']='{"environments": {"a": {UNKNOWN}}}'
        ['."$defs".axis_numbers']='{"benchmarks": [{"name": "a", "command": ["x"], "params": {"n": {UNKNOWN}}}]}'
        ['."$defs".command.properties.cells.items']='{"benchmarks": [{"name": "a", "command": ["x"], "cells": [{UNKNOWN}]}]}'
    )
    kinds=$(offered_keys '{"benchmarks": [{UNKNOWN}]}')
    equal "$kinds" "$(jq -r '.properties.benchmarks.items.oneOf[]."$ref" | ltrimstr("#/$defs/")' "$schema" | sort)"
    for kind in $kinds; do
        configs['."$defs".'$kind]="{\"benchmarks\": [{\"$kind\": [\"x\"], UNKNOWN}]}"
    done
    equal "${#configs[@]}" "$(jq '[.. | objects | select(has("properties"))] | length' "$schema")"

    # bstore knows this key of the worker protocol in a command only to say what to use instead.
    echo '{"benchmarks": [{"name": "a", "command": ["x"], "setup_timeout": 1}]}' >refused.json
    expect 2 machine --config refused.json
    says 'in place of "setup_timeout"'

    for object in "${!configs[@]}"; do
        keys=$(offered_keys "${configs[$object]}")
        [[ $object != *.command ]] || keys=$(grep -vx setup_timeout <<<"$keys")
        equal "$object: $keys" "$object: $(jq -r "$object | .properties | keys[]" "$schema" | sort)"
    done
}

@test "the schema accepts real configs, and refuses what bstore does" {
    need_python
    schema=$TOP/docs/bstore.schema.json
    shown config.md bstore.json >good-1.json && shown importing.md harnesses.json >good-2.json
    shown importing.md any-harness.json >good-harness.json
    shown python-environments.md examples/existing.json >good-6.json
    shown python-environments.md examples/bstore.json >good-3.json && cp "$TOP/tests/frozen/1/bstore.json" good-4.json
    sed '/^ *\/\//d' "$TOP/benchmarks/bstore.json" >good-5.json
    for bad in '"memory_fracton": 1' '"memory_fraction": 2' '"version": 2' '"slurm": {"shards": 0}' '"thresholds": [{"pct": 1}]' \
        '"benchmarks": [{"name": "a", "command": "x y"}]' '"benchmarks": [{"program": "a", "python": "b"}]' \
        '"benchmarks": [{"name": "a", "command": ["x"], "backends": ["cdua"]}]'; do
        file=$(mktemp bad-XXXXXX.json)
        echo "{$bad}" >"$file"
        expect 2 machine --config "$file"
    done
    python3 -c 'import json, jsonschema, sys
schema = json.load(open(sys.argv[1]))
jsonschema.Draft202012Validator.check_schema(schema)
for name in sys.argv[2:]:
    assert jsonschema.Draft202012Validator(schema).is_valid(json.load(open(name))) == name.startswith("good"), name' "$schema" {good,bad}-*.json
}

@test "running.md records two commits" {
    project
    follow running.md
    stored 'map(.commit) | unique | length' 2
}

@test "devices.md compares two devices, and two values of an axis" {
    script_times cpu-host 12 && script_times cpu-device 20 && script_times cuda-host 3 && script_times cuda-device 15
    configure '{"name": "axpy", "backends": ["cpu", "cuda"], "params": {"executor": ["host", "device"]},
        "command": ["sh", "-c", "report $(echo $BSTORE_DEVICE | cut -d : -f 1)-{executor}"]}'
    record
    follow devices.md
    # Each row of times is reduced to A, B, their ratio and the verdict.
    rows=$(sed -nE 's/^axpy.* time +([0-9.]+) s +([0-9.]+) s +([0-9.]+) .* (B [a-z]+).*/\1 \2 \3 \4/p' "$HOME/follow.log")
    equal "$rows" $'12 3 0.25 B better\n20 15 0.75 B better\n3 15 5.00 B worse'
}

@test "gate.md ends with a gate that passes" {
    project
    git clone --quiet . ../old && git clone --quiet . ../new
    follow gate.md
    contains "$(cat "$HOME/follow.log")" passed
}

@test "ci.md writes a JUnit report and imports a shard" {
    MORE='"params": {"n": [1, 2]}' project
    follow ci.md
    xmllint --noout gate.xml
    stored 'map(select(.machine == "pool").params.n) | unique' '["2"]'
}

@test "regressions.md accepts the step that it finds" {
    project
    commit && sed -i 's/"time": 1/"time": 2/' a.jsonl && commit && git tag v2.1 && commit && commit
    bstore run v1.0..main --rounds 3 &>/dev/null
    follow regressions.md
    expect 0 regressions --format json
    gives '.steps | map([.commit, .status])' "[[\"$(git rev-parse v2.1)\",\"accepted\"]]"
}

@test "asv.md files two machines as one with two devices" {
    need_python
    mkdir -p benchmarks results/box-{a,h}100
    echo '{"version": 1, "project": "p", "repo": ".", "branches": ["trunk"]}' >asv.conf.json
    echo 'def track_it(): return 1' >benchmarks/m.py && touch benchmarks/__init__.py
    commit && git tag v1.0 && commit && git tag v2.0
    for machine in box-{a,h}100; do
        for tag in v1.0 v2.0; do
            jq -n --arg machine "$machine" --arg commit "$(git rev-parse $tag)" \
                '{version: 1, commit_hash: $commit, params: {$machine}, results: {"m.track_it": 1}}' >"results/$machine/$tag.json"
        done
    done
    BSTORE_MACHINE=box-a100 follow asv.md
    stored 'map(select(.machine == "box").device) | unique' '["cuda:nvidia-a100","cuda:nvidia-h100"]'
}

@test "importing.md imports its table, and its config is valid" {
    commit && mkdir results
    echo '{"results": [{"command": "a", "times": [1, 1, 1]}]}' | tee out.json results/out.json >old.json
    follow importing.md
    bstore import table.csv
    stored 'map(select(.benchmark == "fft") | [.metric, (.value | near)])' '[["time",0.001505],["rate",680500000]]'
    expect 0 machine --config harnesses.json
}

@test "store.md removes and renames what it says" {
    commit
    printf '%s\n' machine,benchmark,value laptop,a,1 box,old_a,1 box,fft_radix2,1 >a.csv
    bstore import a.csv
    follow store.md
    stored 'map([.machine, .device, .benchmark])' '[["box","cuda:nvidia-a100","fft"]]'
}

@test "the worker and the baseline of formats.md work" {
    follow formats.md
    configure '{"program": ["python3", "worker.py"]}'
    expect 0 run --rounds 1 --repeat 1 --format json
    gives "$TIMES | map([.params.n, .value > 0])" '[["10",true],["1000",true]]'
    sed -i 's/send("done")/send(**json.load(open("done.json")))/' worker.py
    expect 3 run --quick
    prints "element 3 is 0, not 9"

    printf '%s\n' benchmark,n,time fft,4096,0.0006 >new.csv && commit
    bstore import new.csv --device cuda:nvidia-h100
    expect 1 gate --baseline baseline.json --backend cuda --allow-mismatch
}
