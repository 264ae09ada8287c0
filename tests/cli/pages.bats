#!/usr/bin/env bats
# Checks that the other tests really ran the manual's examples. `make check` runs this file last, and
# names their logs in OTHER_LOGS. The helpers `follow` and `shown` write the notes that it looks for.
load helpers

# Succeeds if a test was skipped in a file that names this page, for example for lack of Slurm.
# A build with the sanitizers leaves out the tests that are tagged "unsanitized".
was_skipped() {
    local log
    for log in "${logs[@]}"; do
        local file=$TOP/${log%.log}.bats
        grep -qsE "(follow|shown) $1" "$file" || continue
        grep -q '^SKIP: ' "$log" && return
        is_sanitized_build && grep -q '^# bats .*tags=.*unsanitized' "$file" && return
    done
    return 1
}

@test "each page with shell examples was followed, and each page with other code had it used" {
    [[ -n ${OTHER_LOGS:-} ]] || skip "needs the logs of make check"
    read -ra logs <<<"$OTHER_LOGS"
    mapfile -t pages < <(cd "$TOP/docs" && grep -lE '^```(sh|\S+ \S+)$' ../README.md -- *.md)
    contains "${pages[*]}" README.md
    cd "$BUILD"
    skipped=()
    for page in "${pages[@]}"; do
        notes=(-e "# followed $page")
        grep -qx '```sh' "$TOP/docs/$page" || notes+=(-e "# used a block of $page")
        if ! grep -qxF "${notes[@]}" "${logs[@]}"; then
            was_skipped "$page" || fail "no test ran the examples of $page"
            skipped+=("$page")
        fi
    done
    ((${#skipped[@]} == 0)) || skip "tests were skipped for ${skipped[*]}"
}
