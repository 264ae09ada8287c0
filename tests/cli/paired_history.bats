#!/usr/bin/env bats
# `run --paired`, the history that pairings make, and `bstore history`.
# shellcheck disable=SC2016 # jq has variables of its own
load helpers

STEPS='[.steps[], .unconfirmed[]] | map([.commit, .method, .status, (.ratio * 100 | round)])'

# Prints each pairing as the subjects of its old side and its new.
pairings() {
    sqlite3 .bstore/results.db "SELECT group_concat(pair, ' ') FROM (SELECT a.subject || '-' || b.subject AS pair
        FROM runs AS new JOIN runs AS old ON old.uuid = new.partner AND old.started < new.started
        JOIN commits AS a ON a.hash = old.commit_hash JOIN commits AS b ON b.hash = new.commit_hash
        ORDER BY new.started)"
}

@test "on runners whose speed varies from 0.6 to 1.6, a step of 8% is listed at its commit, and nothing else" {
    local speeds=(1 0.6 0.6 0.65 1.6 1.55 1.6 0.9 0.7 1.5 1.5 1.5) step
    for i in "${!speeds[@]}"; do
        work "x $( ((i < 7)) && echo 1 || echo 1.08)"
        ((i != 7)) || step=$(git rev-parse HEAD)
        SPEED=${speeds[i]} expect 0 run --paired --pairs 5 --repeat 3
    done
    expect 0 regressions --all --format json
    gives "$STEPS" "[[\"$step\",\"paired\",\"standing\",108]]"
    expect 0 history --format json
    gives '.points | .[0].value as $first | map(.value / $first * 100 | round)' '[100,100,100,100,100,100,100,108,108,108,108,108]'
    equal "$(published events 'map(.steps | length)')" '[1]'
}

@test "each commit is paired with the one before and a fixed one, which moves when cells change" {
    for subject in a b c d; do SUBJECT=$subject work "x 1"; done
    for subject in e f g; do SUBJECT=$subject work "x 1" "y 1"; done
    expect 0 run HEAD~6..HEAD --paired --pairs 3 --repeat 1
    equal "$(pairings)" "a-b b-c a-c c-d a-d d-e a-e e-f f-g e-g"
    prints 'Old: '
    expect 0 run HEAD~6..HEAD --paired --skip-existing
    says "Left out 6 builds"
}

@test "a reference that does not build is passed over, and a commit without any is measured alone" {
    configure_noisy '"environments": {"default": {"build": ["test -e work -a ! -e broken"]}}'
    SUBJECT=a work "x 1"
    touch broken && SUBJECT=b work "x 1"
    rm broken && SUBJECT=c work "x 1.5"
    expect 0 run HEAD~2 --paired --pairs 3
    says "was measured alone"
    expect 0 run HEAD --paired --pairs 3
    says "the reference"
    equal "$(pairings)" "a-c"
    expect 0 history
    prints "did not build"
    prints "regressed 1.50, standing"
}

@test "--paired measures uncommitted changes beside HEAD, and --reference names the other side" {
    for subject in a b c; do SUBJECT=$subject work "x 1"; done
    expect 0 run --paired --pairs 3 --reference HEAD~2
    echo "x 2" >work
    expect 0 run --paired --pairs 3
    prints regressed
    equal "$(pairings)" "a-c c-c"
    expect 0 regressions --format json
    gives "$STEPS" '[]'
    expect 2 run --reference HEAD~
    says "add --paired"
    expect 2 run --paired --reference nowhere
    says "git knows no commit 'nowhere'"
}

@test "what find has shown is listed, until a later pairing shows it fixed" {
    for factor in 1 1 1 1.125 1.125; do work "x $factor"; done
    local culprit
    culprit=$(git rev-parse HEAD~)
    expect 0 find HEAD~4..HEAD
    expect 0 regressions --format json
    gives "$STEPS" "[[\"$culprit\",\"paired\",\"standing\",113]]"
    work "x 1"
    expect 0 continuous HEAD~ HEAD
    expect 0 regressions --format json
    gives "$STEPS" "[[\"$culprit\",\"paired\",\"fixed\",113]]"
}

@test "changes that are each within the threshold add up to a step" {
    for factor in 1 1.02 1.05 1.07 1.07; do work "x $factor"; done
    expect 0 run HEAD~4..HEAD --paired --pairs 3 --repeat 1
    expect 0 regressions --threshold 6 --format json
    gives '.steps | map([.likely_after, .commit, .likely_by, (.ratio * 100 | round)])' \
        "[[\"$(git rev-parse HEAD~4)\",\"$(git rev-parse HEAD~2)\",\"$(git rev-parse HEAD~)\",107]]"
}

@test "a merged branch is compared with its own ancestor, and not with the commits beside it" {
    work "x 1"
    git branch topic
    work "x 1.5"
    local culprit
    culprit=$(git rev-parse HEAD)
    git checkout --quiet topic && touch other && commit
    git checkout --quiet trunk && git merge --quiet --no-edit topic
    expect 0 run "$culprit~..HEAD" --paired --pairs 3 --repeat 1
    expect 0 regressions --all --format json
    gives "$STEPS" "[[\"$culprit\",\"paired\",\"standing\",150]]"
}

@test "run takes several revisions and tags, parents first and each once" {
    cells x
    script_times x 1
    for tag in v1.0 v1.1 rc v2.0; do commit "$tag" && git tag "$tag"; done
    expect 0 run v2.0 v1.0 --tags 'v1.*' --rounds 1
    equal "$(sqlite3 .bstore/results.db "SELECT group_concat(subject, ' ') FROM (SELECT subject FROM runs JOIN commits ON hash = commit_hash ORDER BY started)")" "v1.0 v1.1 v2.0"
    expect 0 run --tags --skip-existing --rounds 1
    says "Left out 3 builds"
    expect 2 run --tags 'w*'
    says "no tag matches 'w*'"
}

@test "compare gives a column to each further revision, or value" {
    cells x y z
    script_times x 1 && script_times y 2 && script_times z 4 && record
    script_times x 2 && record
    cells x y && script_times x 3 && record
    expect 0 compare HEAD~2 HEAD~ HEAD --metric time
    equal "$(grep '^b k=[xz]' <<<"$output" | tr -s ' ')" "b k=x time 1 s 2 s 2.00 regressed 3 s 3.00 regressed
b k=z time 4 s 4 s 1.00 unchanged removed"
    expect 0 compare HEAD~2 --across k=x,y,z --metric time --format json
    gives '.comparisons | map([.across.new, .rows[0].ratio])' '[["y",2],["z",4]]'
    expect 0 compare HEAD~2 HEAD~ HEAD --param k=x --metric time --format csv
    equal "$(grep -o '[^,]*$' <<<"$output" | xargs)" "column HEAD~ HEAD"
}

@test "history shows a failure as a gap with its reason, in any metric" {
    cells x
    for seconds in 1 2; do script_times x "$seconds" && record; done
    rm x.jsonl && record
    expect 0 history b --metric time --format json
    gives '.points | map([.status, .value, .method])' '[["ok",1,"plain"],["ok",2,"plain"],["failed",null,null]]'
    expect 2 history nothing
    says "no series matches"
}
