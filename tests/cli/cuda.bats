#!/usr/bin/env bats
# Tests of the CUDA back end against a double of the driver, whose kernel "spin" takes STEPS
# microseconds. A test that puts an upper bound on a time sets SCRIPTED_CLOCK.
# shellcheck disable=SC2016
load drivers

spin_suite() {
    echo .version >spin.code
    export STEPS=${1:-5000} FAKE_CUDA_LOG=$BATS_TEST_TMPDIR/calls
    device_suite
}

measure() {
    expect "${EXIT:-0}" run --device cuda --rounds 2 --budget 1h --format json --bench "$@"
}

need_nvcc() {
    command -v nvcc >/dev/null || skip "no nvcc"
}

@test "a card's model, unit, memory, driver and clocks are found" {
    FAKE_NVML_BUSY=40 expect 0 devices --format json
    gives '.devices[] | select(.backend == "cuda") | del(.backend, .index, .type) | with_entries(select(.key | startswith("peak") | not))' \
        '{"id":"cuda:test-h1","name":"Test H1","memory_bytes":4294967296,"largest_buffer_bytes":4294967296,"fp64":true,"driver":"570.1, CUDA 12.8","uuid":"fe000000-0000-0000-0000-000000000000","pci":"f00d:01:00.0","max_core_hz":1980000000,"max_memory_hz":2619000000,"power_limit_watts":700,"ecc":null,"busy_pct":40,"compute_units":null}'
}

@test "a body that only enqueues is timed to the end of its kernel, on both clocks" {
    spin_suite
    measure enqueues
    gives "$METRICS | [.time.low >= 0.005, .first_call.low >= 0.005, .device_time.low > 0.00499, .device_time.role]" '[true,true,true,"primary"]'
    gives "$METRICS | .device_time.value <= .time.value" true
}

@test "work on a stream that bstore was not told of counts on both clocks" {
    spin_suite
    measure other_stream
    gives "$METRICS | [.time.low >= 0.005, .device_time.low > 0.00499]" '[true,true]'
}

@test "device work in set-up or in a pause is not timed" {
    spin_suite
    SCRIPTED_CLOCK=1 measure excludes --repeat 3
    gives "$METRICS | [.setup.low >= 0.1, (.time, .device_time, .first_call | .low > 0.00499 and .value < 0.006)]" '[true,true,true,true]'
}

@test "peak device bytes are those held at once, and all are freed" {
    spin_suite
    measure enqueues
    gives "$METRICS.peak_device_bytes | [.value, .unit]" '[3000,"bytes"]'
    equal "$(grep release "$FAKE_CUDA_LOG" | uniq)" "release 0"
}

@test "a cold cache is overwritten before each call, and that is not timed" {
    spin_suite 1000
    SCRIPTED_CLOCK=1 measure cold --rounds 1 --repeat 5
    # Each launch follows one overwrite of twice the cache's 1 MiB, which takes the double 30 ms.
    equal "$(grep -E 'memset|launch' "$FAKE_CUDA_LOG" | paste -d ' ' - - | uniq)" "memset 2097152 launch 1000"
    (($(grep -c launch "$FAKE_CUDA_LOG") > 5)) # There is a first call as well as the five samples.
    gives "$METRICS | [(.time, .device_time | .value > 0.00099 and .value < 0.002), (.time.cache | startswith(\"cold\"))]" '[true,true,true]'
}

@test "stages are off by default; exact ones wait for the device, and aggregate ones do not" {
    spin_suite 50000
    export SCRIPTED_CLOCK=1
    measure staged --repeat 1
    gives '[.results[].metric | select(startswith("stage"))]' '[]'
    measure staged --repeat 1 --stages exact
    gives '[.results[] | [.metric, .role]]' '[["stage:exact","diagnostic"],["stage:exact:kernel","diagnostic"],["stage:exact:output","diagnostic"]]'
    gives '.results | map(.value) | [.[1] >= 0.05, .[2] < .[1], (.[0] - .[1] - .[2] | fabs) < 0.001]' '[true,true,true]'
    measure staged --repeat 1 --stages aggregate
    gives '.results | map(.value) | .[1] < .[2]' true

    expect 0 compare HEAD HEAD --format json
    gives '[.rows[].metric]' '["time","device_time"]'
    expect 0 show HEAD
    prints "stage:exact:kernel"
}

@test "a card that is throttled throughout gives its samples, flagged wherever they show" {
    spin_suite
    record --device cuda --bench enqueues --budget 1h
    FAKE_NVML_REASONS=0x25 record --device cuda --bench enqueues --budget 1h
    expect 0 show HEAD --samples --format json
    gives "$METRICS | [(.time | .status, (.samples | length), .details.throttled), .core_clock.samples]" \
        '["ok",15,["power cap","temperature"],[900000000,900000000,900000000]]'
    expect 0 show HEAD --all-metrics
    prints "throttled: power cap, temperature"
    prints "900 MHz"
    expect 0 show HEAD~
    lacks "$output" throttled
    expect 0 compare HEAD~ HEAD
    prints "the second side was throttled: power cap, temperature"
}

