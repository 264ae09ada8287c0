#!/usr/bin/env bats
# Tests that git decides what a repository, a clean tree and a name mean.
# shellcheck disable=SC2016,SC2154
load helpers

use_recent_git() {
    [[ -x $TOP/build/git/bin/git-lfs ]] || skip "no build/git"
    PATH=$TOP/build/git/bin:$PATH
}

start_again_with() {
    rm -rf .git && git init --quiet --initial-branch=trunk "$@"
}

# Commits a threefold regression, and finds it in each way that needs the repository.
finds_a_regression() {
    timed_by_files a && commit $'one\nmore\n\nbody' && git tag --annotate v1 --message v1
    echo 3 >a && commit two
    expect 0 run --rounds 3 --format json
    gives '[.results[0].commit, .results[0].source, .runs[0].provenance.branch]' \
        "[\"$(git rev-parse HEAD)\",\"verified\",\"$(git branch --show-current)\"]"
    expect 0 run --tags --rounds 3 --receipts "$HOME/old.jsonl"
    expect 0 import "$HOME/old.jsonl"
    expect 1 gate v1 HEAD
    expect 0 export HEAD~
    gives '.commits[] | select(.subject == "one more") | [(.parents | join(" ")), (.date | sub("\\..*"; "Z") | fromdate)]' \
        "$(git log -1 --format='["%P",%ct]' v1)"
echo 9 >a
    expect 1 continuous HEAD HEAD+dirty --pairs 8 --metric time --format json
    gives '.rows[0].ratio | round' 3
    expect 0 verify
    expect 0 publish
}

# Prints the hash under which the working tree is recorded, or null for a clean one.
diff_hash() {
    bstore run --rounds 1 --format json 2>/dev/null | jq -r '.runs[0].diff'
}

@test "a repository with SHA-256 hashes works" {
    start_again_with --object-format=sha256
    finds_a_regression
}

@test "a repository with a reftable works" {
    use_recent_git
    start_again_with --ref-format=reftable
    finds_a_regression
}

@test "a relative worktree works" {
    use_recent_git
    commit && git worktree add --quiet --relative-paths -b topic ../topic && cd ../topic
    finds_a_regression
}

@test "a split index works" {
    git config core.splitIndex true
    finds_a_regression
}

@test "an index of version 4 without a checksum works" {
    use_recent_git
    git config feature.manyFiles true
    finds_a_regression
}

@test "a sparse index works, and the files that it leaves out are not deleted" {
    mkdir away && touch away/file && commit
    git sparse-checkout set --cone --sparse-index nothing
    finds_a_regression
}

@test "another user's repository works if git trusts it, and otherwise gets git's advice" {
    ((EUID == 0)) || skip "only root can give files away"
    timed_by_files a && commit && chown -R nobody .
    expect 2 run && says "safe.directory"
    git config --global safe.directory '*'
    echo 2 >a
    commit && expect 1 continuous HEAD~ HEAD --pairs 8
    expect 0 run --rounds 1 --format json && gives '.results[0].source' '"verified"'
}

@test "a repository that git itself refuses gets git's reason" {
    timed_by_files a && commit
    git config core.repositoryformatversion 1 && git config extensions.unheardOf true
    expect 2 run && says "unheardof" && lacks "$stderr" safe.directory
    expect 0 run --commit v1 --rounds 1 && says "under the label 'v1'"
}

@test "a file under Git LFS with a stale time stamp is no change" {
    use_recent_git
    git lfs install --local >/dev/null && git lfs track '*.dat' >/dev/null
    timed_by_files a.dat && commit
    echo 3 >a.dat && commit && touch -d '1 hour ago' a.dat
    equal "$(diff_hash)" null
    expect 1 continuous --pairs 8
    expect 0 run HEAD~ --rounds 1 --receipts "$HOME/r.jsonl" --format json && times_are '[1]'
}

@test "a filter of the repository's own config applies wherever a commit is built" {
    git config filter.x.clean 'tr 0-9 a-j' && git config filter.x.smudge 'tr a-j 0-9'
    echo 'a filter=x' >.gitattributes && timed_by_files a && commit && touch -d '1 hour ago' a
    equal "$(diff_hash)" null
    expect 0 run HEAD --rounds 1 --receipts "$HOME/r.jsonl" --format json && times_are '[1]'
}

@test "every difference that a build can see gives a dirty tree another hash" {
    git init --quiet ../library && (cd ../library && echo 1 >code && commit)
    git -c protocol.file.allow=always submodule --quiet add "$PWD/../library" library
    git config submodule.library.ignore all
    timed_by_files a && echo 1 | tee hidden >skipped && printf '\0a' >binary && ln -s a link && commit
    git update-index --assume-unchanged hidden && git update-index --skip-worktree skipped
    hashes=$(diff_hash)
    for change in 'echo 2 >library/code' 'echo 3 >library/code' 'echo 1 >library/new' 'echo 2 >hidden' 'echo 2 >skipped' \
        'printf "\0b" >binary' 'chmod +x a' 'ln -sf binary link' 'echo 1 >new.c' 'echo 2 >new.c' 'mv new.c other.c' 'rm binary'; do
        sh -c "$change"
        hashes+=$'\n'$(diff_hash)
    done
    equal "$(head -1 <<<"$hashes") $(sort -u <<<"$hashes" | wc -l)" "null 13"
    touch a other.c && git add --all
    equal "$(diff_hash)" "$(tail -1 <<<"$hashes")"
}

