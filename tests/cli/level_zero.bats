#!/usr/bin/env bats
# Tests of Level Zero through the real loader and its validation layer, on a driver that runs SPIR-V.
# shellcheck disable=SC2016
load drivers

NEW_LOADER=$TOP/build/level-zero/lib

# Has the test use conda-forge's current loader, in place of Debian's.
use_new_loader() {
    [[ -e $NEW_LOADER/libze_loader.so.1 ]] || skip "no loader from conda-forge"
    mkdir "$HOME/loader" && ln -s "$NEW_LOADER"/{libze_*,libstdc++.so.6} "$HOME/loader"
    LD_LIBRARY_PATH=$HOME/loader:$LD_LIBRARY_PATH
}

setup_file() {
    if ! { has_backend level_zero && has_pocl && command -v clang-15 llvm-spirv-15 >/dev/null; }; then
        export MISSING="needs Level Zero's headers, PoCL, clang-15 and llvm-spirv-15"
        return
    fi
    cd "$BATS_FILE_TMPDIR" || return
    # A loader wants every table that it knows, so those that the driver does not fill are left empty.
    nm --dynamic "$(cc -print-file-name=libze_loader.so.1)" "$NEW_LOADER"/libze_loader.so.1 2>/dev/null |
        grep -o '\bze[a-z]\?Get[A-Za-z]*ProcAddrTable' |
        sort -u | sed 's/.*/__attribute__((weak)) int &(void) { return 0; }/' >tables.c
    cc -shared -fPIC -Wall -Werror "$TOP/tests/doubles/fake_level_zero.c" tables.c -lOpenCL -o "$ZE_ENABLE_ALT_DRIVERS"
    clang-15 -x cl -cl-std=CL1.2 -target spir64 -O2 -Xclang -disable-llvm-passes -emit-llvm -c "$TOP/tests/doubles/spin.cl" -o spin.bc
    llvm-spirv-15 --spirv-max-version=1.2 spin.bc -o spin.spv
}

spin_suite() {
    cp "$BATS_FILE_TMPDIR/spin.spv" spin.code
    export STEPS=10000000 # This takes at least 2 ms.
    device_suite
}

@test "both devices are found, with their memory, fp64 and driver" {
    expect 0 devices --format json
    gives '[.devices[] | select(.backend == "level_zero") | [.id, .memory_bytes, .largest_buffer_bytes, .fp64, .driver, .pci]]' \
        '[["level_zero:test-large-gpu",17179869184,4294967296,true,"1.3.26241","f00d:01:00.0"],["level_zero:test-small-gpu",1073741824,268435456,false,"1.3.26241","f00d:02:00.0"]]'
}

@test "one run records both devices, with different skips and their reasons" {
    bundled_suite workloads NVCC=
    commit
    expect 0 run --machine host-gpu --device level_zero --bench black_scholes --param preset=S --param preset=L --rounds 1 --repeat 1
    expect 0 show HEAD --format json
    gives "$TIMES | map([.device[16:21], .params[], .reason // .qualification] | join(\" \"))" "$(jq -Rnc '[inputs]' <<'END'
large S single validated
large S double validated
large L single needs 5.00 GiB, over 25% of this device's 16.0 GiB
large L double needs 10.0 GiB, over 25% of this device's 16.0 GiB
small S single validated
small S double needs fp64, which this device lacks
small L single needs 5.00 GiB, over 25% of this device's 1.00 GiB
small L double needs fp64, which this device lacks
END
    )"
}

each_command_sees_its_own_device() {
    cat >look <<'END'
echo "$BSTORE_DEVICE" "$ZE_AFFINITY_MASK" "$(bstore devices --format json | jq -r '.devices[] | select(.backend == "level_zero").id')" >>"$HOME/seen"
END
    configure '{"name": "a", "backends": ["level_zero"], "command": ["sh", "look"]}'
    expect 0 run --quick
    ZE_AFFINITY_MASK=0 expect 0 run --quick --device level_zero:0
    equal "$(sed 's/level_zero:test-//g' "$HOME/seen")" $'large-gpu 1 large-gpu\nsmall-gpu 0 small-gpu\nsmall-gpu 0 small-gpu'
}

