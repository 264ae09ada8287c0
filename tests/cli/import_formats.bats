#!/usr/bin/env bats
# Tests of the importers of other languages' harnesses. Their files are the fuzzer's seeds.
load helpers

# Usage: reads FORMAT ROWS
# The seed is recognised, and gives these results: their cell, metric, and value or status.
reads() {
    expect 0 import "$TOP/tests/fuzz/cases/$1/${SEED:-seed}" --commit v1
    rows_are "$2"
}

rows_are() {
    stored 'map([.benchmark, (.params | to_entries[] | "\(.key)=\(.value)"), .metric,
                 (if .status == "ok" then .value | near else .status end), (.better | select(. == "higher"))] | join(" ")) | sort' \
        "$(jq -Rnc '[inputs] | sort' <<<"$1")"
}

@test "Catch2 gives means under the names of test cases and sections, with exceptions and failed checks" {
    reads catch2 'sort & find/small/quick time 1.5e-06
sort & find/throws time failed
wrong/sum time incorrect'
    head -n 6 "$TOP/tests/fuzz/cases/catch2/seed" >cut.xml
    expect 2 import cut.xml --commit v1
    says "its XML is damaged"
}

@test "what Catch2's tests print among its elements costs nothing" {
    sed 's/^ *<BenchmarkResults/a < b \&\& <vector> \&c; <!--\n&/; $a done -> 3' "$TOP/tests/fuzz/cases/catch2/seed" >printed.xml
    expect 0 import printed.xml --commit v1
    rows_are 'sort & find/small/quick time 1.5e-06
sort & find/throws time failed
wrong/sum time incorrect'
}

@test "a sound report of Catch2 is read as the XML that it is" {
    sed 's/"quick"/"caf\&#xE9;"/; s/<!-- All values.*/<![CDATA[ <Failure\/> ]]>/' "$TOP/tests/fuzz/cases/catch2/seed" >sound.xml
    expect 0 import sound.xml --commit v1
    stored 'map(select(.status == "ok").benchmark)' '["sort & find/small/café"]'
}

@test "nanobench gives the time of one operation of a batch, and counters only where it had them" {
    reads nanobench 'copy/memcpy complexityN=64 time 3e-09
copy/memcpy complexityN=64 instructions 10
plain time 1'
}

@test "Criterion's messages and its folder give one series, without the folder's older copy" {
    rows='hash/sha parameter=64 time 1.5e-07
hash/sha parameter=64 bytes_per_second 480000000 higher'
    reads criterion "$rows"
    rm .bstore/results.db
    folder=target/criterion/hash/sha/64
    mkdir -p $folder/{new,base} target/criterion/{report,hash/64/report}
    echo '{"full_id": "hash/sha/64", "throughput": {"Bytes": 64}}' | tee $folder/{new,base}/benchmark.json
    echo '{"iters": [10, 20], "times": [1000, 4000]}' >$folder/new/sample.json
    echo '{"iters": [1], "times": [9e9]}' >$folder/base/sample.json
    expect 0 import target/criterion --commit v1
    rows_are "$rows"
    expect 0 gate v1 --baseline target/criterion
}

@test "libtest's numbers lose their commas, and a name may be lines before its outcome" {
    reads libtest 'bench_copy time 0.0012345675
bench_copy bytes_per_second 85000000 higher
bench_bad time failed
fib parameter=20 time 3.29e-07'
}

@test "JMH's modes are kept apart, and its forks are rounds" {
    reads jmh 'a.B.sum n=8 mode=avgt threads=2 time 3e-06
a.B.sum n=8 mode=avgt threads=2 gc.alloc.rate 7000000
a.B.sum mode=thrpt ops_per_second 3000 higher
a.B.sum mode=sample time 0.006'
    stored 'map(select(.metric == "time" and .params.n).rounds)' '[2]'
}

@test "BenchmarkDotNet gives its results without the warm-up, its parameters and its job" {
    reads benchmarkdotnet 'N.T.Go N=10 S=a&b job=(Runtime=.NET 6.0) time 1e-06
N.T.Go N=10 S=a&b job=(Runtime=.NET 6.0) allocated_bytes 32
T.Bad time failed'
    stored 'map(.device) | unique' '["cpu:some"]'
}

@test "pyperf's processes are rounds, and a benchmark's unit overrides the file's" {
    reads pyperf $'parse time 2.5\nheap memory 1024'
    stored 'map([.machine, .rounds]) | sort' '[["box",1],["box",2]]'
}

@test "Julia's groups give the names, of trials and of estimates" {
    reads julia 'fib parameter=20 time 2e-06
fib parameter=20 allocated_bytes 16
fib parameter=20 allocations 1
fib/fast time 5e-09
fib/fast allocated_bytes 0
fib/fast allocations 0'
}

@test "vitest gives medians, and a benchmark that threw has failed" {
    reads vitest $'a.bench.js > sort > quick time 0.002\na.bench.js > sort > throws time failed'
}

@test "Bencher's own measures get their units, and the others their directions" {
    reads bencher $'load time 2e-06\nload ops_per_second 5 higher\nload Rows/Sec 7 higher\nload Max Bytes 9'
}

@test "a custom list of github-action-benchmark may have its numbers as text" {
    reads github-action-list $'load time 0.0125\nserve value 80 higher'
}

@test "Google Benchmark's CSV gives what its JSON does" {
    reads google-benchmark-csv $'BM_a arg0=8 time 3e-06\nBM_a arg0=8 cpu_time 3e-06\nBM_a arg0=8 rows 5\nBM_b time failed
BM_a arg0=8 duplicate=2 time 9e-06\nBM_a arg0=8 duplicate=2 cpu_time 9e-06'
}

@test "hyperfine's CSV gives its medians and parameters" {
    reads hyperfine-csv $'sleep {n} n=1 time 1\nsleep {n} n=1 cpu_time 0\nsleep {n} n=2 time 2\nsleep {n} n=2 cpu_time 0'
    rm -r .bstore
    printf '"command";"mean";"stddev";"median";"user";"system";"min";"max"\r\n"a;b";1,5;0,1;1,25E-02;0;0;1;2\r\n' >saved.csv
    expect 0 import saved.csv --commit v1
    rows_are $'a;b time 0.0125\na;b cpu_time 0'
}

@test "the events of go test -json are joined package by package" {
    SEED=events reads go $'BenchmarkSum gomaxprocs=4 pkg=a time 1e-09\nBenchmarkSum gomaxprocs=4 pkg=b time 2e-09'
}