@test "a change that git is told to overlook is still measured as a change" {
    timed_by_files a b && commit
    git update-index --assume-unchanged a && git update-index --skip-worktree b
    echo 3 | tee a >b
    expect 1 continuous --pairs 8 --metric time --format json
    gives '[.rows[].ratio | round]' '[3,3]'
    equal "$(git ls-files -v a b | xargs)" "h a S b"
}

@test "two sides with the same files are noticed" {
    timed_by_files a && commit && commit empty
    expect 0 continuous --pairs 8 && says "identical tracked files"
    expect 0 gate HEAD trunk && says "identical tracked files"
    touch other && commit
    expect 0 continuous --pairs 8 && lacks "$stderr" identical
}

@test "a label never outranks a name that git can move" {
    timed_by_files a && commit
    mv .git ../git
    expect 0 run --commit HEAD --rounds 3 && says "only a label"
    expect 0 run --commit trunk --rounds 3
    expect 0 show trunk
    mv ../git .git && record
    echo 3 >a && commit
    expect 2 gate HEAD~ trunk && says "label:trunk"
    expect 0 run --rounds 3
    expect 1 gate HEAD~ HEAD
    expect 1 gate HEAD~ trunk
    expect 1 gate label:HEAD trunk
}

@test "a label stands in for a tag or a short hash until the commit has runs" {
    timed_by_files a && commit && git tag v1
    short=$(git rev-parse --short HEAD)
    mv .git ../git && echo 2 >a
    expect 0 run --commit v1 --rounds 1 && expect 0 run --commit "$short" --rounds 1
    mv ../git .git && git checkout --quiet a
    expect 0 show v1 --format json && times_are '[2]'
    expect 0 show "$short" --format json && times_are '[2]'
    expect 0 run --rounds 1
    expect 0 show v1 --format json && times_are '[1]'
}

@test "a revision means what it means to git, even with a replaced commit" {
    timed_by_files a && record && echo 2 >a && record && echo 3 >a && record
    git replace --graft HEAD HEAD~2
    expect 0 show HEAD~ --format json && times_are '[1]'
}

partial_clone() {
    timed_by_files a && commit && echo 2 >a && commit
    git config uploadpack.allowFilter true
    git clone --quiet --filter=blob:none "$@" "file://$PWD" ../clone && cd ../clone || return
}

@test "a job with receipts gets all the files of a commit in a partial clone, and leaves that alone" {
    partial_clone --depth 2
    before=$(find .git -type f -exec cksum {} + | sort)
    expect 0 run HEAD~ --rounds 1 --receipts "$HOME/r.jsonl" --format json && times_are '[1]'
    equal "$(find .git -type f -exec cksum {} + | sort)" "$before"
}

@test "files that cannot be fetched are an error, and no failed build" {
    partial_clone && mv ../project ../gone
    expect 2 run HEAD~ --rounds 1 --receipts "$HOME/r.jsonl"
    [[ ! -s $HOME/r.jsonl ]]
    expect 2 run HEAD~ --rounds 1
    stored length 0 && gives .runs '[]'
}

@test "a long history is read alike, whether git is asked for a commit or lists it" {
    for i in {1..80}; do
        printf 'commit refs/heads/long\ncommitter t <t@example.invalid> %d +0000\ndata <<END\n\nChange\t%d\n  goes on\n\nbody\nEND\n' $((1600000000 + i)) "$i"
    done | git fast-import --quiet
    git clone --quiet --depth 70 --branch long "file://$PWD" "$HOME/shallow"
    wanted=$(git log --max-count=70 --format='%H|%P|%ct' long | sort)
    cd "$HOME/shallow"
    git replace --graft HEAD~60
    expect 0 import - --store s.db <<<$'benchmark,time\na,1'
    equal "$(sqlite3 s.db 'SELECT hash, parents, date FROM commits ORDER BY hash')" "$wanted"
    equal "$(sqlite3 s.db "SELECT count(*) FROM commits WHERE subject = 'Change' || char(9) || (date - 1600000000) || ' goes on'")" 70
}

@test "a revision may be a search of the messages, and one that makes git fail spoils no other" {
    timed_by_files a && commit "the old one" && bstore run --rounds 1
    old=$(git rev-parse HEAD)
    commit "the new one" && bstore run --rounds 1
    expect 0 compare ':/old one' 'HEAD@{0}' --format json
    gives .old.commit "\"$old\""
    printf 'benchmark,commit,time\na,@{upstream},1\na,HEAD~,2\n' >t.csv
    expect 0 import t.csv --store s.db
    stored 'sort_by(.value) | map(.commit)' "[\"@{upstream}\",\"$old\"]" --store s.db
}

@test "an import says what git says of a repository that it cannot read" {
    commit && git pack-refs --all && echo junk >>.git/packed-refs
    expect 2 import - <<<$'benchmark,time\na,1'
    says "packed-refs"
    expect 0 import - --commit HEAD <<<$'benchmark,time\na,1'
    says "'HEAD' is kept as a plain label; cannot open the git repository"
}
