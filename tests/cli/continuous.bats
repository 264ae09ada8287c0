#!/usr/bin/env bats
# Tests of `continuous`, on commands with scripted times and on workers that log their samples.
# A test that counts pairs gives a budget of an hour, so that a busy machine cannot reduce the count.
# shellcheck disable=SC2016
load drivers

TIMES='[.rows[] | select(.metric == "time")]'

# Commits a cell for each name, with a scripted time. Its other metrics are constant, so never gate.
scripted() {
    cells "$@"
    jq '.benchmarks[0].command = ["sh", "-c", "report {k} && jq -c \"$ONLY_TIME\" $BSTORE_METRICS >m && mv m $BSTORE_METRICS"]' bstore.json >edited
    mv edited bstore.json
    export ONLY_TIME='. + {cpu_time: 1, peak_rss: 1}'
    for name in "$@"; do script_times "$name" 1; done
    commit
}

# Makes two commits, at which a sample of the worker claims 10 ms and 20 ms.
logging_worker() {
    export WORKER_LOG=$BATS_TEST_TMPDIR/samples
    echo 0.01 >cost
    configure '{"program": ["logging-worker"]}'
    echo 0.02 >cost && commit
}

@test "the working tree is measured against the merge base, and the checkout stays as it was" {
    scripted a b
    fork=$(git rev-parse HEAD)
    script_times a 5 && commit
    git checkout --quiet -b topic "$fork" && commit
    script_times b 1.2
    expect 1 continuous --budget 1h --format json
    gives "[.old.commit, .new.diff != null, ($TIMES | map([.verdict, .pairs]))]" "[\"$fork\",true,[[\"unchanged\",8],[\"regressed\",8]]]"
    equal "$(git status --porcelain)" " M b.jsonl"
}

@test "on the main branch a clean commit is measured against its parent" {
    scripted a && script_times a 0.5 && commit
    expect 0 continuous --format json
    gives "${TIMES}[0].verdict" '"improved"'
    says "against its parent"
    git branch --move release
    expect 2 continuous && says '"main_branch"'
}

@test "only cells that are not settled get more pairs, up to --pairs or the budget" {
    scripted steady noisy
    script_times noisy 0.5 2 1 && commit
    expect 0 continuous --pairs 14 --budget 1h --format json
    gives "$TIMES | map([.verdict, .pairs])" '[["unchanged",8],["inconclusive",14]]'
    expect 1 continuous --budget 1ms --strict --param k=noisy --format json
    gives "${TIMES}[0] | [.pairs, .note]" '[3,"a larger --budget or --pairs may settle it"]'
}

@test "compare and gate give the paired verdict later, even after ordinary runs" {
    scripted a && script_times a 1.2 1.21 1.19 && commit
    expect 1 continuous HEAD~ HEAD --budget 1h --format json
    rows=$(jq -c '.rows | map(del(.outcome))' <<<"$output")
    bstore run HEAD --rounds 3 &>/dev/null
    expect 0 compare HEAD~ HEAD --format json && gives .rows "$rows"
    expect 1 gate HEAD~ HEAD
    expect 0 compare HEAD HEAD~ --format json
    gives "${TIMES}[0] | [.verdict, .pairs]" '["improved",8]'
}

@test "only the metrics that are named gate" {
    scripted a && script_times a 2 && commit
    expect 0 continuous HEAD~ HEAD --pairs 8 --metric peak_rss --threshold 50 --format json
    gives '[.rows[].metric]' '["peak_rss"]'
}

@test "a commit may be paired with itself" {
    scripted a
    expect 0 continuous HEAD HEAD --budget 1h
    expect 0 compare HEAD HEAD --format json
    gives "${TIMES}[0] | [.verdict, .pairs]" '["unchanged",8]'
}

