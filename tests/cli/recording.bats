#!/usr/bin/env bats
# Tests of what `run` stores, under which key, and what survives an interruption.
# shellcheck disable=SC2016,SC2154 # `run` sets $stderr
load helpers

quick_benchmark() {
    configure '{"name": "a", "command": ["true"]}'
}

@test "an empty HOME and a closed stdin do not stop a run" {
    quick_benchmark
    HOME='' bstore run --machine host-gpu --rounds 1 <&-
    bstore run --machine silent --rounds 1 <&- >&- 2>&-
    expect 0 show HEAD --metric time --format json
    gives '[.results[] | [.machine, .commit]]' "[[\"host-gpu\",\"$(git rev-parse HEAD)\"],[\"silent\",\"$(git rev-parse HEAD)\"]]"
}

@test "a branch named trunk, a detached shallow clone and a linked worktree need no setting" {
    quick_benchmark
    commit second
    git clone --quiet --depth 1 "file://$PWD" ../shallow
    git -C ../shallow checkout --quiet --detach
    git worktree add --quiet ../linked -b topic
    for place in project:'"trunk"' shallow:null linked:'"topic"'; do
        cd "../${place%%:*}"
        expect 0 run --rounds 1
        expect 0 show HEAD --format json
        gives '.runs[] | [.commit, .source, .provenance.branch]' "[\"$(git rev-parse HEAD)\",\"verified\",${place#*:}]"
    done
}

@test "the config is found from a folder below it" {
    quick_benchmark
    mkdir -p deep/er && cd deep/er
    expect 0 run --rounds 1
    [[ -e ../../.bstore/results.db ]]
}

@test "the machine is --machine, else the variable, else the config's, else the host" {
    expect 0 machine --format json
    gives '.machines[0].machine' "\"$(uname -n)\""
    configure '' '"machine": "config"'
    expect 0 machine
    prints "Machine config"
    BSTORE_MACHINE=variable expect 0 machine
    prints "Machine variable"
    BSTORE_MACHINE=variable expect 0 machine --machine option
    prints "Machine option"
}

@test "a second run adds, and readers take the newest" {
    echo a.jsonl >.gitignore
    configure '{"name": "a", "command": ["report", "a"]}'
    script_times a 1 && expect 0 run --rounds 1
    script_times a 2 && expect 0 run --rounds 1
    expect 0 show HEAD --metric time --format json
    gives '[.results[].value]' '[2]'
    expect 0 show --all --metric time --format json
    gives '[.results[].value]' '[1,2]'

    echo fail >a.jsonl && expect 3 run
    expect 0 show HEAD --format json
    gives '[.results[].status]' '["failed"]'
}

@test "provenance has the command, host, hashes and allowed variables only" {
    echo data >input
    configure '{"name": "a", "command": ["true"], "inputs": ["input"]}' '"packages": {"tool": "echo 1.2"}'
    OMP_NUM_THREADS=3 API_TOKEN=hunter2 SLURM_JOB_ID=77 expect 0 run --rounds 1 --bench 'a|b'
    expect 0 show HEAD --format json
    gives '.runs[0].provenance | [.command, .variables.OMP_NUM_THREADS, .packages.tool, .slurm.job, .host.kernel]' \
        "[\"bstore run --rounds 1 --bench 'a|b'\",\"3\",\"1.2\",\"77\",\"$(uname -r)\"]"
    gives '.runs[0].provenance | [.inputs.input, .programs.true, .config]' \
        "$(sha256sum input "$(type -P true)" bstore.json | jq -Rnc '[inputs[:64]]')"
    run -1 grep -r hunter2 .bstore
}

@test "a dirty tree's results never stand for its commit, nor pool with another diff's" {
    script_times a 1
    configure '{"name": "a", "command": ["report", "a"]}, {"name": "b", "command": ["true"]}'
    script_times a 2 && expect 0 run --rounds 1
    says "+dirty"
    expect 2 show HEAD
    says "HEAD+dirty"

    git checkout --quiet . && touch untracked && expect 0 run --rounds 1
    script_times a 3 && expect 0 run --rounds 1 --bench a
    expect 0 show HEAD+dirty --metric time --format json
    gives '[.results[] | [.value, .source]]' '[[3,"dirty"]]'
    expect 0 compare HEAD HEAD --bench a --metric time --format json
    gives '.rows[0] | [.old, .new]' '[1,1]'
    says "bstore compare HEAD HEAD+dirty"
}

@test "what a build writes under .bstore is ignored before anything is recorded" {
    echo '{"build": ["mkdir -p .bstore && touch .bstore/built"], "benchmarks": [{"name": "a", "command": ["true"]}]}' >bstore.json
    git add bstore.json && commit
    expect 0 check
    equal "$(git status --porcelain)" ""
}

