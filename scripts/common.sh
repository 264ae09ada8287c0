# shellcheck shell=bash
# The functions that the scripts share, to install packages, build and report on tests. Sourcing this
# file changes to the top folder of the repository.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

BUILD_PACKAGES=(gcc:cc libc6-dev make:make autoconf:autoconf automake:automake pkg-config:pkg-config
    libglib2.0-dev libsqlite3-dev libcjson-dev nettle-dev libdeflate-dev libcivetweb-dev git:git)
# shellcheck disable=SC2034
{
    HEADER_PACKAGES=(opencl-c-headers libze-dev)
    DEVICE_PACKAGES=("${HEADER_PACKAGES[@]}" ocl-icd-opencl-dev clang-15:clang-15 llvm-spirv-15:llvm-spirv-15)
    NODE_PACKAGES=(nodejs:node npm:npm)
    TEST_PACKAGES=(xz-utils:xz g++:c++ libcmocka-dev bats:bats jq:jq sqlite3:sqlite3 procps:pgrep python3:python3 strace:strace libxml2-utils:xmllint libbenchmark-dev
        libjsmn-dev clang:clang cmake:cmake mandoc:mandoc bash-completion
        valgrind:valgrind linux-perf:perf binutils:addr2line slurmctld slurmd slurm-client:sbatch munge:munge
        chromium:chromium chromium-sandbox pocl-opencl-icd libopenblas0-pthread "${NODE_PACKAGES[@]}" "${DEVICE_PACKAGES[@]}")
    LINT_PACKAGES=(clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck libcmocka-dev
        libbenchmark-dev g++:c++ "${NODE_PACKAGES[@]}" "${HEADER_PACKAGES[@]}")
}

# Installs the Debian packages that are missing. One that is written PACKAGE:PROGRAM counts as
# installed if PROGRAM is on the PATH.
need_packages() {
    local wanted missing=() sudo=()
    for wanted in "${BUILD_PACKAGES[@]}" "$@"; do
        if [[ $wanted == *:* ]] && command -v "${wanted#*:}" >/dev/null; then
            continue
        fi
        dpkg-query -W -f '${Status}' "${wanted%:*}" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("${wanted%:*}")
    done
    if ((${#missing[@]} == 0)); then
        return
    fi
    if ! command -v apt-get >/dev/null; then
        echo "This needs what Debian calls: ${missing[*]}. If the build fails, install those." >&2
        return
    fi
    ((EUID == 0)) || sudo=(sudo)
    echo "Installing ${missing[*]}"
    "${sudo[@]}" apt-get -qq update
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install -y --no-install-recommends "${missing[@]}" >/dev/null
}

need_node_modules() {
    [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --silent --no-audit --no-fund
}

# Puts conda-forge's Python, with asv, ruff, mypy, jsonschema, py-spy and PyOpenCL, first on the PATH.
need_python_tools() {
    local prefix=$PWD/build/python
    if [[ ! -x $prefix/bin/py-spy ]]; then
        command -v micromamba >/dev/null ||
            { echo "This needs micromamba, to install asv, ruff and mypy from conda-forge." >&2 && return 1; }
        micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge 'asv=0.6.5' ruff mypy jsonschema actionlint py-spy pyopencl >/dev/null
    fi
    PATH=$prefix/bin:$PATH
}

# Installs conda-forge's git, which can make a reftable and relative worktrees, and Git LFS.
need_recent_git() {
    [[ -x build/git/bin/git-lfs ]] ||
        micromamba create --quiet --yes --prefix "$PWD/build/git" --channel conda-forge 'git>=2.48' git-lfs >/dev/null
}

# Installs conda-forge's Level Zero loader, which is years newer than Debian's.
need_level_zero_loader() {
    [[ -e build/level-zero/lib/libze_loader.so.1 ]] ||
        micromamba create --quiet --yes --prefix "$PWD/build/level-zero" --channel conda-forge level-zero >/dev/null
}

# Usage: configure_in FOLDER [OPTION...]
# Runs configure in that folder with these options, and any more that CONFIGURE_FLAGS holds.
configure_in() {
    local top=$PWD more
    read -ra more <<<"${CONFIGURE_FLAGS:-}"
    mkdir -p "$1"
    (cd "$1" && "$top/configure" --quiet "${@:2}" "${more[@]}")
}

# Usage: build FOLDER [OPTION...]
# Configures that folder and builds in it. GOAL may name another target than "all".
build() {
    configure_in "$@"
    echo "Building in $1/"
    make -s -C "$1" -j"$(nproc)" "${GOAL:-all}" >/dev/null
}

# Usage: libraries_to_bundle PROGRAM...
# Prints the paths of the libraries that the programs need. Those of glibc are left out, because they
# must match the loader of the host that runs the programs.
libraries_to_bundle() {
    ldd "$@" | awk '$2 == "=>" { print $3 }' | sort -u | grep -Ev '/lib(c|m|mvec|dl|rt|pthread|resolv)\.so'
}

# Usage: report_tests STATUS LOG
# Prints the skipped tests from the output of `make check` and, if make failed, what went wrong.
report_tests() {
    (($1 == 0)) || grep -vE '^(PASS:|SKIP:|ok |  (CC|CCLD|CXX|AR|GEN) )' "$2" || true
    grep '^SKIP: [^ ]* [0-9]' "$2" | sort -u || true
}

# Usage: count_tests LOG...
# Prints "N passed, N failed" for these outputs of `make check`. After a failure Automake prints its
# summary twice, so only the last one of each log counts.
count_tests() {
    awk '/^# (PASS|FAIL|XPASS|ERROR): +[0-9]+$/ { counts[FILENAME, $2] = $3 }
         END { for (key in counts) if (key ~ SUBSEP "PASS:") passed += counts[key]; else failed += counts[key]
               printf "%d passed, %d failed\n", passed, failed }' "$@"
}
