#!/usr/bin/env bats
# Tests of `--slurm` and `collect`, against Slurm's real daemons on loopback with two fake GPUs.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154
load drivers

HOST=$(hostname --short)
PATH=$PATH:/usr/sbin
export SLURM_CONF=$BATS_FILE_TMPDIR/slurm.conf
command -v slurmd >/dev/null || MISSING="no slurmd"
# The daemons listen on what the host's name resolves to.
getent ahostsv4 "$HOST" | head -1 | grep -q '^127\.' || MISSING="the host's name is not a loopback address"

# Prints two loopback ports that the kernel has just found to be free.
free_ports() {
    python3 -c 'import socket
servers = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(server.getsockname()[1] for server in servers))'
}

configure_cluster() {
    local folder=$BATS_FILE_TMPDIR ports
    read -ra ports < <(free_ports)
    printf '%s\n' ClusterName=test "SlurmctldHost=$HOST(127.0.0.1)" "SlurmctldPort=${ports[0]}" "SlurmdPort=${ports[1]}" \
        CommunicationParameters=NoCtldInAddrAny,NoInAddrAny "SlurmUser=$(id -un)" "SlurmdUser=$(id -un)" \
        AuthType=auth/munge "AuthInfo=socket=$folder/munge.sock" "StateSaveLocation=$folder/state" \
        "SlurmdSpoolDir=$folder/spool" "SlurmctldPidFile=$folder/ctld.pid" "SlurmdPidFile=$folder/d.pid" \
        ProctrackType=proctrack/linuxproc TaskPlugin=task/none MpiDefault=none MailProg=/bin/true \
        SelectType=select/cons_tres SelectTypeParameters=CR_CPU SlurmdParameters=config_overrides ReturnToService=2 \
        SchedulerParameters=batch_sched_delay=0,sched_interval=1 GresTypes=gpu JobFileAppend=1 MaxArraySize=3 MessageTimeout=60 \
        "NodeName=$HOST NodeAddr=127.0.0.1 CPUs=4 Gres=gpu:2 Features=fast" \
        "PartitionName=test Nodes=$HOST Default=YES State=UP" "PartitionName=gpu Nodes=$HOST State=UP" \
        "PartitionName=closed Nodes=$HOST State=DOWN" >"$SLURM_CONF"
    mkdir -p "$folder/state" "$folder/spool"
    ln -sf /dev/null "$folder/gpu0"
    ln -sf /dev/zero "$folder/gpu1"
    echo "Name=gpu File=$folder/gpu[0-1]" >"$folder/gres.conf"
}

start_daemon() {
    "$@" &>"$BATS_FILE_TMPDIR/$1.log" 3>&- &
    echo $! >"$BATS_FILE_TMPDIR/$1.process"
}

stop_daemons() {
    local name pid
    for name; do
        [[ -e $BATS_FILE_TMPDIR/$name.process ]] || continue
        pid=$(<"$BATS_FILE_TMPDIR/$name.process") && rm "$BATS_FILE_TMPDIR/$name.process"
        kill "$pid" 2>/dev/null || continue
        timeout 60 tail --pid="$pid" --sleep-interval=0.1 --follow /dev/null || kill -KILL "$pid"
    done
}

a_daemon_has_ended() {
    have_ended "$(<"$BATS_FILE_TMPDIR/slurmctld.process")" || have_ended "$(<"$BATS_FILE_TMPDIR/slurmd.process")"
}

is_idle_or_has_failed() {
    a_daemon_has_ended || [[ $(timeout 10 sinfo --noheader --partition test --format %T) == idle ]]
}

setup_file() {
    [[ -z ${MISSING:-} ]] || return 0
    local folder=$BATS_FILE_TMPDIR
    mungekey --create --keyfile "$folder/munge.key"
    start_daemon munged --foreground --force --socket "$folder/munge.sock" --key-file "$folder/munge.key" \
        --pid-file "$folder/munge.pid" --seed-file "$folder/munge.seed"
    eventually test -S "$folder/munge.sock"
    # Another process may take a free port before the daemon binds it. The daemon then exits.
    for _ in 1 2 3; do
        configure_cluster
        start_daemon slurmctld -D -i
        start_daemon slurmd -D -N "$HOST"
        eventually is_idle_or_has_failed
        a_daemon_has_ended || return 0
        stop_daemons slurmd slurmctld
    done
    fail "Slurm did not start: $(cat "$folder"/slurm{ctl,}d.log)"
}

teardown_file() {
    [[ ! -e $BATS_FILE_TMPDIR/slurmctld.process ]] || timeout 60 scancel --name bstore || true
    stop_daemons slurmd slurmctld munged
}