@test "a build that changes a tracked file between two environments is reported" {
    echo '{"build": ["echo >>log"], "environments": {"x": {}, "y": {}}, "benchmarks": [{"name": "a", "command": ["true"]}]}' >bstore.json
    touch log && git add . && commit
    expect 0 run --rounds 1
    short=$(git rev-parse --short=7 HEAD)
    says "Recorded as $short and $short+dirty"
    says "changed during the run"
}

@test "a store that is committed does not make the tree dirty" {
    quick_benchmark
    record --store results.db
    record --store results.db
    expect 0 run --rounds 1 --store results.db --format json
    gives '.runs[0].source' '"verified"'
}

@test "--commit stands for that commit whatever the tree, and warns of an identical program" {
    quick_benchmark
    git tag v1
    commit
    echo >>bstore.json
    expect 0 run --rounds 1 --commit v1 --format json
    gives '.runs[0] | [.commit, .source, .diff]' "[\"$(git rev-parse v1)\",\"asserted\",null]"
    expect 0 run --rounds 1 --commit HEAD
    says "identical to those recorded for $(git rev-parse --short=7 v1)"
}

@test "--no-build warns when the program is that of another commit" {
    configure '{"name": "a", "command": ["true"]}' '"build": ["true"]'
    record
    commit
    expect 0 run --rounds 1
    lacks "$stderr" identical
    expect 0 run --rounds 1 --no-build
    says identical
}

@test "without a repository, a run needs --commit" {
    quick_benchmark
    rm -rf .git
    expect 2 run
    says "--commit"
    expect 0 run --rounds 1 --commit 2.1.0
    expect 0 show 2.1.0
}

# Starts a run that hangs in its third round, once two are in the journal. The process that hangs
# writes its id to the file "hung".
start_hanging_run() {
    configure '{"name": "a", "timeout": "1 h",
        "command": ["sh", "-c", "echo >>calls; [ $(wc -l <calls) -ne 4 ] || { echo $$ >hung; exec sleep 3600; }"]}'
    env --default-signal=INT bstore run &>/dev/null 3>&- &
    eventually test -s hung
}

@test "an interrupt keeps the rounds already measured, and a kill leaves them to the next run" {
    for signal in INT:130 TERM:143 KILL:137; do
        rm -rf calls hung .bstore
        start_hanging_run
        kill "-${signal%:*}" $!
        status=0 && wait $! || status=$?
        equal "$status" "${signal#*:}"
        eventually have_ended "$(cat hung)"
        if [[ $signal == KILL* ]]; then
            echo -n '{"round": [{"cut sho' | tee -a .bstore/*.jsonl
            expect 0 run --rounds 1 --machine later
            says "cut off"
        fi
        expect 0 show --all --machine "$(uname -n)" --metric time --format json
        gives '[.results[] | [.status, .rounds, .partial]]' '[["ok",2,true]]'
        equal "$(find .bstore -name '*.jsonl')" ""
    done
}

@test "a run in progress is not mistaken for one that was killed" {
    configure '{"name": "a", "command": ["sh", "-c", "touch waiting; until [ -e go ]; do sleep 0.05; done"], "timeout": "10 min"}'
    bstore run --rounds 1 &>/dev/null 3>&- &
    eventually test -e waiting
    mkdir other && echo '{"benchmarks": [{"name": "b", "command": ["true"]}]}' >other/bstore.json
    BSTORE_LOCK_DIR=other expect 0 run --rounds 1 --config other/bstore.json --store .bstore/results.db
    equal "$(find .bstore -name '*.jsonl' | wc -l)" 1
    touch go
    wait $!
}

@test "a file that is not a store, or is from a newer bstore, is refused untouched" {
    quick_benchmark
    record
    echo "notes of mine" >text.db
    sqlite3 other.db "CREATE TABLE mine (x)"
    cp .bstore/results.db newer.db && sqlite3 newer.db "PRAGMA user_version = 99"
    before=$(sha256sum ./*)
    for command in run show publish; do
        for store in text other; do
            expect 2 $command --store $store.db
            says "not a bstore store"
        done
        expect 2 $command --store newer.db
        says "newer"
    done
    equal "$(sha256sum ./*)" "$before"
}

@test "reading a store that is not there creates none" {
    expect 2 show
    says "bstore run"
    [[ ! -e .bstore ]]
}

@test "a listing of nothing is an error for a reader, and an empty list for a program" {
    configure '{"name": "a", "command": ["true"]}'
    record
    expect 2 show --machine other
    says "no results that match"
    expect 0 show --machine other --format json
    gives .revisions '[]'
    expect 2 show --all --machine other --format markdown
    expect 0 show --all --machine other --format json
    gives .results '[]'
}