@test "out of memory, a kernel that does not build, and a missing one fail with the driver's message" {
    spin_suite
    EXIT=3 measure fails
    gives "$TIMES | map(.reason)" '["cuMemAlloc_v2: CUDA_ERROR_OUT_OF_MEMORY (out of memory)","cuModuleLoadDataEx: CUDA_ERROR_INVALID_PTX (a PTX JIT compilation failed): ptxas fatal: line 1: syntax error","cuModuleGetFunction: CUDA_ERROR_NOT_FOUND (named symbol not found): spun",null]'
}

@test "a card that is lost in mid-run fails its cell, and the other card goes on" {
    spin_suite
    FAKE_CUDA_CARDS='Test H1/1/4,Test H1/2/4' FAKE_CUDA_FAULT=lost EXIT=3 measure enqueues
    gives "$TIMES | map([.device, .status])" '[["cuda:test-h1#0","failed"],["cuda:test-h1#1","ok"]]'
    prints CUDA_ERROR_LAUNCH_FAILED
}

@test "a benchmark may name its stream, or a function that waits for another runtime" {
    spin_suite
    measure own_runtime --param declares=waiter
    gives "$METRICS | [.time.low >= 0.005, .device_time]" '[true,null]'
    measure own_runtime --param declares=stream --quick
    equal "$(grep stream "$FAKE_CUDA_LOG" | uniq)" "stream 2"
}

@test "a launch that the runtime refuses in the loop fails its cell, and an error of set-up does not" {
    spin_suite
    EXIT=3 measure refused
    local reason='"a launch or another call in the timed loop failed: cudaErrorInvalidConfiguration"'
    gives "$TIMES | map(.reason)" "[$reason,$reason,null]"
}

@test "a program on the shared library has its own static runtime asked for errors" {
    spin_suite
    ${CC:-cc} -D_GNU_SOURCE -I"$BUILD/include" "$TOP"/tests/doubles/{device_suite,fake_cudart}.c "$BUILD/libbstore.so.1" -Wl,-rpath,"$BUILD" -O1 -o shared
    configure '{"program": "./shared"}'
    EXIT=3 measure refused --param where=loop
    prints cudaErrorInvalidConfiguration
}

@test "a host cell is measured once, and is recorded with each card" {
    spin_suite
    FAKE_CUDA_CARDS='A/1/4,B/2/4' measure executors --samples
    gives "$TIMES | group_by(.params.executor) | map([(map(.samples) | unique | length), map(.details.note)])" \
        '[[2,[null,null]],[1,[null,"measured once, with cuda:a"]]]'
    expect 0 compare HEAD --across executor=host,device --device cuda:b --format json
    gives '.rows | map(.metric)' '["time"]'
    expect 0 verify
}

@test "by hand, a program runs on the device that BSTORE_DEVICE names" {
    spin_suite
    FAKE_CUDA_CARDS='Test H1/1/4,Test H1/2/4' BSTORE_DEVICE=cuda:1 run -0 device-suite enqueues
    equal "$(grep open "$FAKE_CUDA_LOG" | uniq)" "open 2"
    BSTORE_DEVICE=cuda:1 run -3 device-suite enqueues
    prints "cuda:1 is not visible"
}

@test "the declarations of the driver API agree with the toolkit's, and the CUDA programs compile" {
    need_nvcc
    cp "$TOP/tests/doubles/cuda_abi.c" .
    nvcc -I"$TOP/src" -I"$TOP/tests/doubles" -E cuda_abi.c | grep -q '_Static_assert.*cuMemAlloc_v2'
    nvcc -I"$TOP/src" -I"$TOP/tests/doubles" -c cuda_abi.c
    nvcc -I"$BUILD/include" -Werror all-warnings -Xcompiler -Wall,-Werror -c "$TOP/benchmarks/examples/cuda.cu"
    nvcc -c "$TOP/benchmarks/speed/events.cu"

    # The real runtime cannot work on the double, and libbstore hears its error.
    nvcc -I"$BUILD/include" "$TOP/benchmarks/speed/refused.cu" -c
    # CXX links, since it has the build's sanitizers. The nvcc on the PATH may be a wrapper, so it is asked for its folders.
    mapfile -t folders < <(nvcc --dryrun refused.o 2>&1 | sed -n 's/^#\$ LIBRARIES=//p' | xargs -n 1)
    ${CXX:-c++} refused.o "$BUILD/libbstore.a" "${folders[@]}" -lcudart_static -o refused
    run -3 ./refused
    prints "in the timed loop failed"
}

# bats test_tags=unsanitized
@test "the suite's fatbins compile, and its host code gives correct results on the double" {
    need_nvcc
    bundled_suite "workloads elementwise linalg random overheads" LLVM_SPIRV= NVCCFLAGS=-arch=sm_90
    validates_suite cuda
}

@test "explain gives a device cell's change by stage, and in device time" {
    spin_suite
    printf '%s\n' '#!/bin/sh' 'STEPS=$(cat steps) exec device-suite' >suite && chmod +x suite
    echo 1000 >steps && configure '{"program": "./suite"}'
    echo 3000 >steps && commit
    SCRIPTED_CLOCK=1 expect 0 explain HEAD~ HEAD --device cuda --bench staged --format json
    gives '.functions[0] | [.tool, .name, (.new / .old | round)]' '["stages","kernel",3]'
    gives '.cells[0].device_time | .new > 2 * .old' true
}