@test "commits, environments and shards become tasks, in arrays within the limit, and none is submitted twice" {
    configure '{"name": "a", "command": ["cat", "built"], "params": {"k": [1, 2, 3]}}' \
        '"build": ["touch built", "pwd >>\"$HOME/folders\""], "environments": {"x": {}, "y": {}}, "slurm": {"shards": 2, "constraint": "fast"}'
    commit && commit
    submit=(run HEAD~2..HEAD --slurm --machine cluster --rounds 1)
    expect 0 "${submit[@]}" --wait
    equal "$(grep -o 'with . tasks' <<<"$stderr" | xargs)" "with 3 tasks with 3 tasks with 2 tasks"
    prints "Tasks: 8 done, 0 failed, 0 running, 0 pending. Added 8 runs."
    stored 'map(select(.metric == "time")) | [length, (map([.commit, .environment, .params]) | unique | length), (map(.machine) | unique)]' '[12,12,["cluster"]]'
    gives '.runs | map(.provenance.slurm) | [(map(.job) | unique | length), (map(.node) | unique)]' "[8,[\"$HOST\"]]"
    equal "$(sort -u "$HOME/folders" | wc -l) $(git worktree list | wc -l) $(ls .bstore/spool)" "8 1 "
    expect 0 "${submit[@]}"
    says "Left out 8 tasks"
    expect 0 collect
    prints "Added 0 runs."
}

@test "each task measures the GPU that it was given" {
    export FAKE_CUDA_CARDS='Test H1/1/4,Test H2/2/4'
    configure '{"name": "a", "backends": ["cuda"], "params": {"k": [1, 2]}, "timeout": "10 min",
        "command": ["sh", "-c", "touch $HOME/{k}; until [ -e $HOME/1 -a -e $HOME/2 ]; do sleep 0.1; done"]}'
    expect 0 run --slurm --machine cluster --gpus 1 --shards 2 --rounds 1 --wait
    stored 'map(.device) | unique' '["cuda:test-h1","cuda:test-h2"]'
}

@test "cancelled and failed tasks are listed with their logs, and only they are submitted again" {
    configure '{"name": "a", "params": {"k": [1, 2]}, "timeout": "10 min", "command": ["sh", "-c", "[ {k} = 1 -o -e $HOME/go ] || { echo $SLURM_JOB_ID >$HOME/job; sleep 3600; }"]}'
    submit=(run --slurm --machine cluster --shards 3 --rounds 1)
    expect 0 "${submit[@]}"
    eventually test -s "$HOME/job"
    expect 0 "${submit[@]}"
    says "Left out 3 tasks"
    scancel "$(jq -r 'select(.title | endswith("2/3")).job' .bstore/spool/*.task)"
    expect 2 collect --wait --format json
    gives .added 1
    gives '.tasks | map([.state, .cause])' '[["done",null],["failed","it was cancelled"],["done",null]]'
    contains "$(cat "$(jq -r '.tasks[1].log' <<<"$output")")" CANCELLED
    touch "$HOME/go"
    expect 0 "${submit[@]}" --wait
    says "with 1 task."
    stored 'map(select(.metric == "time").params.k) | sort' '["1","2"]'

    commit
    expect 2 "${submit[@]}" --shards 1 --bench nothing --wait
    prints "it exited with 2: bstore: no cell matches"
    expect 0 "${submit[@]}" --shards 1 --partition closed
    scancel --partition closed
    expect 2 collect --wait
    prints "it left the queue without starting"
    expect 0 collect --clear
    expect 0 collect && prints "0 failed"
    expect 2 "${submit[@]}" --partition nowhere
    says "sbatch failed"
}

@test "exported variables neither overrule an option nor hide a task" {
    cells a && commit
    submit=(run --slurm --machine cluster --partition closed)
    SBATCH_PARTITION=gpu SBATCH_JOB_NAME=other SBATCH_ARRAY_INX=1-2 expect 0 "${submit[@]}"
    equal "$(squeue --noheader --array --partition closed --format '%j %K')" "bstore 0"
    SQUEUE_PARTITION=gpu SQUEUE_STATES=RUNNING expect 0 "${submit[@]}"
    says "Left out 1 task"
    scancel --partition closed
}

@test "a task without a GPU of its own measures on none, unless it has the whole node" {
    export FAKE_CUDA_CARDS='Test H1/1/4'
    configure '{"name": "a", "backends": ["cuda"], "command": ["true"]}'
    (($(nproc --all) > 1)) || skip "each task has all the processors"
    CUDA_VISIBLE_DEVICES=0 expect 2 run --slurm --machine cluster --rounds 1 --wait --format json
    contains "$(cat "$(jq -r '.tasks[0].log' <<<"$output")")" "submit it with --gpus or --exclusive"
    expect 0 run --slurm --machine cluster --rounds 1 --wait --exclusive
    stored 'map(.device) | unique' '["cuda:test-h1"]'
}

