#!/usr/bin/env bats
# Follows docs/tutorial.md with the real jsmn and real clocks. It asserts verdicts only for the
# largest cell, which becomes tens of times slower, far beyond the noise of a busy machine.
# shellcheck disable=SC2154
load helpers

# bats test_tags=unsanitized
@test "the tutorial catches a slowdown and a wrong answer, finds the commit and publishes it" {
    [[ -f /usr/include/jsmn.h ]] || skip "no jsmn.h; install libjsmn-dev"
    rm -rf .git
    BSTORE_MACHINE=vm follow tutorial.md
    before=smaller-tokens~
    largest='map(select(.params.records == "1000"))'

    expect 0 show "$before" --format json
    gives '[.results[] | select(.metric == "time") | .qualification]' '["validated","inherited","inherited"]'

    expect 1 gate "$before" smaller-tokens --format json
    gives ".rows | $largest | map([.verdict, .ratio > 5, .pairs >= 3])" '[["regressed",true,true]]'

    expect 3 gate "$before" smaller-tokens+dirty --format json
    gives '.rows | map([.verdict, .new_status]) | unique' '[["broken","incorrect"]]'

    expect 0 regressions --branch main --format json
    gives ".steps | $largest | map([.commit, .status])" "[[\"$(git rev-parse main~3)\",\"standing\"]]"

    contains "$(cat "$HOME/follow.log")" .bstore/html/index.html
    contains "$(cat .bstore/html/regressions.xml)" "Make tokens smaller"
    equal "$(git status --porcelain)" ""
}
