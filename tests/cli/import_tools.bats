#!/usr/bin/env bats
# Tests of importing the files of other harnesses.
load helpers

# Imports stdin.
imports() {
    cat >file
    expect "${EXIT:-0}" import file --commit v1 "$@"
}

gbench() {
    echo "{\"context\": {\"host_name\": \"box\"}, \"benchmarks\": [$1]}"
}

hyperfine() {
    echo "{\"results\": [{\"command\": \"a\", \"times\": [$1]}]}"
}

@test "Google Benchmark's repetitions are samples, its arguments axes, and its aggregates not counted" {
    local row='"run_name": "F/go/8/k:2/repeats:2", "time_unit": "us", "cpu_time": 1, "bytes_per_second": 5, "n": 8'
    imports < <(gbench "{\"name\": \"x\", \"run_type\": \"iteration\", $row, \"real_time\": 2},
        {\"name\": \"x\", \"run_type\": \"iteration\", $row, \"real_time\": 4},
        {\"name\": \"x_mean\", \"run_type\": \"aggregate\", \"aggregate_name\": \"mean\", $row, \"real_time\": 3}")
    stored 'first | [.machine, .benchmark, .params, .unit, (.samples | map(near))]' '["box","F/go",{"arg0":"8","k":"2"},"seconds",[2e-06,4e-06]]'
    stored 'map([.metric, .better, .role])[1:]' \
        '[["bytes_per_second","higher","primary"],["cpu_time","lower","primary"],["n","lower","diagnostic"]]'
}

@test "Google Benchmark's errors, skips and lone aggregates keep their meaning" {
    imports < <(gbench '{"name": "A", "error_occurred": true, "error_message": "no device", "real_time": 0},
        {"name": "B", "skipped": true, "skip_message": "too large", "real_time": 0},
        {"name": "C_median", "real_time": 7, "repetitions": 9}, {"name": "C_stddev", "real_time": 1},
        {"name": "D_stddev", "real_time": 2}, {"name": "E", "real_time": Infinity}')
    stored 'map([.benchmark, .metric, .reason // (.value | near), .rounds])' \
        '[["A","time","no device",0],["B","time","too large",0],["C","time",7e-09,9],["D","time_stddev",2e-09,1],["E","time","its value is infinite",0]]'
    expect 0 show v1 --bench D
    prints time_stddev
}

@test "each of nvbench's devices is its own, whatever --device says" {
    state() {
        echo "{\"device\": $1, \"axis_values\": [{\"name\": \"N\", \"value\": \"64\"}], \"summaries\": [
            {\"tag\": \"nv/cold/time/gpu/mean\", \"data\": [{\"name\": \"value\", \"value\": \"$2\"}]}]}"
    }
    imports --device cuda:one <<END
{"devices": [{"id": 0, "name": "NVIDIA A100"}, {"id": 1, "name": "NVIDIA A100"}, {"id": 2, "name": "Tesla T4"}],
 "benchmarks": [{"name": "copy", "states": [$(state 0 0.5), $(state 1 0.25), {"device": 2, "is_skipped": true, "skip_reason": "small"}]}]}
END
    says "--device was not applied"
    stored 'map([.device, .params.N, .reason // .value]) | sort' \
        '[["cuda:nvidia-a100#1","64",0.5],["cuda:nvidia-a100#2","64",0.25],["cuda:tesla-t4",null,"small"]]'
}

@test "hyperfine's parameters go back into its command, even where one is a constant too" {
    imports <<'END'
{"results": [{"command": "xz -T1 -1", "parameters": {"level": "1"}, "times": [1, 3, 2]},
    {"command": "xz -T1 -9", "parameters": {"level": "9"}, "times": [5]},
    {"command": "false", "parameters": null, "times": [1], "exit_codes": [1]}]}
END
    stored 'map([.benchmark, .params.level, .reason // .value])' \
        '[["false",null,"it exited with status 1"],["xz -T1 -{level}","1",2],["xz -T1 -{level}","9",5]]'
    imports --store alone.db <<<'{"results": [{"command": "xz -T1 -1", "parameters": {"level": "1"}, "times": [1]}]}'
    stored 'first.benchmark' '"xz -T1 -{level}"' --store alone.db
}

@test "pytest-benchmark's own commit, machine and CPU are taken" {
    imports <<'END'
{"machine_info": {"node": "box", "cpu": {"brand_raw": "Intel(R) Core(TM) i5 CPU @ 2GHz"}}, "commit_info": {"id": "abcd1234"},
 "benchmarks": [{"fullname": "t.py::test[1.0]", "params": {"x": 1.0}, "stats": {"median": 2, "rounds": 3, "data": [1, 2, 4]}},
    {"fullname": "t.py::test[2.5]", "params": {"x": 2.5}, "stats": {"median": 7, "rounds": 900, "data": [7, "omitted"]}}]}
END
    says "--commit was not applied"
    stored 'map([.commit, .machine, .device]) | unique' '[["abcd1234","box","cpu:intel-core-i5"]]'
    stored 'map([.benchmark, .params.x, .value, .samples])' '[["t.py::test","1.0",2,[1,2,4]],["t.py::test","2.5",7,[]]]'
}

@test "Go's packages keep equal names apart, and its output may come between a name and its values" {
    imports <<'END'
pkg: a
BenchmarkX/size=4-8   100   10 ns/op   400.00 MB/s   16 B/op
BenchmarkX/size=4-8   100   30 ns/op   100.00 MB/s   16 B/op
pkg: b
BenchmarkX/size=4-8   a line of its log
    100   5 ns/op
--- FAIL: BenchmarkY
END
    stored 'map(select(.metric == "time") | [.benchmark, .params.pkg, .params.size, .status, (.samples | map(near))])' \
        '[["BenchmarkX","a","4","ok",[1e-08,3e-08]],["BenchmarkX","b","4","ok",[5e-09]],["BenchmarkY","b",null,"failed",[]]]'
    stored 'map(select(.metric == "bytes_per_second") | [.value, .better])' '[[250000000,"higher"]]'
    printf 'goarch: amd64\nBenchmarkX-8   only a log\n' | EXIT=2 imports
}

@test "a data.js gives a run for each entry, under its own commit" {
    cat >data.js <<'END'
window.BENCHMARK_DATA = {"entries": {"Benchmark": [
  {"commit": {"id": "aaaa", "message": "one\n\nmore", "timestamp": "2024-01-02T00:00:00+02:00"}, "date": 2000,
   "tool": "customBiggerIsBetter", "benches": [{"name": "q", "value": 10, "unit": "QPS"}]},
  {"commit": {"id": "bbbb", "message": "two", "timestamp": "2024-01-03T00:00:00Z"}, "date": 1000,
   "tool": "customBiggerIsBetter", "benches": [{"name": "q", "value": 5, "unit": "QPS"}]}]}};
END
    expect 0 import data.js
    expect 0 show --format json
    gives '.revisions | map([.commit, .subject, .date])' '[["aaaa","one","2024-01-01T22:00:00Z"],["bbbb","two","2024-01-03T00:00:00Z"]]'
    expect 1 gate aaaa bbbb
}

@test "the VMAF baseline gives a device for each back end, and gates a later file" {
    vmaf() {
        echo "{\"schema_version\": \"1\", \"hardware\": {\"cpu_model\": \"Ryzen 9\", \"gpu_model\": \"RTX 4090\", \"git_hash\": \"$1\"}, \"runs\": [
            {\"resolution\": \"576\", \"backend\": \"cpu\", \"metric\": \"vif\", \"median_ms\": $2, \"status\": \"ok\"},
            {\"resolution\": \"576\", \"backend\": \"cuda\", \"metric\": \"vif\", \"median_ms\": null, \"status\": \"skip\", \"skip_reason\": \"no clip\"}]}"
    }
    vmaf aaaa 500 >old.json
    vmaf bbbb 750 >new.json
    expect 0 import new.json
    stored 'map([.device, .reason // .value]) | sort' '[["cpu:ryzen-9",0.75],["cuda:rtx-4090","no clip"]]'
    expect 1 gate --baseline old.json bbbb --format json
    gives '.rows[0].ratio' 1.5
    expect 0 gate --baseline new.json bbbb
}

@test "a table serves as the baseline of live results" {
    cells a
    script_times a 2 2.01 1.99
    record
    printf 'benchmark,k,time (s)\nb,a,1\nb,a,1.01\nb,a,0.99\n' >base.csv
    expect 1 gate --baseline base.csv --metric time --format json
    gives '.rows | map([.old, .verdict])' '[[1,"regressed"]]'
}

@test "a file without a commit goes under the checkout's, and needs --commit without one" {
    hyperfine 1 >one.json
    expect 2 import one.json
    says "one.json: it names no commit"
    commit
    expect 0 import one.json --machine box
    says "unknown on box, environment default: 1 run of $(git rev-parse --short=7 HEAD)"
    hyperfine 2 >one.json
    expect 0 import one.json
    says "+dirty"
    stored 'map([.value, .diff != null])' '[[1,false],[2,true]]'
}

@test "what holds no results is an error that says why, and --from overrides" {
    : | EXIT=2 imports
    hyperfine 1 >good.json
    echo '{"a": 1}' >other.json
    printf '\xff\xfe{\0}\0' >wide.json
    expect 2 import good.json other.json wide.json missing.json --commit v1
    says "other.json holds no results in a format that bstore knows"
    says "wide.json:1: this is not UTF-8"
    says "cannot read missing.json"
    prints "Added 1 run with 1 result; 0 already present; 3 files refused."
    echo '{"benchmarks": [{"name": "A", "real_time": 1}]}' >bare.json
    expect 2 import bare.json --commit v1
    expect 0 import bare.json --commit v1 --from google-benchmark
    truncate --size 300M huge.json
    expect 2 import huge.json
    says "limit of 256 MiB"
}
