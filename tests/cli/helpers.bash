# shellcheck shell=bash
# The functions that all tests of the command line share. Each test starts in a new git repository,
# isolated from the user's settings. `make check` sets BUILD to the build folder, and CC and CXX to
# the compilers and sanitizer flags with which libbstore was built.
bats_require_minimum_version 1.5.0

TOP=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
BUILD=${BUILD:-$TOP/build}
PATH=$BUILD:$BUILD/tests:$TOP/tests/doubles:$PATH

setup() {
    [[ -z ${MISSING:-} ]] || skip "$MISSING"
    log_sanitizer_reports
    export HOME=$BATS_TEST_TMPDIR/home BSTORE_LOCK_DIR=$BATS_TEST_TMPDIR GIT_CONFIG_NOSYSTEM=1
    export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid
    export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.invalid
    unset BSTORE_MACHINE CFLAGS SLURM_JOB_ID GITHUB_STEP_SUMMARY GITHUB_SHA CI_COMMIT_SHA
    mkdir "$HOME"
    git init --quiet --initial-branch=trunk "$BATS_TEST_TMPDIR/project"
    cd "$BATS_TEST_TMPDIR/project" || return
}

# A sanitizer's report fails the test, even if it came from a worker or from a command whose exit
# status the test accepts. A file without a report is left by a process that was killed as it exited.
teardown() {
    local reports
    reports=$(grep -lsE 'ERROR: [A-Za-z]+Sanitizer|SUMMARY: |rss limit|CHECK failed' "$BATS_TEST_TMPDIR"/sanitizer.* || true)
    [[ -z $reports ]] || { xargs -d '\n' cat <<<"$reports" >&2 && return 1; }
}

# Sends the sanitizers' reports to files, and gives them an exit status that bstore never uses.
# GCC's UBSan ignores log_path for all but its summary, so its stack stays on stderr.
log_sanitizer_reports() {
    local options="log_path='$BATS_TEST_TMPDIR/sanitizer':exitcode=99"
    export ASAN_OPTIONS=$options UBSAN_OPTIONS=$options:print_summary=1:print_stacktrace=1
}

is_sanitized_build() {
    grep -q "^SANITIZERS='-f" "$BUILD/config.log"
}

commit() {
    git add --all
    git commit --quiet --allow-empty --message "${1:-change}"
}

# Usage: configure BENCHMARKS [MEMBERS]
# Writes and commits a config with these benchmarks and any further top-level members.
configure() {
    echo "{\"benchmarks\": [$1], ${2:-}}" >bstore.json
    commit "${SUBJECT:-change}"
}

# Runs bstore, expecting this exit status. It sets $output and $stderr.
# shellcheck disable=SC2154
expect() {
    run --separate-stderr bstore "${@:2}"
    ((status == $1)) || fail "bstore ${*:2} exited with $status, not $1"$'\n'"$output"$'\n'"$stderr"
}

# Fails the test. It exits instead of returning, because bash ignores a failure on the left of &&.
fail() {
    printf '%s\n' "$1" >&2
    exit 1
}

equal() {
    [[ $1 == "$2" ]] || fail "got:      $1"$'\n'"expected: $2"
}

contains() {
    [[ $1 == *"$2"* ]] || fail "no '$2' in: $1"
}

lacks() {
    [[ $1 != *"$2"* ]] || fail "unwanted '$2' in: $1"
}

prints() {
    contains "$output" "$1"
}

says() {
    contains "$stderr" "$1"
}

# Asserts what a jq filter gives for $output.
gives() {
    equal "$(jq -c "$1" <<<"$output")" "$2"
}

# Usage: script_times NAME SECONDS...
# Sets the times that the command `report NAME` reports, one for each round.
script_times() {
    printf '{"time": {"value": %s, "unit": "s"}}\n' "${@:2}" >"$1.jsonl"
}

# Commits the working tree and records a run of three rounds, in which benchmarks may fail.
record() {
    commit "${SUBJECT:-change}"
    bstore run --rounds 3 "$@" &>"$BATS_TEST_TMPDIR/record.log" || (($? == 3)) ||
        fail "$(cat "$BATS_TEST_TMPDIR/record.log")"
}

# Waits for a command to succeed. It gives up after two minutes, which is only a guard against a hang.
eventually() {
    local deadline=$((SECONDS + 120))
    while ((SECONDS < deadline)); do
        ("$@") &>/dev/null && return
        sleep 0.05
    done
    fail "never came true: $*"
}

