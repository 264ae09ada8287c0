#!/usr/bin/env bats
# Tests of the rates of bytes and operations, of the peaks that they are shares of, and of the
# estimate of a run's time.
# shellcheck disable=SC2016,SC2154 # `run` sets $stderr
load drivers

# A call takes 2 s, and 1 s of that on the device. It moves 3 GB, in 6 G operations.
declaring_command() {
    reporting_command '"time": {"value": 2, "unit": "s"}, "device_time": {"value": 1, "unit": "s"}' \
        '"params": {"precision": ["single", "double"]}, "work": 5, "bytes": "3 GB", "flops": 6e9, "memory": "1 MiB",
         "cells": [{"when": {"precision": "double"}, "needs": "fp64"}]'
}

@test "a cell's bytes, operations and work each give a rate, of its device time" {
    declaring_command
    expect 0 run --rounds 1 --format json
    gives '[.results[] | select(.role == "derived") | [.params.precision[:1], .metric, .value, .share]]' \
        '[["s","bandwidth",3000000000,null],["s","fp32_rate",6000000000,null],["s","throughput",5,null],["s","time_per_item",0.2,null],["d","bandwidth",3000000000,null],["d","fp64_rate",6000000000,null],["d","throughput",5,null],["d","time_per_item",0.2,null]]'
    expect 0 show HEAD
    contains "$(grep 'single  device_time' <<<"$output")" "3.00 GB/s  6.00 G flop/s"
    prints "run there: bstore devices --measure --machine"
}

@test "results show their share of the latest peaks of their own device, whenever those were measured" {
    declaring_command
    expect 0 run --rounds 1 --machine here
    record_peaks here '"bandwidth": 6e9, "fp32_rate": 60e9, "fp64_rate": null'
    record_peaks elsewhere '"bandwidth": 1e9, "fp32_rate": 1e9, "fp64_rate": 1e9'
    expect 0 show HEAD
    prints "3.00 GB/s, 50% of peak  6.00 G flop/s, 10% of fp32 peak"
    prints "bandwidth 6.00 GB/s, fp32 60.0 G flop/s, fp64 unknown."
    lacks "$output" "of fp64 peak"

    record_peaks here '"bandwidth": 12e9, "fp32_rate": 60e9, "fp64_rate": 30e9'
    bstore rename machine here there
    bstore export --output all.jsonl && rm .bstore/results.db && bstore import all.jsonl
    expect 0 show HEAD --format json
    gives '[.results[].share | values]' '[0.25,0.1,0.25,0.2]'
    expect 0 devices --machine there --format json
    gives '.devices[0] | [.peak_bandwidth, .peak_fp64_rate]' '[12000000000,30000000000]'
}

# bats test_tags=unsanitized
@test "devices --measure checks its kernels, records the CPU's peaks, and says why a card has none" {
    export NVCC=false HIPCC='' LLVM_SPIRV=''
    expect 3 devices --measure --memory-fraction 0.0001 --device cpu --device cuda --format json
    gives '.devices | map([.peak_bandwidth, .peak_fp32_rate, .peak_fp64_rate] | map(. > 0))' '[[true,true,true],[false,false,false]]'
    gives '.unmeasured | map([.device, .reason[:36]]) | unique' '[["cuda:test-h1","nvcc could not compile the kernels: "]]'
    expect 0 devices
    prints "peak bandwidth"
    expect 0 show --notes
    prints "record the peaks of cpu:"
}

@test "a long run says how long it will take before it starts, and next time goes by the last" {
    reporting_command '' '"params": {"n": {"from": 1, "to": 2}}, "timeout": "1 h", "work": 1e12'
    expect 0 run --rounds 1
    [[ ${stderr%%$'\n'*} == "Measuring 2 cells on 1 device will take roughly "*" at a guess "* ]] || fail "$stderr"
    expect 0 run --rounds 1 --dry-run
    says "as it did last time"
    expect 0 run --rounds 1 --dry-run --param n=1
    says "at a guess"
}
