#!/usr/bin/env bats
# Tests of the files that `publish` writes, and of `preview`. The pages are tested in tests/site.
load helpers

# Records two commits, with a threshold so high that noise cannot appear as a step.
two_commits() {
    configure '{"name": "a", "command": ["true"]}, {"name": "b", "command": ["true"]}' '"threshold_pct": 1e9'
    record
    record
}

# Asserts that every file to which this file of a site refers, directly or not, exists.
assert_complete() {
    local file
    for file in $(cd "$1" && grep -ohE '[a-z/]+-[0-9a-f]{16}\.[a-z]+' "$2"); do
        [[ -s $1/$file ]] || fail "$2 names $file, which is missing"
        assert_complete "$1" "$file"
    done
}

@test "the same store gives the same site, and unchanged files are not rewritten" {
    two_commits
    expect 0 publish
    prints "file://$PWD/.bstore/html/index.html"
    expect 0 publish --output "$HOME/again"
    diff -r .bstore/html "$HOME/again"
    contains "$(cat "$HOME"/again/licences-*.txt)" "Chart.js Contributors"

    find "$HOME/again" -type f -exec touch --date 2001-01-01 {} +
    record --bench a
    expect 0 publish --output "$HOME/again"
    equal "$(find "$HOME/again" -type f -newermt 2002-01-01 -printf '%f\n' | sed 's/[-.].*//' | sort | xargs)" \
        "bstore commits index index levels overview receipt run runs samples series"
    assert_complete "$HOME/again" index.html
}

@test "publish removes its own stale files, and touches no others" {
    two_commits
    mkdir -p site/data && echo mine | tee site/CNAME >site/data/mine.js
    expect 0 publish --output site --compare HEAD~ HEAD
    first=$(echo site/data/index-*.js)
    expect 0 publish --output site
    [[ ! -e $first && -e site/CNAME && -e site/data/mine.js ]]

    mkdir blog && echo mine >blog/index.html
    expect 2 publish --output blog
    says "was not written by bstore"
    equal "$(cat blog/index.html; ls blog)" $'mine\nindex.html'
}

@test "a publish that cannot write leaves the old site intact, and the next one finishes" {
    two_commits
    expect 0 publish
    cp .bstore/html/index.html "$HOME/before"
    record
    expect 0 publish --output "$HOME/clean"
    late=$(basename "$HOME"/clean/data/index-*.js)
    mkdir ".bstore/html/data/$late.bstore-part"
    expect 2 publish
    says "cannot write"
    cmp .bstore/html/index.html "$HOME/before"
    assert_complete .bstore/html index.html
    rmdir ".bstore/html/data/$late.bstore-part"
    expect 0 publish
    diff -r .bstore/html "$HOME/clean"
}

@test "history follows the parents, whatever the dates, and leaves dirty trees out" {
    configure '{"name": "a", "command": ["true"]}'
    for day in 3 1 2; do
        SUBJECT=day-$day GIT_COMMITTER_DATE="2020-01-0$day 12:00" record
    done
    commit unmeasured && echo >>bstore.json && expect 0 run --rounds 1
    equal "$(published commits '[.commits[][2]]')" '["day-3","day-1","day-2"]'
}

@test "a clone of depth 1 shows all commits of its store" {
    configure '{"name": "a", "command": ["true"]}'
    for _ in {1..8}; do record --rounds 1; done
    git clone --quiet --depth 1 "file://$PWD" ../shallow
    cp -r .bstore ../shallow && cd ../shallow
    equal "$(published commits '[.commits[][3]]')" '[0,0,0,0,0,0,0,0]'
}