# Succeeds if none of these processes is running. One that has ended but was not reaped counts as ended.
have_ended() {
    local pid
    (($# > 0)) || fail "no process id"
    for pid; do
        ! grep -qsE '^State:\s+[^ZX[:space:]]' "/proc/$pid/status" || return
    done
}

# Usage: with_time_limit COMMAND...
# For a benchmark that hangs until its time limit, which it takes from TIME_LIMIT. The limit also
# covers its start, so on a busy machine it may be stopped too early. The benchmark therefore creates
# the file "started" just before it hangs, and the command is repeated with longer limits until then.
with_time_limit() {
    export TIME_LIMIT
    for TIME_LIMIT in 1 4 16 64; do
        rm -f started
        "$@"
        [[ ! -e started ]] || return 0
    done
    fail "the benchmark never started"
}

# Writes a config for a benchmark "b" with a cell k=NAME for each name. Each reports NAME.jsonl.
cells() {
    jq -n '{benchmarks: [{name: "b", command: ["report", "{k}"], params: {k: $ARGS.positional}}]}' \
        --args "$@" >bstore.json
}

# Puts the Python that scripts/test installed first on the PATH. It has asv and jsonschema.
need_python() {
    [[ -x $TOP/build/python/bin/jsonschema ]] || skip "no build/python"
    PATH=$TOP/build/python/bin:$PATH
    export PYTHONDONTWRITEBYTECODE=1
}

# Asserts what a jq filter gives for all results in the store.
stored() {
    expect 0 show --all --samples --format json "${@:3}"
    gives "def near: if . then . * 1e12 | round / 1e12 else . end; .results | $1" "$2"
}

# Publishes, and prints what a jq filter gives for the site's data files of one kind.
published() {
    bstore publish "${@:3}" >/dev/null || return
    sed -E "s/^bstoreReceive\('//; s/'\);$//; s/\\\\(.)/\1/g" .bstore/html/data/"$1"-*.js | jq -c "$2"
}

# Usage: shown PAGE NAME
# Prints the code block that has this name in a page under docs/. Like `follow`, it leaves a note in
# the test's log, from which pages.bats learns which pages were tested.
shown() {
    awk -v name="$2" '/^```/ { inside = $2 == name; found += inside; next } inside; END { exit !found }' "$TOP/docs/$1" &&
        echo "# used a block of $1" >&3
}

# Usage: follow PAGE
# Follows a page under docs/ from top to bottom. It writes each named block to the file of that name,
# and runs each other sh block. The output of the last block that ran is left in $HOME/follow.log.
follow() {
    local line language name block='' count=0
    while IFS= read -r line <&4; do
        if [[ $line == '```'?* ]]; then
            read -r language name <<<"${line:3}"
            block=''
        elif [[ $line != '```' ]]; then
            block+=$line$'\n'
        elif [[ $name ]]; then
            mkdir -p "$(dirname "$name")" && printf %s "$block" >"$name"
        elif [[ $language == sh ]]; then
            bash -exc "$block" &>"$HOME/follow.log" || fail "$(cat "$HOME/follow.log")"
        fi
        [[ $line != '```' ]] || count=$((count + 1))
    done 4<"$TOP/docs/$1"
    ((count > 0)) && echo "# followed $1" >&3
}

# Usage: configure_noisy [MEMBERS]
# Commits a config for tests/doubles/noisy-worker. The tests start that hundreds of times, so their
# copy of it names the interpreter itself, and leaves out its site packages.
# shellcheck disable=SC2120 # the tests pass the members
configure_noisy() {
    python3 -c 'import sys; print(f"#!{sys.executable} -IS")' | cat - "$TOP/tests/doubles/noisy-worker" >"$HOME/noisy-worker"
    chmod +x "$HOME/noisy-worker"
    configure "{\"program\": \"$HOME/noisy-worker\"}" "$@"
}

# Usage: work LINE...
# Commits these lines as the work of that worker, together with its config if there is none yet.
work() {
    printf '%s\n' "$@" >work
    if [[ -e bstore.json ]]; then commit "${SUBJECT:-change}"; else configure_noisy; fi
}

# Writes a config whose benchmarks each report the number in the file of their name as their time.
# shellcheck disable=SC2016
timed_by_files() {
    echo 'echo "{\"time\": $(cat "$1"), \"cpu_time\": 1, \"peak_rss\": 1}" >"$BSTORE_METRICS"' >measure.sh
    jq -n '{benchmarks: [$ARGS.positional[] | {name: ., command: ["sh", "measure.sh", .]}]}' --args "$@" >bstore.json
    local name
    for name; do
        [[ -e $name ]] || echo 1 >"$name"
    done
}

# Applies a jq filter to the config. Further arguments go to jq.
edit_config() {
    local edited
    edited=$(jq "$@" bstore.json) && echo "$edited" >bstore.json
}

# Asserts the times that $output has, in its order.
times_are() {
    gives '[.results[] | select(.metric == "time").value]' "$1"
}
