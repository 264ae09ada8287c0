#!/usr/bin/env bats
# Tests of importing asv's results folders.
load helpers

ONE=1111111111111111111111111111111111111111 TWO=2222222222222222222222222222222222222222
COLUMNS='["result", "params", "version", "started_at", "duration", "stats_ci_99_a", "stats_ci_99_b",
    "stats_q_25", "stats_q_75", "stats_number", "stats_repeat", "samples"]'
GRID="[[\"1\", \"2\"], [\"'f32'\", \"'f64'\"]]"

project() {
    echo '{"version": 1, "project": "p", /* as asv has it */ "repo": ".", "results_dir": "my results",}' >asv.conf.json
    mkdir -p "my results/box"
    echo '{"machine": "box", "version": 1}' >"my results/box/machine.json"
    echo '{"version": 2, "s.time_a": {"name": "s.time_a", "param_names": ["n", "type"], "unit": "seconds"},
        "s.track_b": {"name": "s.track_b", "param_names": [], "unit": "ms"}}' >"my results/benchmarks.json"
}

# Usage: results FORMAT HASH DATE ENTRIES [MORE]
results() {
    local columns=
    (($1 == 1)) || columns="\"result_columns\": $COLUMNS, \"env_name\": \"py3\","
    echo "{\"version\": $1, \"commit_hash\": \"$2\", \"date\": $3, \"params\": {\"machine\": \"${MACHINE:-box}\"},
        $columns ${5:-} \"results\": {$4}}" >"my results/box/${2:0:8}.json"
}

@test "a benchmark keeps its pretty_name and its source" {
    project
    echo '{"version": 2, "s.time_a": {"name": "s.time_a", "param_names": [], "unit": "seconds",
        "pretty_name": "Größe", "code": "def time_a(): pass", "version": "v1"}}' >"my results/benchmarks.json"
    results 2 $ONE 1000 '"s.time_a": [[2], [], "v1"]'
    expect 0 import
    expect 0 export
    gives '[.. | objects | select(.pretty_name) | [.pretty_name, .source]]' '[["Größe","def time_a(): pass"]]'
}

@test "format 2 keeps values, intervals, samples, failures, skips and versions" {
    project
    results 2 $ONE 1000 "\"s.time_a\": [[2, null, NaN, Infinity], $GRID, \"v1\", 5000, 1, [1.5], [2.5], [1.9], [2.1], [1], [3], [[1, 2, 3]]],
        \"s.track_b\": [[250], [], \"v2\"]"
    expect 0 import
    equal "$output" "Added 1 run with 5 results; 0 already present; 0 files refused."
    stored 'map([.params.n, .params.type, .status])' \
        '[["1","f32","ok"],["1","f64","failed"],["2","f32","skipped"],["2","f64","failed"],[null,null,"ok"]]'
    stored 'first | [.machine, .device, .environment, .source, .version, .value, .low, .high, .samples]' \
        '["box","unknown","py3","imported","v1",2,1.5,2.5,[1,2,3]]'
    stored 'last | [.metric, .unit, .value, .low]' '["value","seconds",0.25,null]'
    expect 0 show 1111
    prints "99% interval"
}

@test "format 1 is read in each of its shapes, beside format 2" {
    project
    results 1 $ONE 1000 "\"s.time_bare\": 3, \"s.time_null\": null,
        \"s.time_scalar\": {\"result\": 4, \"stats\": {\"ci_99\": [3.5, 4.5], \"repeat\": 10}},
        \"s.time_a\": {\"result\": null, \"params\": $GRID},
        \"s.mem_list\": {\"result\": [8, 16], \"params\": [[\"u'a'\", \"<f at 0x7f>\"]], \"stats\": [null, {\"ci_99\": [15, Infinity]}]}" \
        '"python": "3.4", "requirements": {"numpy": "1.8", "Cython": null}, "benchmark_version": {"s.time_bare": "old"},'
    results 2 $TWO 2000 '"s.time_bare": [[6], [], "old"]'
    expect 0 import
    stored 'map(select(.benchmark == "s.time_a").status)' '["failed","failed","failed","failed"]'
    stored 'map(select(.benchmark == "s.mem_list") | [.params.param1, .unit, .value, .low])' '[["a","bytes",8,null],["<f>","bytes",16,null]]'
    stored 'map(select(.benchmark == "s.time_scalar") | [.low, .high, .rounds])' '[[3.5,4.5,10]]'
    stored 'map(select(.benchmark == "s.time_bare") | [.environment, .version, .value])' '[["py3.4-Cython-numpy1.8","old",3],["py3","old",6]]'
}