@test "commits that were amended and collected, or lie on a topic branch, are published and comparable" {
    configure '{"name": "a", "command": ["true"]}'
    git branch --quiet --move main
    SUBJECT=base record
    SUBJECT=gone record
    gone=$(git rev-parse HEAD)
    git reset --quiet --hard HEAD~ && SUBJECT=amended record
    git switch --quiet --create topic && SUBJECT=topic record
    git switch --quiet main
    git reflog expire --expire=now --all && git gc --quiet --prune=now
    equal "$(published index '.branches | map(.name) | sort')" "$(jq -cn --arg gone "${gone:0:7}" '[$gone, "main", "topic"] | sort')"
    equal "$(published commits '[.commits[] | select(.[3] == 0)[2]]')" '["base","amended"]'
    expect 0 compare "$gone" topic
}

@test "another store's site is replaced completely, and nothing that was removed is published" {
    printf '%s\n' commit,benchmark,time c1,hidden,1 c1,shown,2 >first.csv
    printf '%s\n' commit,benchmark,time c0,other,1 >second.csv
    expect 0 import first.csv
    expect 0 import second.csv first.csv --store other.db
    expect 0 publish
    expect 0 publish --store other.db
    expect 0 publish --store other.db --output clean
    diff -r .bstore/html clean
    expect 0 rm --bench hidden
    expect 0 publish
    equal "$(grep -rl hidden .bstore/html/data)" ""
}

@test "values that are not finite are published with a status" {
    printf '%s\n' commit,benchmark,time c1,a,1 c2,a,inf c3,a,NaN c4,a,Infinity >rows.csv
    expect 0 import rows.csv
    equal "$(published series '.states | map(.status) | unique')" '["failed","ok","skipped"]'
    equal "$(published overview '.benchmarks[0][1][0][10][1:]')" '"!-!"'
}

@test "--redact leaves out host names, paths and command lines" {
    configure '{"name": "a", "command": ["/bin/sh", "-c", "true secret-argument"]},
               {"name": "b", "command": ["sh", "-c", "echo /secret/output >&2; false"]}' \
        '"build": ["true secret-line"], "environments": {"e": {"env": {"HOME_OF": "/secret/variable"}}}'
    record --bench 'secret-option|'
    sed -i 's/secret-line/secret-other/' bstore.json
    record --machine lab && record
    host=$(bstore show HEAD --format json | jq -r '.runs[0].machine')
    expect 0 publish
    for text in secret-option secret-line /secret/output /secret/variable /bin/sh "\"$host\""; do
        grep -rqF -- "$text" .bstore/html/data || fail "no $text without --redact"
    done
    equal "$(published index '.contexts | map(.machine) | sort' --redact)" '["machine-1","machine-2"]'
    equal "$(grep -rlF -e secret -e /bin/sh -e "\"$host\"" -e "$BATS_TEST_TMPDIR" .bstore/html/{data,regressions.xml})" ""
}

@test "commits link to a known origin, never with its password" {
    two_commits
    git remote add origin https://user:hunter2@github.com/owner/name.git
    equal "$(published index .commit_url)" '"https://github.com/owner/name/commit/"'
    git remote set-url origin git@gitlab.com:group/part/name.git
    equal "$(published index .commit_url)" '"https://gitlab.com/group/part/name/commit/"'
    git remote set-url origin ../elsewhere
    equal "$(published index .commit_url)" null
}

@test "the feed is well-formed, and users' text stays text in it" {
    { echo commit,benchmark,time; for i in {10..29}; do printf 'c%d,<b>&]]>\001,%d\n' "$i" $((i < 20 ? 1 : 2)); done; } >rows.csv
    expect 0 import rows.csv
    expect 0 publish
    contains "$(xmllint --xpath 'string(//*[local-name()="entry"]/*[local-name()="title"])' .bstore/html/regressions.xml)" '<b>&]]>'
    equal "$(xmllint --xpath 'count(//*[local-name()="b"])' .bstore/html/regressions.xml)" 0
}

