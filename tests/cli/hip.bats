#!/usr/bin/env bats
# Tests of the HIP back end against doubles of its library and of ROCm SMI. scripts/check-drivers
# holds it against the real headers, libraries and compiler.
# shellcheck disable=SC2016
load drivers
export FAKE_CUDA_CARDS='' FAKE_HIP_CARDS='Test MI/2/8,Test MI/1/8,Test Radeon/3/1'

spin_suite() {
    echo __CLANG_OFFLOAD_BUNDLE__ >spin.code
    export STEPS=5000 FAKE_CUDA_LOG=$BATS_TEST_TMPDIR/calls
    device_suite
}

# Commits a command that appends to $HOME/seen its device, and the PCI buses that HIP shows it.
bus_logging_command() {
    cat >look <<'END'
echo "${BSTORE_DEVICE%%:*}" "$(bstore devices --format json | jq -c '[.devices[] | select(.backend == "hip").pci[5:7]]')" >>"$HOME/seen"
END
    configure "{\"name\": \"a\", $1, \"command\": [\"sh\", \"look\"]}"
}

@test "a card's model, unit, memory, driver and limits are found" {
    expect 0 devices --device hip --format json
    gives '.devices | map([.id, .uuid, .pci])' \
        '[["hip:test-mi#1","fd0000000000abcd","f00d:02:00.0"],["hip:test-mi#0","fe0000000000abcd","f00d:01:00.0"],["hip:test-radeon",null,"f00d:03:00.0"]]'
    gives '.devices[0] | [.type, .memory_bytes, .fp64, .driver, .max_core_hz, .max_memory_hz, .power_limit_watts, .ecc, .compute_units]' \
        '["gpu",8589934592,true,"6.10.5, HIP 6.3",2100000000,1300000000,750,"on",304]'
}

@test "each command sees only its own card, and none when the CPU is measured" {
    bus_logging_command '"backends": ["cpu", "hip"]'
    HIP_VISIBLE_DEVICES=2,1,0 expect 0 run --quick
    equal "$(xargs <"$HOME/seen")" 'cpu [] hip [03] hip [01] hip [02]'
}

@test "a card keeps its id and is found under each of the masks that HIP obeys, which are recorded" {
    bus_logging_command '"backends": ["hip"]'
    for masks in HIP_VISIBLE_DEVICES=1 CUDA_VISIBLE_DEVICES=1 ROCR_VISIBLE_DEVICES=1 'ROCR_VISIBLE_DEVICES=1,2 HIP_VISIBLE_DEVICES=0'; do
        # shellcheck disable=SC2086 # one or two variables
        run --separate-stderr -0 env $masks bstore run --rounds 1 --format json
        gives '.runs | map(.device)' '["hip:test-mi#0"]'
        equal "$(jq -r '.runs[0].provenance.selectors | to_entries | map("\(.key)=\(.value)") | sort | reverse | join(" ")' <<<"$output")" "$masks"
    done
    equal "$(sort -u "$HOME/seen")" 'hip ["01"]'
}

@test "a benchmark that picks its own device is filed under the AMD card that a mask points to" {
    bus_logging_command '"any_device": true'
    CUDA_VISIBLE_DEVICES=2 expect 0 run --quick
    # Slurm sets the masks of all vendors.
    CUDA_VISIBLE_DEVICES=0 ROCR_VISIBLE_DEVICES=1 ZE_AFFINITY_MASK=0 expect 0 run --quick
    equal "$(xargs <"$HOME/seen")" 'hip [03] hip [01]'
}

@test "each card skips what it cannot hold" {
    configure '{"name": "a", "backends": ["hip"], "command": ["true"], "params": {"n": [1, 2]}, "size_axes": ["n"],
        "needs": "fp64", "cells": [{"when": {"n": 2}, "memory": "512 MiB"}]}'
    expect 0 run --dry-run --format json --param n=2
    gives '[.cells[] | select(.params.n == "2").action]' '["run","run","skip"]'
}

@test "a body that only enqueues is timed to the end of its kernel, with its own card's clocks" {
    spin_suite
    expect 0 run --device hip:test-mi --rounds 1 --bench enqueues --format json
    gives '[.results[] | select(.metric | test("^(device_)?time$")) | .low > 0.00499]' '[true,true,true,true]'
    gives '[.results[] | select(.metric == "core_clock") | [.device, .value]] | sort' '[["hip:test-mi#0",1000000000],["hip:test-mi#1",2000000000]]'
}

@test "throttling is reported with its reasons, or without where ROCm is too old to give them" {
    spin_suite
    FAKE_SMI_REASONS=0x1000000001 expect 0 run --device hip:test-mi --quick --bench enqueues --format json
    gives "$TIMES | map(.details.throttled)" '[null,["power cap","temperature"]]'
    FAKE_SMI_OLD=1 FAKE_SMI_REASONS=1 expect 0 run --device hip:test-mi --quick --bench enqueues --format json
    gives "$TIMES | map(.details.throttled)" '[null,["hardware slowdown"]]'
}

@test "out of memory, bad code, a missing kernel and a refused launch fail with the library's message" {
    spin_suite
    expect 3 run --device hip:0 --quick --bench 'fails|refused' --format json
    local refused='"a launch or another call in the timed loop failed: hipErrorInvalidConfiguration"'
    gives "$TIMES | map(.reason)" \
        "[\"hipMalloc: hipErrorOutOfMemory (out of memory)\",\"hipModuleLoadDataEx: hipErrorInvalidImage\",\"hipModuleGetFunction: hipErrorNotFound: spun\",null,$refused,$refused,null]"
}

@test "a cold cache is overwritten beyond the largest Infinity Cache" {
    spin_suite
    expect 0 run --device hip:0 --quick --bench cold
    equal "$(grep memset "$FAKE_CUDA_LOG" | uniq)" "memset $((512 << 20))"
}
