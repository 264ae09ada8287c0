# shellcheck shell=bash
# Each test starts in a git repository of its own, with nothing of the user's setup.
# `make check` sets BUILD, and CC and CXX as libbstore was built.
bats_require_minimum_version 1.5.0

TOP=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
BUILD=${BUILD:-$TOP/build}
PATH=$BUILD:$BUILD/tests:$TOP/tests/doubles:$PATH

setup() {
    [[ -z ${MISSING:-} ]] || skip "$MISSING"
    export HOME=$BATS_TEST_TMPDIR/home BSTORE_LOCK_DIR=$BATS_TEST_TMPDIR GIT_CONFIG_NOSYSTEM=1
    export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid
    export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.invalid
    unset BSTORE_MACHINE CFLAGS SLURM_JOB_ID GITHUB_STEP_SUMMARY
    mkdir "$HOME"
    git init --quiet --initial-branch=trunk "$BATS_TEST_TMPDIR/project"
    cd "$BATS_TEST_TMPDIR/project" || return
}

commit() {
    git add --all
    git commit --quiet --allow-empty --message "${1:-change}"
}

# Commits a config with these benchmarks, and any further members.
configure() {
    echo "{\"benchmarks\": [$1], ${2:-}}" >bstore.json
    commit
}

# Runs bstore, expecting this exit status. It sets $output and $stderr.
# shellcheck disable=SC2154
expect() {
    run --separate-stderr bstore "${@:2}"
    ((status == $1)) || fail "bstore ${*:2} exited with $status, not $1"$'\n'"$output"$'\n'"$stderr"
}

# It exits, since bash ignores a failure that is returned on the left of &&.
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

# Scripts the times that `report NAME` gives: one for each of its rounds.
script_times() {
    printf '{"time": {"value": %s, "unit": "s"}}\n' "${@:2}" >"$1.jsonl"
}

# Commits, and records three rounds.
record() {
    commit "${SUBJECT:-change}"
    bstore run --rounds 3 "$@" &>"$BATS_TEST_TMPDIR/record.log" || (($? == 3)) ||
        fail "$(cat "$BATS_TEST_TMPDIR/record.log")"
}

# Waits for a command to succeed, for up to ten seconds.
eventually() {
    for _ in {1..200}; do
        ("$@") &>/dev/null && return
        sleep 0.05
    done
    fail "never came true: $*"
}

# A benchmark "b" with a cell k=NAME for each name, which reports NAME.jsonl.
cells() {
    jq -n '{benchmarks: [{name: "b", command: ["report", "{k}"], params: {k: $ARGS.positional}}]}' \
        --args "$@" >bstore.json
}

# Puts the Python that scripts/test installed, which has asv, first on the PATH.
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

# Usage: shown PAGE NAME. Prints the block of a page under docs/ whose fence gives that name.
shown() {
    awk -v name="$2" '/^```/ { inside = $2 == name; found += inside; next } inside; END { exit !found }' "$TOP/docs/$1"
}

# Does what a page shows, from its top: it writes each block that has a name, and runs the others
# that are sh. Blocks of text are output.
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
    ((count > 0))
}