@test "a grid and a version that change in mid-history keep the old results" {
    project
    results 2 $ONE 1000 "\"s.time_a\": [[1, 2], [[\"2\"], [\"'f64'\", \"'f16'\"]], \"v\"], \"s.time_gone\": [[1], [], \"stale\"]"
    results 2 $TWO 2000 "\"s.time_a\": [[5, 6, 7, 2], $GRID, \"v\"], \"s.time_gone\": [[1], [], \"new\"]"
    rm -rf .git
    expect 0 import
    expect 0 compare 1111 2222 --format json
    gives '.rows | map(select(.old) | [.params.type, .ratio, .verdict]) | sort' '[[null,null,"incomparable"],["f16",null,"removed"],["f64",2,"regressed"]]'
    expect 0 publish
}

@test "a list of the wrong length is kept only where it holds no value" {
    project
    results 2 $ONE 1000 "\"s.time_a\": [[null, null, null, null, null], $GRID]"
    results 2 $TWO 1000 "\"s.time_a\": [[1, 2, 3, 4, 5], $GRID]"
    expect 2 import
    says "22222222.json:3: the values of s.time_a do not fit its 4 cells"
    stored 'map(.status) | unique + [length]' '["failed",4]'
}

@test "a damaged file is named with its line, the rest are imported, and a second import adds nothing" {
    project
    results 2 $ONE 1000 '"s.track_b": [[1]]'
    results 2 $TWO 2000 '"s.track_b": [[2]], "s.time_c": [[3]'
    expect 2 import
    says "bstore: my results/box/22222222.json:3: expected"
    equal "$output" "Added 1 run with 1 result; 0 already present; 1 file refused."
    results 2 $TWO 2000 '"s.track_b": [[2]]'
    expect 0 import --format json
    gives '.totals[0]' '{"added":1,"results":1,"notes":0,"present":1,"refused":0}'
    cp .bstore/results.db before.db
    expect 0 import
    cmp .bstore/results.db before.db
}

@test "a repository orders commits by ancestry and gives their subjects" {
    project
    commit first
    commit second
    results 2 "$(git rev-parse HEAD~)" 9000 '"s.track_b": [[1]]'
    results 2 "$(git rev-parse HEAD)" 1000 '"s.track_b": [[2]]'
    mv .git hidden
    expect 0 import
    expect 0 show --format json
    gives '.revisions | map([.subject, .date])' '[["","1970-01-01T00:00:01Z"],["","1970-01-01T00:00:09Z"]]'
    mv hidden .git
    expect 0 import
    expect 0 show --format json
    gives '.revisions | map([.subject, .run_count])' '[["first",1],["second",1]]'
}

@test "one machine name for each GPU becomes one machine with two devices" {
    project
    for card in a100 h100; do
        MACHINE=box-$card results 2 $ONE 1000 "\"s.track_b\": [[${#card}]]"
        expect 0 import "my results/box" --machine box --device cuda:$card --environment default
    done
    stored 'map([.machine, .device, .environment]) | sort' '[["box","cuda:a100","default"],["box","cuda:h100","default"]]'
    expect 0 compare 1111 --across device=a100,h100
}

@test "asv's options for compare work, and its thresholds hold" {
    project
    results 2 $ONE 1000 '"s.time_c": [[100]], "s.time_d": [[100]], "s.time_e": [[100]], "s.time_f": [[100]]'
    results 2 $TWO 2000 '"s.time_c": [[50]], "s.time_d": [[108]], "s.time_e": [[120]], "s.time_f": [[140]]'
    sed -i 's/"repo"/"regressions_thresholds": {"s.time_f": 0.5}, &/' asv.conf.json
    expect 0 import
    expect 0 compare 1111 2222 --factor 1.1 --split --only-changed --format json
    gives '.rows | map([.benchmark, .verdict])' '[["s.time_e","regressed"],["s.time_c","improved"]]'
    expect 0 machine --yes
}

@test "a folder without results, or without its benchmarks.json, says so" {
    project
    expect 2 import
    says "my results holds no result files"
    [[ ! -e .bstore ]]
    results 2 $ONE 1000 "\"s.time_a\": [[1, 2, 3, 4], $GRID]"
    rm "my results/benchmarks.json"
    expect 0 import
    says "there is no benchmarks.json"
}

@test "a file that asv has updated in place gives its newer values" {
    project
    for value in 1 2 3 4 5; do
        results 2 $ONE 1000 "\"s.time_c\": [[9], [], \"v\", 5000], \"s.time_d\": [[$value], [], \"v\", 600$value]"
        expect 0 import
        expect 0 show 1111 --bench time_d --format json
        gives '.results[0].value' $value
    done
}

@test "axes that have changed places keep their names" {
    project
    sed -i "s/\"param_names\": \[\"n\"/\"params\": $GRID, &/" "my results/benchmarks.json"
    results 2 $ONE 1000 "\"s.time_a\": [[1], [[\"'f64'\"], [\"2\"]]]"
    expect 0 import
    stored 'first.params' '{"type":"f64","n":"2"}'
}

@test "a benchmark that a bad merge has left twice in a file is named" {
    printf '{"version": 1, "commit_hash": "c", "results": {"time_a": 1,\n"time_a": 2}}' >twice.json
    expect 2 import twice.json
    says 'twice.json:2: "time_a" is given twice'
}
