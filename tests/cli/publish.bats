#!/usr/bin/env bats
# The files of `publish`. tests/site has the pages.
load helpers

two_commits() {
    configure '{"name": "a", "command": ["true"]}, {"name": "b", "command": ["true"]}'
    record
    record
}

read_index() {
    output=$(sed "s/^[^,]*,'//; s/');$//" .bstore/html/data/index.js)
}

@test "the same store gives the same site, and unchanged files are not rewritten" {
    two_commits
    expect 0 publish
    prints "file://$PWD/.bstore/html/index.html"
    expect 0 publish --output again
    diff -r .bstore/html again
    [[ -s again/vendor/chart.js-LICENSE.md ]]

    find again -type f -exec touch --date 2001-01-01 {} +
    echo again >.gitignore && record --bench a
    expect 0 publish --output again
    equal "$(find again -type f -newermt 2002-01-01 | wc -l)" 4 # the index, and a's three metrics
}

@test "publish removes its own stale files, and touches no others" {
    two_commits
    mkdir site && echo mine >site/CNAME
    expect 0 publish --output site --compare HEAD~ HEAD
    [[ -e site/data/compare.js ]]
    expect 0 publish --output site
    [[ ! -e site/data/compare.js && -e site/CNAME ]]

    mkdir blog && echo mine >blog/index.html
    expect 2 publish --output blog
    says "was not written by bstore"
    equal "$(cat blog/index.html; ls blog)" $'mine\nindex.html'
}

@test "history follows the parents, whatever the dates, and leaves dirty trees out" {
    configure '{"name": "a", "command": ["true"]}'
    for day in 3 1 2; do
        SUBJECT=day-$day GIT_COMMITTER_DATE="2020-01-0$day 12:00" record
    done
    commit unmeasured && echo >>bstore.json && expect 0 run --rounds 1
    expect 0 publish
    read_index
    gives '[.commits[].subject]' '["day-3","day-1","day-2"]'
}
