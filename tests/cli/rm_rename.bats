#!/usr/bin/env bats
# Tests of `rm` and `rename`, and of axes that are added to an existing benchmark.
# shellcheck disable=SC2154
load helpers

# Imports rows of commit, machine, benchmark and value.
history() {
    printf '%s\n' commit,machine,benchmark,value "$@" >rows.csv
    bstore import rows.csv &>/dev/null
}

undo() {
    eval "$(sed -n 's/^Take it back with: //p' <<<"$1")"
}

@test "rm hides runs from every reader, survives a merge and an import, and can be undone" {
    history c1,box,a,1 c2,box,a,2 c2,laptop,a,3
    cp .bstore/results.db before.db
    expect 0 rm c2 --machine laptop --dry-run
    stored length 3
    expect 0 rm c2 --machine laptop
    local told=$stderr
    expect 0 merge before.db
    expect 0 import rows.csv
    stored 'map(.value) | sort' '[1,2]'
    equal "$(published index '.contexts | map(.machine)')" '["box"]'
    expect 0 merge .bstore/results.db --store before.db
    stored length 2 --store before.db
    undo "$told"
    stored length 3
    expect 0 show --notes
    prints "taken back"
    expect 0 verify
}

@test "rm of a benchmark leaves the rest of its runs, and later runs are still shown" {
    history c1,box,a,1 c1,box,b,2
    expect 0 rm --bench '^a$'
    history c2,box,a,3
    stored 'map(.value)' '[2,3]'
    expect 2 rm --bench missing
    says "no benchmark matches"
    expect 2 rm
    says "say what to remove"
}

@test "rm of a newer run makes the older one current again" {
    history c1,box,a,1
    history c1,box,a,2
    expect 0 show c1 --format json
    expect 0 rm --run "$(jq -r '.results[0].run[:8]' <<<"$output")"
    expect 0 show c1 --format json
    gives '.results | map(.value)' '[1]'
}

@test "a renamed benchmark is one series, in comparisons and on the site" {
    history c1,box,old,1 c2,box,new,2
    expect 2 compare c1 c2
    expect 2 rename odl new
    says 'did you mean "old"'
    expect 0 rename old new
    local told=$stderr
    expect 0 compare c1 c2 --format json
    gives '.rows | map([.benchmark, .ratio])' '[["new",2]]'
    equal "$(published series '[.benchmark.name, .series[].moments]')" '["new",[0,2]]'
    undo "$told"
    stored 'map(.benchmark) | sort' '["new","old"]'
}

@test "a rename onto a benchmark of the same run warns" {
    history c1,box,a,1 c1,box,b,2
    expect 0 rename a b
    says "some runs have both"
}

@test "renames follow each other, hold for later runs, and keep to the context named" {
    history c1,box,a,1 c1,laptop,a,2
    expect 0 rename device unknown cuda:t4 --machine box
    expect 0 rename machine box server
    history c2,box,a,3
    stored 'sort_by(.value) | map([.machine, .device])' '[["server","cuda:t4"],["laptop","unknown"],["server","cuda:t4"]]'
    equal "$(bstore export | jq -sc 'map(.run.machine // empty) | sort')" '["box","box","laptop"]'
}

@test "a new axis with a default continues the old series, and its other values are added" {
    configure '{"name": "b", "command": ["report", "a"]}'
    script_times a 1
    record
    expect 0 baseline --output base.json
    configure '{"name": "b", "command": ["report", "a"], "params": {"workers": [1, 4]}, "defaults": {"workers": 1}}'
    record
    for command in "compare HEAD~2 HEAD" "gate --baseline base.json"; do
        # shellcheck disable=SC2086
        expect 0 $command --metric time --format json
        gives '.rows | map([.params.workers, .verdict])' '[["1","unchanged"],["4","added"]]'
    done
    equal "$(published series '.series | map(select(.metric == "time").moments)')" '[[0,2],[1,1]]'
    sed -i 's/"workers": 1}/"workers": 2}/' bstore.json
    expect 2 check
    says 'unknown value "2"'
}
