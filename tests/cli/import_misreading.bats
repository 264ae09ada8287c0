#!/usr/bin/env bats
# Tests that no importer pools different benchmarks, turns a direction round, or drops a number.
# shellcheck disable=SC2154 # `run` sets $stderr
load helpers

# Usage: imports TEXT [OPTION...]
imports() {
    printf '%b\n' "$1" >input
    expect 0 import input --commit v1 "${@:2}"
}

# Prints a file of Google Benchmark with these rows.
gbench() {
    echo "{\"context\": {}, \"benchmarks\": [$1]}"
}

# Usage: pytest VERSION MEMBERS
pytest() {
    echo "{\"machine_info\": {\"python_version\": \"$1\"}, \"benchmarks\": [{\"stats\": {\"median\": 1}, $2}]}"
}

@test "benchmarks of one name are kept apart, and the first keeps its series" {
    imports "$(gbench '{"name": "a", "family_index": 0, "real_time": 1}, {"name": "a", "family_index": 0, "real_time": 3},
                       {"name": "a", "family_index": 1, "real_time": 50}')"
    says "the same name"
    imports '{"results": [{"command": "b", "times": [1]}, {"command": "b", "times": [2]}]}'
    imports '[{"name": "c", "unit": "s", "value": 3}, {"name": "c", "unit": "MB", "value": 1}, {"name": "c", "unit": "s", "value": 4}]'
    stored 'map(select(.metric == "time") | [.benchmark, .params.duplicate, (.value | near)]) | sort' \
        '[["a",null,2e-09],["a","2",5e-08],["b",null,1],["b","2",2],["c",null,3],["c","2",4]]'
}

@test "repetitions that may be different benchmarks get a warning" {
    imports 'benchmark,time\na,1\na,2'
    lacks "$stderr" "same name"
    imports 'benchmark,time\na,1\na,200'
    says "differ more than 10-fold"
}

@test "another interpreter gets an environment of its own, whatever the order of later files" {
    imports "$(pytest 3.11.9 '"name": "a"')"
    imports "$(pytest 3.13.1 '"name": "b"')"
    says "the environment python3.13"
    expect 0 import input --commit v1
    prints "Added 0 runs"
    imports "$(pytest 3.11.10 '"name": "c"')"
    imports "$(pytest 3.13.1 '"name": "d"')" --environment default
    stored 'map(.benchmark + " " + .environment) | sort' '["a default","b python3.13","c default","d default"]'
}

@test "a stated direction wins, and a rate is one in any usual spelling" {
    imports 'BenchmarkA \t1\t 5 ns/op\t 1 hits\t 2 errors/s\nUnit hits better=higher\nUnit errors/s assume=exact better=lower'
    imports 'benchmark,drops (1/s lower),a (ops/Sec),b (req per min),c (MBPS),d (itemsPerSecond),e (ms/op),f (steps),g (helpers)\nt,1,1,1,1,1,1,1,1'
    stored 'map(select(.better == "higher").metric) | sort' '["a","b","c","d","hits"]'
}

@test "one odd value, entry or line costs no other" {
    imports "[INFO] starting\n$(gbench '{"name": "a", "real_time": 1, "x": -nan, "y": inf}, {"name": "b"}, {"real_time": 1}')\nbye"
    says "lines around its JSON"
    says 'left out at line 2: b has no "real_time"'
    imports 'benchmark,time\nc,n/a\nd,1'
    says 'line 2: "n/a" is not a number'
    imports "$(pytest 3 "\"name\": \"e[big]\", \"params\": {\"text\": \"$(printf %05000d 1)\"}")"
    stored 'map([.benchmark, .params[], .metric, .status] | join(" ")) | sort' \
        '["a time ok","a x skipped","a y failed","d time ok","e big time ok"]'
    { gbench '{"name": "f", "real_time": 1}' && gbench '{"name": "g", "real_time": 1}'; } >two
    expect 2 import two --commit v1
    says "each document in a file of its own"
}

@test "counters keep their numbers, even under the name of a field" {
    imports "$(gbench '{"name": "a", "iterations": 9, "real_time": 1, "time_unit": "s", "iterations": 2, "real_time": 3, "time": 4}')"
    imports "$(pytest 3 '"name": "b", "extra_info": {"rows": 5, "time": 6, "note": "x"}')"
    stored 'map("\(.benchmark) \(.metric) \(.value)") | sort' \
        '["a counter_real_time 3","a counter_time 4","a iterations 2","a time 1","b counter_time 6","b rows 5","b time 1"]'
}

