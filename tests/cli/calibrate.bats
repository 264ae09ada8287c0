#!/usr/bin/env bats
# Tests of `calibrate`, on scripted results.
load drivers

calibrate() {
    expect "${EXIT:-0}" calibrate --runs 2 --rounds 3 --pairs 8 --budget 1h "$@"
}

@test "a noisy cell has a larger detectable change than a steady one, and its thresholds can be pasted" {
    configure '{"name": "a.steady", "command": ["report", "steady"]}, {"name": "noisy", "command": ["report", "noisy"]}'
    echo '{"time": 1, "cpu_time": 1, "peak_rss": 1}' >steady.jsonl
    script_times noisy 1 1.3 0.8 && commit
    calibrate --format json
    gives '[.rows[] | select(.metric == "time") | [.pairs, .unpaired_pct > 50]]' '[[8,false],[8,true]]'
    gives '[.rows[0].paired_pct, .thresholds.paired[0], .thresholds.unpaired[1].pct > 50]' '[0,{"bench":"^a\\.steady$","pct":1},true]'
    calibrate
    prints "lets most regressions through"
    configure '{"name": "a.steady", "command": ["report", "steady"]}' "$(grep -m1 -A3 '"thresholds"' <<<"$output")"
    record && record
    expect 0 compare HEAD~ HEAD --format json
    gives '.rows[0].threshold_pct' 1
}

@test "its runs do not hide the results of ordinary runs" {
    cells a && script_times a 1 && record
    script_times a 2 && calibrate --commit HEAD
    expect 0 show HEAD --metric time --format json
    gives '[.results[].value]' '[1]'
}

@test "a busy or throttled card is named with a remedy, and a failing cell is exit 3" {
    echo .version >spin.code && device_suite
    FAKE_NVML_BUSY=80 FAKE_NVML_REASONS=0x4 EXIT=3 calibrate --device cuda --repeat 1 --rounds 1 --pairs 2 \
        --bench fails --param how=not --param how=name --format json
    gives '[.noise[] | select(.finding | startswith("cuda:")) | [.source, (.remedy | contains("nvidia-smi"))]]' \
        '[["gpu",true],["throttling",true]]'
}

@test "too few pairs for a figure are named as the reason" {
    cells a && script_times a 1 && commit
    calibrate --pairs 1
    prints "There is no paired figure"
}
