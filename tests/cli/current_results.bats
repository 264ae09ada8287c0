#!/usr/bin/env bats
# Tests of which run counts where a commit was measured more than once, and of mistyped filters.
# shellcheck disable=SC2016,SC2154
load helpers

# The benchmark reports $TIME. With $STOP set, it interrupts bstore after its first round.
project() {
    echo '[ -z "$STOP" ] || { echo >>"$HOME/calls"; [ $(wc -l <"$HOME/calls") -lt 3 ] || { pkill -INT -F "$HOME/pid"; sleep 600; }; }
        echo "{\"time\": ${TIME:-1}, \"cpu_time\": 1, \"peak_rss\": 1}" >"$BSTORE_METRICS"' >measure.sh
    configure '{"name": "a", "command": ["sh", "measure.sh"], "timeout": "10 min"}'
    expect 0 run --rounds 3 && commit
}

# Usage: import_at TIME VALUE
import_at() {
    jq -n --arg date "$(date --date "$1" --iso-8601=seconds)" --argjson time "$2" \
        '{context: {date: $date}, benchmarks: [{name: "a", iterations: 1, real_time: $time, cpu_time: 1, time_unit: "s"}]}' >"$HOME/$2.json"
    expect 0 import "$HOME/$2.json" --device "$(bstore show --all --format json | jq -r '.results[0].device')"
}

@test "a run counts as newer than one that is stamped in the future" {
    project && import_at '2 hours' 1
    TIME=3 expect 0 run --rounds 3 && says "in the future by this host's clock"
    expect 0 show HEAD --format json && times_are '[3]'
    expect 0 history a --metric time --format json && gives '[.points[].value]' '[1,3]'
}

@test "a comparison warns of a run from the future that hides one which was added later" {
    project && import_at '2 hours' 1 && import_at now 3
    run --separate-stderr bstore compare HEAD HEAD
    says "stamped in the future"
    expect 0 rm --run "$(grep -o 'rm --run .*' <<<"$stderr" | cut -d ' ' -f 3)"
    expect 0 show HEAD --metric time --format json && times_are '[3]'
}

@test "an interrupted run does not outrank a whole one" {
    project && TIME=3 expect 0 run --rounds 3
    STOP=1 run sh -c 'echo $$ >"$HOME/pid"; exec env --default-signal=INT bstore run --rounds 3'
    stored 'map(select(.metric == "time").value)' '[1,3,1]'
    expect 1 gate HEAD~ HEAD && says "a newer run that was interrupted"
    expect 0 history a --metric time --format json && gives '[.points[].value]' '[1,3]'
}

@test "a mistyped machine, environment or metric names the nearest, even beside a right one" {
    export BSTORE_MACHINE=laptop
    project && expect 0 run --rounds 3
    for command in 'compare HEAD~ HEAD' 'gate HEAD~ HEAD' 'show HEAD' regressions 'history a' 'baseline -o b.json' rm; do
        read -ra words <<<"$command"
        expect 2 "${words[@]}" --machine lapto && says 'no machine "lapto"; did you mean "laptop"?'
    done
    expect 2 gate HEAD~ HEAD --environment defualt && says 'did you mean "default"?'
    expect 0 gate HEAD~ HEAD --metric tiem --metric peak_rss && says 'no metric "tiem"; did you mean "time"?'
    expect 2 continuous --pairs 2 --metric tiem && says 'did you mean "time"?'
}

@test "--quick says that it overrules --rounds" {
    project
    expect 0 run --quick --rounds 9 && says "--rounds, --repeat and --max-wait have no effect"
    expect 0 run --quick && lacks "$stderr" "no effect"
}