@test "the badge and the feed follow a regression that is accepted, and a user's own badge stays" {
    { echo commit,benchmark,time && for i in {10..29}; do echo "c$i,a,$((i < 20 ? 1 : 2)).0$((i % 3))"; done; } >rows.csv
    expect 0 import rows.csv
    expect 0 publish
    equal "$(xmllint --xpath 'string(//*[local-name()="title"])' .bstore/html/badge.svg)" "benchmarks: 1 regression"
    updated=$(grep -m1 '<updated>' .bstore/html/regressions.xml)
    sleep 1
    expect 0 regressions --accept c20 --note 'worth it'
    expect 0 publish
    contains "$(<.bstore/html/badge.svg)" "no regressions"
    contains "$(<.bstore/html/regressions.xml)" "Accepted: worth it"
    [[ $(grep -m1 '<updated>' .bstore/html/regressions.xml) > $updated ]]

    mkdir own && echo mine >own/badge.svg
    expect 0 publish --output own
    equal "$(<own/badge.svg)" mine
}

@test "publishing after one more run gives the same bytes as publishing afresh" {
    two_commits
    expect 0 publish
    expect 0 continuous HEAD~ HEAD --pairs 8
    expect 0 publish
    expect 0 rm HEAD~ --bench b
    record
    expect 0 publish
    expect 0 publish --output afresh
    diff -r .bstore/html afresh
}

@test "--to-branch commits the site, and leaves the checkout and the branch's own files alone" {
    two_commits
    echo staged >staged && git add staged && echo '*.js' >.git/info/exclude
    before=$(git status --porcelain && git rev-parse HEAD)
    expect 0 publish --to-branch gh-pages
    prints "Committed the site to gh-pages"
    equal "$(git status --porcelain && git rev-parse HEAD)" "$before"
    expect 0 publish --to-branch gh-pages
    prints "has this site already"

    git worktree add --quiet "$BATS_TEST_TMPDIR/pages" gh-pages
    expect 2 publish --to-branch gh-pages
    says "gh-pages is checked out"
    (cd "$BATS_TEST_TMPDIR/pages" && echo example.invalid >CNAME && git add CNAME && git commit --quiet --message domain)
    git worktree remove "$BATS_TEST_TMPDIR/pages"
    record
    expect 0 publish --to-branch gh-pages
    mkdir "$BATS_TEST_TMPDIR/served" && git archive gh-pages | tar -x -C "$BATS_TEST_TMPDIR/served"
    equal "$(diff -r .bstore/html "$BATS_TEST_TMPDIR/served" | sed 's/.*: //' | sort | xargs)" ".nojekyll CNAME"
    equal "$(git rev-list --count gh-pages)" 3

    for name in no..name HEAD origin/gh-pages refs/heads/x; do
        expect 2 publish --to-branch $name
        says "is not the name of a local branch"
    done
    git branch feature HEAD~
    expect 2 publish --to-branch feature
    says "is for the project's code"
    expect 2 publish --push
    says "--push needs a branch"
}

@test "--push builds on what another job has pushed, without an identity" {
    two_commits
    origin=$BATS_TEST_TMPDIR/origin.git
    git init --quiet --bare "$origin" && git remote add origin "$origin"
    expect 0 publish --to-branch gh-pages --push
    other=$(git -C "$origin" commit-tree 'gh-pages^{tree}' -p gh-pages -m other)
    git -C "$origin" update-ref refs/heads/gh-pages "$other"
    record
    unset GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL
    git config user.useConfigOnly true
    expect 0 publish --to-branch gh-pages --push
    equal "$(git -C "$origin" rev-parse gh-pages gh-pages~)" "$(git rev-parse gh-pages)"$'\n'"$other"

    printf '#!/bin/sh\necho not today\nexit 1\n' >"$origin/hooks/pre-receive" && chmod +x "$origin/hooks/pre-receive"
    expect 2 publish --to-branch gh-pages --push --redact
    says "was not pushed"
}

@test "preview says when there is no site" {
    expect 2 preview
    says "write one with \`bstore publish\`"
}
