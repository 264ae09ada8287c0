#!/usr/bin/env bats
# Tests of the OpenCL back end on PoCL, which runs kernels on the CPU.
load drivers
export FAKE_CUDA_CARDS=

setup_file() {
    { has_backend opencl && has_pocl; } || export MISSING="needs the OpenCL headers and PoCL"
}

spin_suite() {
    cp "$TOP/tests/doubles/spin.cl" spin.code
    export STEPS=10000000 # This takes at least 2 ms.
    device_suite
}

@test "two devices are measured, and a body that only enqueues is timed to the end of its kernel" {
    spin_suite
    POCL_DEVICES="pthread basic" expect 0 run --bench enqueues --rounds 1 --format json
    gives '[.runs[].device | split("-")[0]] | sort' '["opencl:basic","opencl:pthread"]'
    gives '[.results[] | select(.metric | test("^(device_)?time$")) | .low > 0.002]' '[true,true,true,true]'
}

@test "two devices with one name and no UUID are numbered by their order" {
    configure '{"name": "a", "backends": ["opencl"], "command": ["sh", "-c", "printenv BSTORE_DEVICE_INDEX ONEAPI_DEVICE_SELECTOR PYOPENCL_CTX >>seen"]}'
    export POCL_DEVICES="pthread pthread"
    expect 0 run --quick --format json
    gives "$TIMES | map(.device | split(\"#\")[1])" '["0","1"]'
    equal "$(xargs <seen)" "0 opencl:0 0:0 1 opencl:1 0:1"
    ONEAPI_DEVICE_SELECTOR=opencl:1 CUDA_VISIBLE_DEVICES=0 expect 0 run --quick --format json
    gives "$TIMES | map(.device | split(\"#\")[1])" '["1"]'
}

@test "a device's memory and largest allocation decide its skips" {
    configure '{"name": "a", "backends": ["opencl"], "command": ["true"], "params": {"n": [1, 2, 3]}, "size_axes": ["n"],
        "cells": [{"when": {"n": 2}, "memory": "300 MiB", "largest_buffer": "300 MiB"}, {"when": {"n": 3}, "memory": "600 MiB"}]}' \
        '"memory_fraction": 0.5'
    POCL_MEMORY_LIMIT=1 expect 0 run --dry-run --format json
    gives '[.cells[].reason]' "[null,\"needs a buffer of 300 MiB, over this device's largest of 256 MiB\",\"needs 600 MiB, over 50% of this device's 1.00 GiB\"]"
}

@test "an allocation or a build that fails fails only its cell, with the driver's message" {
    spin_suite
    expect 3 run --bench fails --quick --format json
    gives "$TIMES | map(.status)" '["failed","failed","failed","ok"]'
    prints "clCreateBuffer: CL_INVALID_BUFFER_SIZE"
    prints "unknown type name 'not'"
    prints "clCreateKernel(spun): CL_INVALID_KERNEL_NAME"
}

@test "a cold cache and a benchmark that names no queue both run, and the second is noted" {
    spin_suite
    expect 0 run --bench cold --quick
    expect 0 run --bench own_runtime --param declares=nothing --quick --format json
    gives "$METRICS | [(.time.details.note | test(\"no queue\")), .device_time]" '[true,null]'
}

@test "the example's own queue is waited for, and timed on the device" {
    example opencl -lOpenCL
    expect 0 run --rounds 1 --format json
    gives "$TIMES | map(.qualification)" '["validated","inherited"]'
    # No memory can be written at 128 MiB in a quarter of a millisecond, but enqueuing is faster.
    gives '[.results[] | select(.params.mib == "128" and (.metric | test("^(first_call|device_time)$"))) | .value > 0.00025]' '[true,true]'
}

@test "a launch that the driver refuses at a large size is implausible" {
    cat >refused.c <<'END'
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <bstore.h>
static void fill(bstore_state *state) {
    cl_device_id device = bstore_device_handle(state);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 1 << 24, NULL, NULL);
    bstore_use_queue(state, queue);
    while (bstore_keep_running(state))
        clEnqueueFillBuffer(queue, buffer, "x", 1, 0, bstore_int(state, "n"), 0, NULL, NULL);
}
static void describe(bstore_state *state) {
    bstore_cell_bytes(state, bstore_double(state, "n"));
}
int main(int argc, char **argv) {
    bstore_benchmark *benchmark = bstore_add("fill", fill);
    bstore_backends(benchmark, "opencl");
    bstore_size_axis(benchmark, "n", "2^24", "2^40");
    bstore_cells(benchmark, describe);
    return bstore_main(argc, argv);
}
END
    ${CC:-cc} -O2 -I"$BUILD/include" refused.c "$BUILD/libbstore.a" -lOpenCL -lm -o refused
    configure '{"program": "./refused"}'
    expect 0 run --rounds 1 --format json
    gives "$TIMES | map(.reason)" '[null,"implausible: its rate is beyond what this device can do"]'
}

@test "without a platform, the back end says so" {
    OCL_ICD_VENDORS=$PWD expect 0 devices
    prints "Absent, opencl: clGetPlatformIDs: CL_PLATFORM_NOT_FOUND_KHR"
}

# bats test_tags=unsanitized
@test "the suite's kernels pass their checks" {
    bundled_suite "workloads elementwise linalg random overheads" NVCC= LLVM_SPIRV=
    validates_suite opencl add exp tan power # PoCL takes half a second for each
}
