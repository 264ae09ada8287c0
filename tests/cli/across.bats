#!/usr/bin/env bats
# Tests of `compare REV --across`.
# shellcheck disable=SC2016
load drivers

# Commits a command that reports SECONDS_ON_cpu or SECONDS_ON_cuda, multiplied by n and by FACTOR.
scripted() {
    cat >scripted <<'END'
#!/bin/bash
seconds=SECONDS_ON_${BSTORE_DEVICE%%:*}
echo "{\"time\": $((${!seconds:-1} * $1 * ${FACTOR:-1}))}" >"$BSTORE_METRICS"
END
    chmod +x scripted
    configure '{"name": "both", "backends": ["cpu", "cuda"], "command": ["./scripted", "{n}"], "params": {"n": [1, 3]}, "boundary": "all of it"},
               {"name": "alone", "command": ["./scripted", "1"]}' "${1:-}"
}

across() {
    expect 0 compare HEAD --metric time --format json --across "$@"
}

@test "two devices are set side by side on matched cells, labelled as hardware and implementation" {
    scripted
    SECONDS_ON_cpu=8 SECONDS_ON_cuda=2 record
    across device=cpu,cuda
    gives '[.rows[] | [.params.n, .old, .new, .ratio, .verdict, .old_key.device[:3], .device]]' \
        '[["1",8,2,0.25,"improved","cpu","cuda:test-h1"],["3",24,6,0.25,"improved","cpu","cuda:test-h1"]]'
    expect 0 compare HEAD --across device=cpu,H1 --metric time
    prints "hardware and implementation together"
    prints "2 B better."
    prints "both. Timed on both sides: all of it."
}

@test "two values of an axis are compared within each device, with no such label" {
    scripted
    record
    across n=1,3
    gives '[[.rows[] | [.device[:3], .ratio]], .across.note]' '[[["cpu",3],["cud",3]],null]'
}

@test "two environments are compared" {
    scripted '"environments": {"o2": {"env": {"FACTOR": "2"}}, "o3": {"env": {"FACTOR": "1"}}}'
    record --device cpu
    across environment=o2,o3
    gives '[.rows[].ratio]' '[0.5,0.5,0.5]'
}

@test "two machines with different cards are compared on request, by machine or by device" {
    scripted
    record --machine one --device cuda
    FAKE_CUDA_CARDS='Test H2/1/4' FACTOR=2 expect 0 run --rounds 3 --machine two --device cuda
    for request in machine=one,two device=h1,h2; do
        across $request
        gives '[[.rows[].ratio], .across.note != null]' '[[2,2],true]'
    done
}

@test "the host beside a device shows both timing boundaries" {
    echo .version >spin.code
    device_suite
    FAKE_CUDA_LOG=$PWD/calls expect 0 run --device cuda --bench executors --param executor=host --rounds 2
    [[ ! -e calls ]]
    expect 0 run --device cuda --bench executors --param executor=device --rounds 2
    expect 0 compare HEAD --across executor=host,device
    prints "executors. Timed on A: a nap. Timed on B: one kernel."
    prints "hardware and implementation together"
    lacks "$output" device_time
}

@test "a side that is missing or ambiguous is exit 2, with the choices" {
    scripted
    FAKE_CUDA_CARDS='Test H1/1/4,Test H1/2/4' record
    expect 2 compare HEAD --across device=cpu,cuda
    says "names several in this revision; choose from cuda:test-h1#0, cuda:test-h1#1"
    across 'device=cuda:test-h1#0,cuda:test-h1#1'
    across device=cuda:1,cuda:0
    gives '[.rows[0] | .old_key.device, .device]' '["cuda:test-h1#1","cuda:test-h1#0"]'
    expect 2 compare HEAD --across 'device=cuda:0,cuda:test-h1#0' && says "both name"
    expect 2 compare HEAD --across n=1,2
    says "names no result"
    expect 2 compare HEAD --across size=1,2
    says 'has an axis "size"'
    expect 2 compare HEAD --across n=1
    says "two different values"
    expect 2 compare HEAD HEAD --across n=1,3
}