@test "options for sbatch neither hide a task nor move its log" {
    configure '{"name": "a", "command": ["false"]}' '"slurm": {"options": ["--job-name=mine", "--output=/dev/null", "--chdir=/"]}'
    submit=(run --slurm --machine cluster --rounds 1 --partition closed)
    expect 0 "${submit[@]}"
    expect 0 "${submit[@]}" && says "Left out 1 task"
    scontrol update "JobId=$(jq -r .job .bstore/spool/*.task)" Partition=test
    expect 3 collect --wait --format json
    contains "$(cat "$(jq -r '.tasks[0].log' <<<"$output")")" "1 failed"
}

@test "a requeued task is waited for, and its second try counts" {
    configure '{"name": "a", "timeout": "10 min", "command": ["sh", "-c", "[ -e $HOME/tried ] || { touch $HOME/tried; sleep 3600; }"]}'
    expect 0 run --slurm --machine cluster --rounds 1
    eventually test -e "$HOME/tried"
    job=$(jq -r .job .bstore/spool/*.task)
    scontrol requeuehold "$job"
    is_pending() { [[ $(squeue --noheader --jobs "$job" --format %T) == PENDING ]]; }
    eventually is_pending
    expect 0 collect && prints "1 pending"
    contains "$(cat .bstore/spool/*.log)" "CANCELLED AT"
    # Slurm itself would start it again only after two minutes.
    scontrol write batch_script "$job" "$HOME/script" && scancel "$job"
    SLURM_ARRAY_TASK_ID=0 sh "$HOME/script" &>>".bstore/spool/$job.log"
    expect 0 collect && prints "Added 1 run"
    stored 'map(.status) | unique' '["ok"]'
}

# Usage: stand_in_for COMMAND SCRIPT
# Puts a shell script before one of Slurm's commands, which it finds in $real.
stand_in_for() {
    mkdir -p "$HOME/bin"
    printf '#!/bin/bash\nreal=%q\n%s\n' "$(command -v "$1")" "$2" >"$HOME/bin/$1" && chmod +x "$HOME/bin/$1"
    PATH=$HOME/bin:$PATH
}

@test "an exit file or receipts that show late do not make a task a failure" {
    configure '{"name": "a", "command": ["true"]}'
    for late in exit jsonl; do
        commit && expect 0 run --slurm --machine cluster --rounds 1
        job=$(jq -r .job .bstore/spool/*.task)
        has_ended() { [[ $(squeue --noheader --states all --jobs "$job" --format %T) == COMPLETED ]]; }
        eventually has_ended
        mv .bstore/spool/*."$late" "$HOME"
        bstore collect &>"$HOME/said" 3>&- &
        eventually grep -q "without a report" "$HOME/said"
        mv "$HOME"/*."$late" .bstore/spool
        wait $!
        contains "$(cat "$HOME/said")" "1 done, 0 failed, 0 running, 0 pending. Added 1 run"
    done
}

@test "a wait outlasts an squeue that times out" {
    configure '{"name": "a", "timeout": "10 min", "command": ["sh", "-c", "until [ -e $HOME/answered ]; do sleep 0.1; done"]}'
    stand_in_for squeue '[ -e "$HOME/failed" ] || { touch "$HOME/failed"; echo "Socket timed out" >&2; exit 1; }
        touch "$HOME/answered"; exec "$real" "$@"'
    expect 0 run --slurm --machine cluster --rounds 1 --wait && says "Socket timed out; trying again"
    prints "Added 1 run"
}

@test "a task on another cluster is looked for there" {
    configure '{"name": "a", "command": ["true"]}'
    stand_in_for sbatch 'echo "$("$real" "$@");far"'
    stand_in_for squeue '[ "${*: -1}" = --clusters=far ] || exit 0; echo "CLUSTER: far"; exec "$real" "${@:1:$#-1}"'
    submit=(run --slurm --machine cluster --partition closed)
    expect 0 "${submit[@]}"
    expect 0 "${submit[@]}" && says "Left out 1 task"
    scancel --partition closed
}

@test "a partial clone fetches a commit's files before its task is submitted" {
    timed_by_files a && commit && echo 2 >a && commit
    git config uploadpack.allowFilter true
    git clone --quiet --filter=blob:none "file://$PWD" ../clone && cd ../clone
    stand_in_for sbatch "mv '$BATS_TEST_TMPDIR/project' '$BATS_TEST_TMPDIR/gone'; "'exec "$real" "$@"'
    expect 0 run HEAD~ --slurm --machine cluster --rounds 1 --wait
    stored 'map(select(.metric == "time").value)' '[1]'
}

@test "continuous keeps both sides in one task, and gates on it even if an earlier task failed" {
    cells a && script_times a 1 && commit
    script_times a 2 && commit
    expect 2 run --slurm --machine cluster --bench nothing --wait
    expect 1 continuous HEAD~ HEAD --slurm --machine cluster --pairs 8 --budget 1h --wait --format json
    gives '.rows[] | select(.metric == "time") | [.verdict, .pairs]' '["regressed",8]'
    expect 0 show --all --format json
    gives '.runs | [length, (map(.provenance.slurm.job) | unique | length)]' '[2,1]'
}

@test "the manual's commands work" {
    echo '{"time": 1, "cpu_time": 1, "peak_rss": 1}' >a.jsonl
    cells a && commit && git tag v2.0 && git branch topic && commit && git branch -m main
    follow slurm.md
    stored 'map(.machine) | unique' '["a100"]'
}

@test "--skip-if-no-baseline reaches the tasks" {
    cells a && commit && commit
    expect 0 continuous HEAD~ HEAD --slurm --machine cluster --skip-if-no-baseline --dry-run
    prints " --skip-if-no-baseline ;;"
}

@test "on a cluster too, --skip-if-no-baseline passes an old side that is unknown or does not build" {
    configure '{"name": "a", "command": ["true"]}' '"build": ["test -e good"]'
    submit=(continuous --slurm --machine cluster --wait --pairs 3 --format json)
    expect 2 "${submit[@]}"
    expect 0 "${submit[@]}" --skip-if-no-baseline
    gives .gate.result '"skipped"'

    touch good && commit
    expect 0 "${submit[@]}" --skip-if-no-baseline
    gives '[.gate.result, (.gate.reason | contains("did not build"))]' '["skipped",true]'
}

@test "results of the old side from another machine do not hide that it does not build on the cluster" {
    configure '{"name": "a", "command": ["true"]}' '"build": ["test -e good -o -z \"$SLURM_JOB_ID\""]'
    expect 0 run --rounds 1 --machine laptop
    touch good && commit
    expect 0 continuous --slurm --machine cluster --wait --pairs 3 --format json --skip-if-no-baseline
    gives .gate.result '"skipped"'
}

@test "uncommitted changes are refused as either side of a task" {
    configure '{"name": "a", "command": ["true"]}'
    expect 2 continuous HEAD HEAD+dirty --slurm --machine cluster --dry-run && says "cannot measure uncommitted changes"
    expect 2 continuous HEAD+dirty HEAD --slurm --machine cluster --dry-run && says "cannot measure uncommitted changes"
    commit && echo >>bstore.json
    expect 0 continuous --slurm --machine cluster --dry-run && says "without your uncommitted changes"
}

@test "a task gets each option about measuring, in one order however they are typed, and none about the report" {
    configure '{"name": "a", "command": ["true"]}' && commit
    submit=(continuous --slurm --machine cluster --dry-run)
    expect 0 "${submit[@]}" -b '^a' --smoke --budget 2min --pairs 9 --rounds 4 --repeat 2 --backend cpu -f 1.1 \
        -E existing:same --strict --junit report.xml --format json --partition test
    task=$(grep '^0) task' <<<"$output")
    equal "$(cut -d ' ' -f 7- <<<"$task" | xargs -n 1 | sort | xargs)" \
        "$(printf '%s\n' ';;' --backend=cpu '--bench=^a' --budget=2min --factor=1.1 --machine=cluster --pairs=9 \
            --python=python3 --repeat=2 --rounds=4 --smoke | sort | xargs)"
    expect 0 "${submit[@]}" --python python3 --factor 1.1 --backend cpu --repeat 2 --rounds 4 --pairs 9 --budget 2min \
        --smoke --bench '^a'
    prints "$task"
}

@test "the options about checks reach the tasks" {
    configure '{"name": "a", "command": ["true"]}'
    expect 0 run --slurm --machine cluster --dry-run --check-all --record-unqualified
    prints " --check-all --record-unqualified"
}

@test "users' text stays text in the batch script" {
    mkdir "it's \$(touch no) here" && cd "it's \$(touch no) here"
    text=$'-x\'; touch no; `touch no` "$(touch no)" *'
    jq -n --arg text "$text" '{environments: {($text): {}}, benchmarks: [{name: "a", command: ["true"], params: {k: [$text, "other"]}}]}' >bstore.json
    commit
    submit=(run --slurm --machine="$text" --param "k=$text" --rounds 1)
    expect 0 "${submit[@]}" --dry-run --time-limit 5 --exclusive --constraint 'a|b&c'
    prints '#SBATCH "--constraint=a|b&c"'
    prints '#SBATCH "--time=5"'
    [[ ! -e .bstore/spool ]]
    expect 0 "${submit[@]}" --wait
    stored 'map(.machine, .environment, .params.k) | unique' "$(jq -cn --arg text "$text" '[$text]')"
    equal "$(find "$BATS_TEST_TMPDIR" -name no)" ""
    commit
    expect 2 "${submit[@]}" --partition $'test\ntouch no'
    says "cannot pass --partition"
}