@test "the number that ends a name of Go's counts processors only if the log allows that" {
    lines() { printf 'Benchmark%s \\t1\\t 1 ns/op\\n' "$@"; }
    imports "$(lines A/n-64 A/n-64-2)"
    imports "$(lines B/n-64 C)"
    imports "$(lines D/x-2 D/x E-2 E)"
    lacks "$stderr" "if they are sizes"
    stored 'map([.benchmark[9:], .params[]] | join(" ")) | sort' '["A/n-64","A/n-64 2","B/n-64","C","D/x","D/x 2","E","E 2"]'
    imports "$(lines F/n-64 F/n-512)"
    says "if they are sizes"
}

@test "a failure in Go's first call belongs to the series that the benchmark's results have" {
    for package in a b; do
        printf -- '--- FAIL: BenchmarkA\ngoos: linux\npkg: %s\ncpu: X\nBenchmarkB-8 \t1\t 1 ns/op\nFAIL\t%s\t1s\n' $package $package
    done >log
    expect 0 import log --commit v1
    stored 'map([.device, .environment, .params[], .status] | join(" ")) | sort' \
        '["cpu:x default 8 a failed","cpu:x default 8 a ok","cpu:x default 8 b failed","cpu:x default 8 b ok"]'
}

@test "hyperfine's peak is not taken for that of a later command" {
    imports '{"results": [{"command": "big", "times": [1], "memory_usage_byte": [9]}, {"command": "same", "times": [1], "memory_usage_byte": [9]},
                          {"command": "more", "times": [1], "memory_usage_byte": [12]}]}'
    stored 'map(select(.metric == "peak_rss") | [.benchmark, .value]) | sort' '[["big",9],["more",12],["same",null]]'
}

@test "1.234 among semicolons gets a warning, unless another number settles the point" {
    imports 'benchmark;time\na;987\nb;1.234'
    says "separates thousands"
    imports 'benchmark;time\na;1.234\nb;0.5'
    lacks "$stderr" thousands
}

@test "results under an annotated tag's hash go to its commit" {
    commit && git tag --annotate v2 --message v2
    imports "benchmark,commit,date,time\na,$(git rev-parse v2),2026-01-01,1"
    stored 'map(.commit)' "[\"$(git rev-parse HEAD)\"]"
}

@test "a table with further columns is not taken for a harness's own" {
    imports 'benchmark,command,mean,stddev,median,user,system,time\na,b,1,1,1,1,1,7'
    stored 'map([.benchmark, .value])' '[["a",7]]'
    imports 'name,iterations,real_time,cpu_time,time_unit,commit\nBM_a,1,5,5,ns,abc'
    says 'column "commit" is left out'
}

@test "logs keep their results among colours, time stamps and other output, and lose those cut short" {
    imports '2026-01-01T08:00:00.1234567Z goarch: amd64\n2026-01-01T08:00:00.1234567Z hiBenchmarkA \thi 10\t 1 ns/op\t 3 time'
    imports 'BenchmarkB \t1\t 1 ns/op\nBenchmarkC \tpanic: x\nBenchmarkD \t1\t 12 ns'
    says "line 3: this line is cut short"
    imports '  Running b/x.rs (deps/x-1f)\ntest e ... \033[36mbench\033(B\033[m: 9 ns/iter (+/- 1)\ntest f ... bench: 1,2'
    says "line 3: this line is cut short"
    imports '[{"name": "g", "unit": "ms", "value": -1}]'
    stored 'map([.benchmark, .params[], .metric, .status] | join(" ")) | sort' \
        '["BenchmarkA counter_time ok","BenchmarkA time ok","BenchmarkB time ok","BenchmarkC time failed","e x time ok","g time failed"]'
}

@test "standard input is read, and named in messages" {
    expect 0 import - --commit v1 <<<$'benchmark,time\na,1'
    stored 'map(.value)' '[1]'
    expect 2 import - --commit v1 <<<'{"a": '
    says "standard input:2:"
}

@test "long files of receipts are streamed whole, and a damaged one adds nothing" {
    { echo benchmark,commit,n,time && seq 12000 | sed 's/.*/a,v1,&,1/' && echo a,v2,1,2; } >table.csv
    bstore import table.csv && bstore rename benchmark a b && bstore export --output all.jsonl
    (($(head -n 1 all.jsonl | wc -c) > 4 << 20))
    rm .bstore/results.db
    sed '$s/"sha256":"./"sha256":"x/' all.jsonl >damaged.jsonl
    expect 2 import damaged.jsonl
    says "damaged.jsonl:3:"
    [[ ! -e .bstore/results.db ]]
    expect 0 import - <all.jsonl
    bstore export | cmp - all.jsonl
}
