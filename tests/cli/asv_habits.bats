#!/usr/bin/env bats
# Tests of what an asv user types, and of asv's settings for histories.
# shellcheck disable=SC2154,SC2016
load helpers

# Prints the subjects of the commits that `run` measures.
measured() {
    expect 0 run "$@" --rounds 1 --format json
    jq -r '.runs[].commit' <<<"$output" | xargs git show --no-patch --format=%s | xargs
}

@test "NEW, ALL, TAGS, EXISTING and HASHFILE: name the commits that asv means" {
    SUBJECT=a configure '{"name": "x", "command": ["true"]}' '"branches": ["trunk", "stable"]'
    commit b && git tag --annotate --message b v1
    git switch --quiet --create stable && commit s
    git switch --quiet --create topic v1 && commit merged
    git switch --quiet trunk && git merge --quiet --no-ff --message c topic && commit d
    git tag v2

    equal "$(measured TAGS --machine one)" "b d"
    equal "$(measured NEW --machine one)" "s"
    equal "$(measured trunk~3 --machine two)" "a"
    equal "$(measured NEW --machine two | xargs -n1 | sort | xargs)" "b c d s"
    equal "$(measured ALL --machine three | xargs -n1 | sort | xargs)" "a b c d s"
    equal "$(measured EXISTING --machine four --steps 1 | wc -w)" 1
    printf '\xef\xbb\xbfv2\r\n\r\nnonsense\r\n %s \r\n' "$(git rev-parse v1^)" >../list
    equal "$(measured HASHFILE:../list)" "a d"
    equal "$(echo topic | measured HASHFILE:-)" "merged"
    expect 0 run HASHFILE:../list --dry-run
    says "list:3: git knows no commit 'nonsense'"
    git tag ALL v1
    equal "$(measured ALL)" "b"
}

@test "regressions_first_commits starts the search after a commit, or turns it off" {
    echo 'benchmark,commit,time' >../times.csv
    for i in {1..24}; do
        commit "c$i"
        for name in late all never; do
            echo "$name,$(git rev-parse HEAD),$((i <= 6 ? 1 : i <= 18 ? 2 : 4)).00$((i % 3))" >>../times.csv
        done
        ((i != 6)) || git tag v1
    done
    echo '{"repo": ".", "regressions_first_commits": {"la": "v1", "never@trunk": null, "ll": null, "all": "gone"}}' >asv.conf.json
    expect 0 import ../times.csv
    expect 0 regressions --format json
    gives '.steps | map(.benchmark) | sort' '["all","all","late"]'
    says "names 'gone', which is no commit here"
}

@test "gh-pages commits the site and pushes it" {
    git init --quiet --bare ../origin
    git remote add origin ../origin
    configure '{"name": "x", "command": ["true"]}'
    record
    expect 0 gh-pages --no-push
    git cat-file -e gh-pages:index.html
    equal "$(git -C ../origin branch)" ""
    expect 0 gh-pages
    git -C ../origin cat-file -e gh-pages:index.html
}

@test "a note joins two versions of a benchmark for compare, the history and the site, until it is undone" {
    timed_by_files a b
    for i in {1..12}; do
        echo "$((i <= 6 ? 1 : 2)).00$((i % 3))" | tee a >b
        edit_config --arg version "$( ((i <= 6)) && echo 0123abcd || echo 4567cdef)" '.benchmarks[].version = $version'
        record
    done
    verdicts() {
        expect 0 compare HEAD~6 HEAD --metric time --sort name --format json
        gives '.rows | map(.verdict)' "$1"
    }
    verdicts '["incomparable","incomparable"]'
    expect 2 rename version 0123 9999
    says "no benchmark has results of two versions"
    expect 0 rename version 0123 4567 --bench '^a$'
    verdicts '["regressed","incomparable"]'
    expect 0 regressions --format json
    gives '.steps | map(.benchmark)' '["a"]'
    expect 0 verify

    bstore export >../receipts.jsonl
    expect 0 import ../receipts.jsonl --store ../copy.db
    expect 0 regressions --store ../copy.db --format json
    gives '.steps | map(.benchmark)' '["a"]'
    expect 0 publish
    equal "$(grep -l 0123abcd .bstore/html/data/series-* | wc -l)" 1

    expect 0 rename --undo "$(bstore show --notes --format json | jq -r '.notes[0].id')"
    verdicts '["incomparable","incomparable"]'
}

@test "code in another repository is cloned, fetched and built from there, even with --receipts" {
    git init --quiet --initial-branch=trunk ../code
    (cd ../code && timed_by_files x && commit)
    timed_by_files x
    echo 9 >x
    edit_config --arg repo "file://$BATS_TEST_TMPDIR/code" '. + {$repo, branches: ["HEAD"], build: ["true"]}'
    commit
    bstore run HEAD --rounds 1 --receipts ../other.jsonl &>/dev/null &
    expect 0 run HEAD --rounds 1 --receipts ../receipts.jsonl --format json
    wait $!
    times_are '[1]'
    (cd ../code && echo 2 >x && commit)
    expect 0 run --rounds 1 --format json
    times_are '[2]'
    gives '.runs[0].commit' "\"$(git -C ../code rev-parse HEAD)\""
    expect 2 run NEW --receipts ../receipts.jsonl
    says "needs the store"
}

@test "the start of a version must name only one, unless it is a whole version too" {
    timed_by_files a
    for version in 1111aa 1111bb 2222 2222cc; do
        edit_config --arg version $version '.benchmarks[].version = $version'
        record
    done
    expect 2 rename version 1111 2222
    says "'1111' may be version 1111"
    expect 0 rename version 1111a 2222
    expect 0 show --notes --format json
    gives '.notes | map([.from, .to])' '[["1111aa","2222"]]'
}