@test "two prebuilt trees need no repository, and are not built" {
    scripted a
    jq '.build = ["false"]' bstore.json >../bstore.json
    cd .. && mkdir old new
    script_times old/a 1 && script_times new/a 2
    expect 1 continuous --base-dir old --head-dir new --format json
    gives '[.old.commit, .new.commit]' '["old","new"]'
    expect 1 continuous v1 v2 --base-dir old --head-dir new
    expect 1 gate v1 v2
    expect 2 continuous --base-dir old --head-dir typo && says "no folder typo"
}

@test "a cell that breaks is exit 3, and one that is fixed is measured alone" {
    scripted breaks recovers
    echo fail >recovers.jsonl && commit
    echo fail >breaks.jsonl && script_times recovers 1 && commit
    expect 3 continuous --rounds 3 --format json
    gives '[.rows[] | [.verdict, .new]]' '[["broken",null],["fixed",1]]'
}

@test "a side that does not build is recorded so, and only the old one may be skipped" {
    scripted a
    jq '.build = ["test ! -e bad"]' bstore.json >edited && mv edited bstore.json
    touch bad && commit && rm bad && commit
    expect 2 continuous && says "the old side"
    expect 0 continuous --skip-if-no-baseline
    expect 0 show HEAD~ && prints "did not build"
    touch bad
    expect 2 continuous --skip-if-no-baseline && says "the new side, the working tree"
}

@test "--skip-if-no-baseline passes an old side that does not exist yet, but no mistyped folder or other mistake" {
    scripted a
    expect 0 continuous --skip-if-no-baseline && prints "has no parent here"
    expect 0 continuous HEAD~ HEAD --skip-if-no-baseline && prints "git knows no commit 'HEAD~'"

    expect 2 continuous --base-dir ../olld --head-dir . --skip-if-no-baseline --junit report.xml
    says "there is no folder ../olld"
    equal "$(xmllint --xpath 'count(//error)' report.xml)" 1
    expect 2 continuous --base-dir bstore.json --skip-if-no-baseline && says "there is no folder"
    expect 2 continuous --base-dir . --head-dir ../neww --skip-if-no-baseline && says "there is no folder ../neww"
    expect 2 continuous HEAD nonesuch --skip-if-no-baseline && says "git knows no commit 'nonesuch'"
    expect 2 continuous HEAD~..HEAD HEAD --skip-if-no-baseline && says "is a range"
    echo "no store" >broken.db
    expect 2 continuous --skip-if-no-baseline --store broken.db && says "not a bstore store"
    rm -rf .git
    GIT_CEILING_DIRECTORIES=$BATS_TEST_TMPDIR expect 2 continuous --skip-if-no-baseline
}

@test "both workers live at once, and the idle one is stopped" {
    logging_worker
    expect 1 continuous --device cpu --pairs 4 --repeat 5 --budget 1h --format json
    gives "${TIMES}[0] | [.ratio, .pairs, .note]" '[2,4,null]'
    # However many warm-ups there are, each side takes its 5 samples of each pair beside the other.
    for cost in 0.01 0.02; do
        (($(grep -c "^$cost beside" "$WORKER_LOG") >= 4 * 5))
    done
    equal "$(tail -n 10 "$WORKER_LOG" | cut -d ' ' -f 1,2 | sort | uniq --count | xargs)" "5 0.01 beside 5 0.02 beside"
    # T is stopped and S is waiting. R is allowed: a process must run once more to take the signal.
    contains "$(cat "$WORKER_LOG")" "beside T"
    lacks "$(cat "$WORKER_LOG")" "beside S"
}

@test "both sides of a pair start on one CPU, and may use all" {
    export LOG=$BATS_TEST_TMPDIR/cpus
    configure '{"name": "b", "command": ["sh", "-c", "echo ${BSTORE_CPU:-none} $(nproc) >>$LOG"]}'
    expect 0 continuous HEAD HEAD --pairs 5 --budget 1h --advisory
    equal "$(grep -vxE "[0-9]+ $(nproc)" "$LOG")" ""
    # The last ten executions are the five pairs. Any before them are warm-ups.
    equal "$(tail -n 10 "$LOG" | paste - - | awk '$1 == $3' | wc -l)" 5
}

