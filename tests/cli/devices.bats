#!/usr/bin/env bats
# Tests of choosing and identifying devices, mostly on a double of the CUDA driver.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # each test is a subshell, and `run` sets $stderr
load drivers

FIVE_ALIKE='Test H1/5/4,Test H1/1/4,Test H1/2/4,Test H1/3/4,Test H1/4/4'

# Commits a command benchmark that appends the device it was given to $HOME/seen.
device_logging_command() {
    configure '{"name": "a", "backends": ["cpu", "cuda"], "command": ["sh", "-c",
        "echo $BSTORE_DEVICE [$CUDA_VISIBLE_DEVICES] $ONEAPI_DEVICE_SELECTOR | sed \"s/^cpu:[^ ]*/cpu/; s/0000.*]/]/\" >>$HOME/seen"]}' "${1:-}"
}

cuda_ids() {
    expect 0 devices --format json
    gives '[.devices[] | select(.backend == "cuda") | .id | ltrimstr("cuda:")]' "$1"
}

@test "one run measures every device, and each worker is pinned to its own" {
    export FAKE_CUDA_CARDS='Test H1/2/4,Test H1/1/4,Other/3/4'
    device_logging_command
    expect 0 run --machine host-gpu --rounds 1
    equal "$(uniq "$HOME/seen")" 'cpu [] *:cpu
cuda:test-h1#1 [GPU-fd] cuda:0
cuda:test-h1#0 [GPU-fe] cuda:0
cuda:other [GPU-fc] cuda:0'
    expect 0 show HEAD --device cuda --format json
    gives "$TIMES | map(.device)" '["cuda:other","cuda:test-h1#0","cuda:test-h1#1"]'
    gives '[.runs[].provenance.device.uuid[:2]]' '["fc","fe","fd"]'
}

@test "one GPU seen as index 4, then as index 0, is one series" {
    device_logging_command
    FAKE_CUDA_CARDS=$FIVE_ALIKE record --device cuda:4
    FAKE_CUDA_CARDS=$FIVE_ALIKE CUDA_VISIBLE_DEVICES=4 record --device cuda:0
    expect 0 compare HEAD~ HEAD --metric time --format json
    gives '[[.rows[] | [.device, .ratio > 0]], .warnings]' '[[["cuda:test-h1#3",true]],[]]'
}

@test "two identical GPUs measured on different days keep separate series" {
    device_logging_command
    export FAKE_CUDA_CARDS=$FIVE_ALIKE
    CUDA_VISIBLE_DEVICES=1 expect 0 run --rounds 1 --device cuda
    CUDA_VISIBLE_DEVICES=2 expect 0 run --rounds 1 --device cuda
    expect 0 show HEAD --format json
    gives "$TIMES | map(.device)" '["cuda:test-h1#0","cuda:test-h1#1"]'
}