@test "each command gets the mask that selects its device, although the driver lists them otherwise" {
    each_command_sees_its_own_device
}

@test "the current loader gives the same masks" {
    use_new_loader
    each_command_sees_its_own_device
}

@test "a device that no mask selects alone is left out, and not measured in another's name" {
    configure '{"name": "a", "backends": ["cpu", "level_zero"], "command": ["true"]}'
    FAKE_ZE_FAULT=unmasked expect 0 run --quick --format json
    says "no value of ZE_AFFINITY_MASK that bstore tried selects level_zero:test-small-gpu alone"
    gives '[.results[].device[:4]] | unique' '["cpu:"]'
}

@test "the device's time is read in hertz, and not in whole nanoseconds" {
    spin_suite
    FAKE_ZE_TICKS=19200000 expect 0 run --device large --bench enqueues --quick --format json
    gives "$METRICS.device_time.value" 1
}

@test "with the current loader, a tile has its own clock on the xe driver, and on one without zesInit" {
    use_new_loader
    spin_suite
    for kernel in xe old; do
        FAKE_ZE_KERNEL=$kernel expect 0 run --device large --bench enqueues --quick --format json
        gives "$METRICS | [.core_clock.value, .time.details.throttled, .device_time.value > 0.002]" '[1600000000,null,true]'
    done
}

@test "a body that only enqueues is timed to the end of its kernel, even when the device's counter wraps" {
    spin_suite
    expect 0 run --device large --bench 'enqueues|cold' --rounds 1 --samples --format json
    gives '[.results[] | select(.metric | test("^(device_)?time$")) | .low > 0.002]' '[true,true,true,true]'
    gives '[.results[] | select(.benchmark == "enqueues")] | INDEX(.metric) | [.device_time.value <= .time.value, .core_clock.value]' '[true,1600000000]'
}

@test "a throttled device flags its results" {
    spin_suite
    FAKE_ZE_FAULT=hot expect 0 run --device large --bench enqueues --quick
    prints "throttled: temperature"
}

@test "a failed allocation or build, and a lost device, fail only their cells, with the driver's message" {
    spin_suite
    expect 3 run --device large --bench fails --quick --format json
    gives "$TIMES | map(.reason)" '["zeMemAllocDevice: ZE_RESULT_ERROR_UNSUPPORTED_SIZE","zeModuleCreate: ZE_RESULT_ERROR_MODULE_BUILD_FAILURE: invalid magic number","zeKernelCreate(spun): ZE_RESULT_ERROR_INVALID_KERNEL_NAME",null]'
    FAKE_ZE_FAULT=lost expect 3 run --device level_zero --bench enqueues --rounds 1 --format json
    gives "$TIMES | map(.status)" '["ok","failed"]'
    prints ZE_RESULT_ERROR_DEVICE_LOST
}

@test "the example's own queue is waited for" {
    example level_zero -lze_loader
    expect 0 run --device large --rounds 1 --format json
    gives "$TIMES | map(.qualification)" '["validated","inherited"]'
    gives '[.results[] | select(.params.mib == "128" and .metric == "first_call") | .value > 0.00025]' '[true]'
}

# bats test_tags=unsanitized
@test "the suite's kernels pass their checks, and no single-precision module needs fp64" {
    bundled_suite "workloads elementwise linalg random overheads" NVCC=
    validates_suite large abs log atan2 floor
    expect 0 run --quick --device small --format json --param precision=single --param function=tan --param n=65536
    gives "$TIMES | map(.status)" '["ok","ok"]'
    for module in build/*.single.spv; do
        llvm-spirv-15 --to-text "$module" -o text
        run -1 grep "Capability Float64" text
    done
    llvm-spirv-15 --to-text build/random.double.spv -o - | grep -q "Capability Float64"
}