@test "workers that would not both fit the device take turns as processes, and it says so" {
    logging_worker
    export WORKER_MEMORY='3 GiB'
    expect 1 continuous --device cuda --pairs 4 --format json
    gives "${TIMES}[0] | [.device, .ratio, .note]" "[\"cuda:test-h1\",2,\"processes took turns, since two would not fit the device's memory\"]"
    says "processes took turns"
    lacks "$(cat "$WORKER_LOG")" beside
}

@test "workers that cannot live side by side take turns too" {
    logging_worker
    WORKER_EXCLUSIVE=1 expect 1 continuous --device cpu --pairs 4 --format json
    gives "${TIMES}[0].note" '"processes took turns, since one failed while the other was alive"'
}

@test "a libbstore program is paired on a device, by both clocks" {
    echo .version >spin.code
    device_suite && commit
    STEPS=300 expect 0 continuous --bench enqueues --device cuda --pairs 3 --repeat 3 --advisory --format json
    gives '[.rows[] | select(.metric | endswith("time")) | [.metric, .pairs]]' '[["time",3],["device_time",3]]'
}

@test "an interrupt keeps both sides' pairs, and a kill leaves no stopped worker" {
    logging_worker
    for signal in TERM KILL; do
        rm -f "$WORKER_LOG"*
        # By the time that the tenth worker starts and hangs, at least one pair is complete.
        WORKER_HANG_AT=10 bstore continuous --device cpu --budget 1h &>/dev/null 3>&- &
        eventually test -e "$WORKER_LOG.hung"
        kill -$signal $! && wait $! || true
        mapfile -t workers <"$WORKER_LOG.pids"
        eventually have_ended "${workers[@]}"
    done
    expect 0 compare HEAD~ HEAD --format json
    gives "${TIMES}[0] | [.ratio, .pairs > 0]" '[2,true]'
    says interrupted
}

@test "a device that only the new side has cells for does not mix the sides up" {
    logging_worker
    sed 's/"cpu", "cuda"/"cuda"/' "$(command -v logging-worker)" >worker && chmod +x worker
    echo 0.01 >cost && configure '{"program": "worker"}'
    cp "$(command -v logging-worker)" worker && echo 0.02 >cost && commit
    expect 1 continuous --pairs 3 --rounds 1 --repeat 1 --format json
    gives "$TIMES | map(.verdict)" '["added","regressed"]'
    expect 2 continuous --device cpu --rounds 1 && says "the old side has none"
}

@test "a program that the base lacks is added, and one that no longer starts is broken" {
    logging_worker
    cp "$(command -v shell-worker)" added-program
    configure '{"program": ["logging-worker"]}, {"program": "added-program"}'
    options=(--device cpu --pairs 3 --rounds 1 --repeat 1 --format json --skip-if-no-baseline)
    expect 0 continuous "${options[@]}"
    gives '[.rows[] | select(.benchmark == "shell").verdict] | unique' '["added"]'
    printf '#!/bin/sh\nexit 1\n' >added-program
    expect 3 continuous "${options[@]}" --bench shell --param reply=good
    rm added-program
    expect 2 continuous "${options[@]}"
}

@test "an environment whose base does not build hides no other's regression" {
    scripted a
    jq '.environments = {first: {}, second: {build: ["test -e good"]}}' bstore.json >edited && mv edited bstore.json
    commit && touch good && script_times a 2 && commit
    expect 1 continuous --skip-if-no-baseline
    says "did not build"
    expect 2 gate HEAD HEAD~ && says "environment second"
}

@test "a program that both sides' builds write is refused" {
    configure '{"name": "b", "command": ["'"$HOME"'/tool"]}' '"build": ["cp /bin/true ~/tool"]'
    expect 2 continuous HEAD HEAD
    says "which the other side runs too"
}

@test "before the first commit, it asks for one" {
    cells a
    expect 2 continuous && says "no commit yet"
}