@test "parts of a card are told apart by their UUIDs" {
    FAKE_CUDA_CARDS='Test H1 MIG 1g.5gb/1/4' expect 0 devices --format json
    first=$(jq -r '.devices[1].id' <<<"$output")
    FAKE_CUDA_CARDS='Test H1 MIG 1g.5gb/2/4' expect 0 devices --format json
    [[ $first == cuda:test-h1-mig-1g-5gb#* ]]
    lacks "$output" "$first"
    device_logging_command
    FAKE_CUDA_CARDS='Test H1 MIG 1g.5gb/1/4' expect 0 run --quick --device cuda
    contains "$(cat "$HOME/seen")" "[MIG-fe]"
}

@test "pooled cards share a series and one is measured, by default inside a Slurm job" {
    export FAKE_CUDA_CARDS='Test H1/1/4,Test H1/2/4'
    SLURM_JOB_ID=1 cuda_ids '["test-h1","test-h1"]'
    device_logging_command '"pool_devices": false'
    SLURM_JOB_ID=1 cuda_ids '["test-h1#0","test-h1#1"]'
    device_logging_command '"pool_devices": true'
    record --device cuda
    record --device cuda:1
    equal "$(uniq "$HOME/seen" | cut -d' ' -f1,2)" $'cuda:test-h1 [GPU-fe]\ncuda:test-h1 [GPU-fd]'
    expect 0 compare HEAD~ HEAD
    says "UUID differs"
}

@test "another GPU model under the same machine name is another series" {
    device_logging_command
    record --device cuda --machine cloud
    FAKE_CUDA_CARDS='Test H2/1/4' record --device cuda --machine cloud
    expect 2 compare HEAD~ HEAD
    says "no cell in common"
}

@test "a driver update or another memory reading continues the series, with a note" {
    device_logging_command
    record --device cuda
    FAKE_NVML_DRIVER=580.2 FAKE_CUDA_CARDS='Test H1/1/5' record --device cuda
    expect 0 compare HEAD~ HEAD --format json
    gives '[.warnings[] | sub(".*default: "; "")]' '["the driver differs: 570.1, CUDA 12.8, then 580.2, CUDA 12.8"]'
}

@test "--device takes an id, a back end, an index, a UUID or part of a name" {
    export FAKE_CUDA_CARDS='Test H1/1/4,Test H1/2/4,Other A9/3/4'
    device_logging_command
    for choice in 'cuda:test-h1#1=1' cuda:test-h1=2 cuda=3 cuda:2=1 'test H1=2' a9=1 GPU-fe000000-0000-0000-0000-000000000000=1; do
        expect 0 run --dry-run --device "${choice%=*}" --format json
        gives '.cells | length' "${choice#*=}"
    done
}

@test "a named device that is missing is an error that says why, never the CPU instead" {
    device_logging_command
    FAKE_CUDA_CARDS='' expect 2 run --device cuda
    says CUDA_ERROR_NO_DEVICE
    CUDA_VISIBLE_DEVICES='' expect 2 run --device cuda
    says "hidden by CUDA_VISIBLE_DEVICES="
    expect 2 run --device cuda:1 --device cpu
    says "cuda:0 is cuda:test-h1"
    [[ ! -e $HOME/seen ]]
}

@test "ONEAPI_DEVICE_SELECTOR narrows the choice" {
    export FAKE_CUDA_CARDS='A/1/4,B/2/4,C/3/4'
    ONEAPI_DEVICE_SELECTOR='cuda:0,2' cuda_ids '["a","c"]'
    ONEAPI_DEVICE_SELECTOR='*:gpu;!cuda:0' cuda_ids '["b","c"]'
    ONEAPI_DEVICE_SELECTOR='!cuda:1' cuda_ids '["a","c"]'
    ONEAPI_DEVICE_SELECTOR='CUDA:1.*' CUDA_VISIBLE_DEVICES=1,2 cuda_ids '["c"]'
    ONEAPI_DEVICE_SELECTOR='level_zero:*' cuda_ids '[]'
    prints "hidden by ONEAPI_DEVICE_SELECTOR"
    ONEAPI_DEVICE_SELECTOR=gpu expect 2 devices
    says 'cannot read "gpu"'
}

@test "an environment's variables may choose its devices" {
    export FAKE_CUDA_CARDS='A/1/4,B/2/4'
    device_logging_command '"environments": {"a": {"env": {"CUDA_VISIBLE_DEVICES": "0"}}, "b": {"env": {"CUDA_VISIBLE_DEVICES": "1"}}}'
    expect 0 run --dry-run --device cuda --format json
    gives '[.cells[] | [.environment, .device]]' '[["a","cuda:a"],["b","cuda:b"]]'
}

@test "a driver that hangs or crashes affects only its own back end" {
    device_logging_command
    FAKE_CUDA_FAULT=hang BSTORE_PROBE_TIMEOUT=1 expect 0 run --quick --format json
    says "cuda is left out: its driver did not answer within 1 s"
    gives '[.results[].device[:4]] | unique' '["cpu:"]'
    FAKE_CUDA_FAULT=crash expect 0 devices
    prints "Absent, cuda: asking its driver died of signal 6"
    prints "cpu:0"
}

@test "a suite for the CPU alone starts no driver" {
    configure '{"name": "a", "command": ["true"]}'
    FAKE_CUDA_FAULT=crash expect 0 run --quick
    lacks "$stderr" cuda
}

@test "a benchmark that no device here can run is a warning" {
    configure '{"name": "a", "command": ["true"]}, {"name": "b", "command": ["true"], "backends": ["cuda"]}'
    FAKE_CUDA_CARDS='' expect 0 run --quick
    says "b is left out: it runs on cuda"
}

# Starts a run that holds this device until the file "go" exists.
occupy_device() {
    configure '{"name": "hold", "backends": ["cpu", "cuda"], "command": ["sh", "-c", "touch held; until [ -e go ]; do sleep 0.05; done"], "timeout": "10 min"},
               {"name": "next", "backends": ["cpu", "cuda"], "command": ["touch", "ran"]}'
    "${@:2}" bstore run --quick --bench hold --device "$1" &>/dev/null 3>&- &
    holder=$!
    eventually test -e held
}

@test "a second bstore waits for the device and says for whom, while other devices are free" {
    export FAKE_CUDA_CARDS='A/1/4,B/2/4'
    occupy_device cuda:1
    expect 0 run --quick --bench next --device cuda:0 --device cpu
    rm ran
    CUDA_VISIBLE_DEVICES=1 bstore run --quick --bench next --device cuda &>second.log 3>&- &
    eventually grep "Waiting for cuda:b, which is in use by process $holder of .*: bstore run --quick --bench hold" second.log
    [[ ! -e ran ]]
    kill -KILL "$holder"
    wait $!
    [[ -e ran ]]
}

@test "runs on separate processors do not wait for each other, and overlapping ones do" {
    [[ $(taskset --cpu-list --pid $$) =~ :\ 0(-|,1) ]] || skip "needs CPUs 0 and 1"
    occupy_device cpu taskset --cpu-list 1
    run -0 taskset --cpu-list 0 bstore run --quick --bench next --device cpu
    bstore run --quick --bench next --device cpu &>second.log 3>&- &
    eventually grep "Waiting for cpu:" second.log
    touch go
    wait $! "$holder"
}

# bats test_tags=unsanitized
@test "every kernel of the suite passes its check on the CPU, as do the host's own and xz" {
    bundled_suite "workloads elementwise linalg random overheads" NVCC= LLVM_SPIRV= CFLAGS="-O3 -march=native"
    validates_suite cpu
    expect 0 run --quick --device cpu --param executor=host --param n=65536 --format json
    gives "$TIMES | map(.qualification) | unique" '["validated"]'
    expect 0 run --quick --device cpu --param order=16 --format json
    gives "$TIMES | map(select(.status != \"skipped\").qualification) | unique" '["validated"]'
    expect 2 run --quick --device cuda --smoke
    prints "the suite was built without nvcc"

    cp "$TOP/benchmarks/bstore.json" .
    expect 0 run --no-build --quick --bench xz --smoke
    prints validated
}
