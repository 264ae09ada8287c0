# shellcheck shell=bash
# Helpers for the tests of devices. Doubles replace the host's drivers, and PoCL is the only OpenCL
# platform.
load helpers

export LD_LIBRARY_PATH=$BUILD/tests/drivers
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd POCL_DEVICES=pthread POCL_CACHE_DIR=$BUILD/tests/pocl-cache
export ZE_ENABLE_ALT_DRIVERS=$BATS_FILE_TMPDIR/libze_test.so
export ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1
export FAKE_CUDA_CARDS='Test H1/1/4'
export LSAN_OPTIONS=suppressions=$TOP/tests/doubles/driver-leaks.txt:print_suppressions=0
unset CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES ZE_AFFINITY_MASK ONEAPI_DEVICE_SELECTOR

export SUITE_FUNCTIONS=all

# shellcheck disable=SC2034
TIMES='[.results[] | select(.metric == "time")]' METRICS='(.results | INDEX(.metric))'

device_suite() {
    configure '{"program": ["device-suite"]}' "${1:-}"
}

has_backend() {
    grep -q "^HAVE_${1^^}_TRUE=''" "$BUILD/config.log"
}

has_pocl() {
    [[ -e $OCL_ICD_VENDORS ]]
}

# Writes the bundled suite here, and builds these of its programs with these variables for make.
bundled_suite() {
    local programs=$1 program list=
    rm -f bstore.json && bstore init --suite >/dev/null
    make -s -j2 BSTORE_INCLUDEDIR="$BUILD/include" BSTORE_LIBDIR="$BUILD" PROGRAMS="$programs" CFLAGS=-O2 HIPCC= "${@:2}"
    for program in $programs; do
        list+="{\"program\": \"build/$program\"},"
    done
    echo "{\"benchmarks\": [$list]}" >bstore.json
}

# Usage: validates_suite DEVICE [FUNCTION...]
# Every kernel of the bundled suite, at its smallest size, passes its check on this device. Of the 40
# elementwise functions, which are one macro, only those named are tried, unless THOROUGH is set.
validates_suite() {
    local device=(--quick --format json --device "$1") functions=("${@:2}")
    [[ -z ${THOROUGH:-} ]] || functions=()
    for choice in --smoke:10 n=65536:$((2 * (${#functions[@]} ? ${#functions[@]} : 40))) order=16:6 mib=4:8 mode=host_to_device:1; do
        local filter=("--param=${choice%:*}")
        case $choice in
        --smoke*) filter=(--smoke) ;;
        n=*) filter+=(--param executor=device "${functions[@]/#/--param=function=}") ;;
        order=*) filter+=(--param executor=device) ;;
        mode=*) filter+=(--param batch=1) ;;
        esac
        expect 0 run "${device[@]}" "${filter[@]}"
        gives "$TIMES | map(select(.qualification == \"validated\")) | length" "${choice#*:}"
    done
}

# Builds benchmarks/examples/NAME.c, with these libraries, as the only benchmark.
example() {
    ${CC:-cc} -O2 -Wall -Werror -I"$BUILD/include" "$TOP/benchmarks/examples/$1.c" -L"$BUILD" -lbstore -lm "${@:2}" -o example
    configure '{"program": "example"}'
}

# Usage: reporting_command METRICS MEMBERS [ARGUMENT]
# Commits a command benchmark "a" with these further members. It reports these members of an object
# of metrics, which the shell expands first.
reporting_command() {
    # shellcheck disable=SC2016
    printf 'cat >"$BSTORE_METRICS" <<END\n{%s}\nEND\n' "$1" >report.sh
    configure "{\"name\": \"a\", \"command\": [\"sh\", \"report.sh\", ${3:-}], $2}"
}

# Usage: record_peaks MACHINE RATES
# Adds the note of `devices --measure` for the CPU, with these members as its peaks.
record_peaks() {
    local note
    note=$(bstore devices --format json | jq -c --arg machine "$1" --arg id "$(cat /proc/sys/kernel/random/uuid)" \
        --arg made "$(date -u +%FT%T.%6NZ)" --argjson peaks "{$2}" '{$id, $made, action: "peaks", $machine, device: .devices[0].id, $peaks}')
    sqlite3 .bstore/results.db "INSERT INTO notes VALUES ('$note' ->> 'id', $(date +%s%6N), '$note')"
}
