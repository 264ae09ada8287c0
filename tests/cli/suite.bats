#!/usr/bin/env bats
# Tests of how the bundled suite finds and uses the compilers of its kernels, on doubles of those.
# shellcheck disable=SC2016
load drivers

compile() {
    sh "$TOP/benchmarks/kernels/compile" "$@"
}

# Usage: program PATH LINE
program() {
    mkdir -p "$(dirname "$1")" && printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"
}

# Leaves on the PATH only the folder "bin", with the tools that the script needs.
hide_compilers() {
    mkdir -p bin && ln -s "$(command -v sh)" "$(command -v sed)" "$(command -v seq)" "$(command -v head)" bin
    PATH=$PWD/bin "$@"
}

@test "nvcc is asked what it can build, and gets one card of each generation and the newest PTX" {
    for choice in '35 50 60 61 70 72 75 80 86=60 70 75 80 86 compute_86' '75 80 86 87 89 90 100 110 103 120 121=75 80 86 89 90 100 110 120 compute_120' '='; do
        program nvcc "case \$1 in --list-gpu-code) for code in ${choice%=*}; do echo sm_\$code; done ;; *) echo \"\$*\" >given ;; esac"
        compile cuda ./nvcc source out
        equal "$(grep -o 'code=[a-z_0-9]*' given | sed 's/code=\(sm_\)\?//' | xargs)" "${choice#*=}"
    done
}

@test "compilers are found in their toolkits' folders, and clang must match llvm-spirv" {
    program toolkit/bin/nvcc true && program toolkit/bin/hipcc true
    program bin/llvm-spirv-19 'echo LLVM version 19.1.0' && program bin/clang-20 'echo clang version 20.1.0'
    program bin/llvm-spirv 'echo LLVM version 17.0.1' && program bin/clang 'echo Ubuntu clang version 17.0.6'
    CUDA_HOME=$PWD/toolkit ROCM_PATH=$PWD/toolkit run -0 hide_compilers sh -c \
        'for backend in cuda hip level_zero; do sh "$0" find $backend; done' "$TOP/benchmarks/kernels/compile"
    equal "${output//$PWD\//}" $'toolkit/bin/nvcc\ntoolkit/bin/hipcc\nbin/clang,bin/llvm-spirv'
}

@test "a compiler that fails costs only its own back end, whose cells fail with its message" {
    program nvcc 'echo "nvcc fatal : Unsupported gpu architecture" >&2; exit 1'
    bundled_suite overheads NVCC="$PWD/nvcc" LLVM_SPIRV=
    FAKE_HIP_CARDS='Test MI/2/8' expect 3 run --quick --device cpu --device cuda --device hip --param batch=1 --param mode=queue_only --format json
    gives "$TIMES | map([.status, .reason])" \
        '[["ok",null],["failed","nvcc could not compile the kernels: nvcc fatal : Unsupported gpu architecture"],["skipped","the suite was built without hipcc"]]'
}
