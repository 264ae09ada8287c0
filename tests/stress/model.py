"""Usage: model.py COUNT SEED

Plays COUNT random histories of commits, branches, merges, edits, runs of every kind, renames and
removals. It checks that `show`, `compare`, `gate`, `history` and `regressions` never state a value or
a verdict that the true times contradict. A failure prints the commands that led to it.
"""

import json
import math
import random
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

import common  # noqa: F401 (it gives the test its own locks and temporary files)
from model_project import BENCHMARKS, FAILS, SPEEDS, Project

STEPS = 70
RUN = ["run", "--rounds", "2"]
checked = Counter()


def machine():
    return rng.choices(list(SPEEDS), [5, 1])[0]


def branches():
    return project.git("branch", "--format=%(refname:short)").split()


def other_branches():
    own = project.git("branch", "--show-current")
    return [name for name in branches() if name != own]


def measured_commits():
    revisions = dict.fromkeys(run.revision for run in project.runs if len(run.revision) == 40)
    return [revision for revision in revisions if project.present_runs(revision)]


# What may happen to the repository. Each leaves the working tree clean.


def commit_and_run():
    for name, level in project.levels().items():
        if rng.random() < (0.6 if level is None else 0.12):
            project.write(name, rng.choices([1, 2, 4, 8, FAILS], [3, 3, 3, 3, 1])[0])
    project.commit()
    if rng.random() < 0.85:
        rng.choices([run_checkout, run_in_shallow_clone], [5, 1])[0]()


def start_branch():
    project.git("checkout", "--quiet", "-B", rng.choice(["topic", "fix"]), "main")


def switch_branch():
    project.git("checkout", "--quiet", rng.choice(["main", *branches()]))


def merge_branch():
    if other_branches():
        how = rng.choice(["--squash", "--no-ff"])
        project.git("merge", how, "--no-commit", "-Xtheirs", rng.choice(other_branches()))
        project.commit()
        run_checkout()


def amend():
    if project.git("rev-list", "--count", "HEAD") != "1":
        project.write(rng.choice(BENCHMARKS), rng.choice([1, 2, 4, 8]))
        project.commit("--amend")
        run_checkout()


def delete_branch():
    for name in other_branches():
        if name != "main" and rng.random() < 0.5:
            project.git("branch", "--quiet", "-D", name)


# Ways to measure


def run_checkout():
    where = machine()
    project.expect_run(project.head(), where, project.levels(), project.measure(RUN, where))


def run_one_benchmark():
    where, name = machine(), rng.choice(BENCHMARKS)
    commit = rng.choice(project.git("rev-list", "--all").split())
    factor = project.measure([*RUN, commit, "--bench", f"^{name}$"], where)
    project.expect_run(commit, where, {name: project.levels(commit)[name]}, factor)


def run_dirty():
    project.write(rng.choice(BENCHMARKS), 64)
    where, revision = machine(), project.head() + "+dirty"
    project.runs = [run for run in project.runs if run.revision != revision]
    project.write("untracked", project.commands)
    project.expect_run(revision, where, project.levels(), project.measure(RUN, where))
    check_show(revision)
    project.git("checkout", "--quiet", ".")
    project.git("clean", "--quiet", "--force")


def run_while_editing():
    """The run must not count for the commit, so the model does not get it."""
    project.measure(RUN, machine(), HOOK="echo 64 | tee a b >c", HOOK_AT="2")
    project.git("checkout", "--quiet", ".")


def run_interrupted():
    """The first benchmark gets its warm-up and one round."""
    where, level = machine(), project.levels()["a"]
    if level:
        hook = 'kill -INT "$(cat "$CALLS.pid")"; sleep 600'
        factor = project.measure(RUN, where, HOOK=hook, HOOK_AT="3")
        project.expect_run(project.head(), where, {"a": level}, factor, is_partial=True)


def take_results_from(folder):
    store = folder / ".bstore/results.db"
    if rng.random() < 0.5:
        project.bstore("merge", store)
    else:
        project.bstore("export", "--store", store, "--output", folder / "runs.jsonl")
        project.bstore("import", folder / "runs.jsonl")
    shutil.rmtree(folder)


def run_in_shallow_clone():
    clone, where = project.folder / "clone", machine()
    project.git("clone", "--quiet", "--depth=1", f"file://{project.checkout}", clone)
    project.git("-C", clone, "checkout", "--quiet", "--detach")
    project.expect_run(project.head(), where, project.levels(), project.measure(RUN, where, clone))
    take_results_from(clone)


def run_under_label():
    """The label is a name that git knows, and must not take its place. It has its own machine."""
    copy = project.folder / "copy"
    shutil.copytree(project.checkout, copy, ignore=shutil.ignore_patterns(".git", ".bstore"))
    (copy / ".git").write_text("gitdir: gone")
    label = rng.choice(["HEAD", "main"])
    factor = project.measure([*RUN, "--commit", label], "fast", copy)
    project.expect_run(f"label:{label}", "fast", project.levels(), factor)
    take_results_from(copy)
    check_show(f"label:{label}")
    project.bstore("rm", f"label:{label}", "--machine", project.names["fast"])
    project.runs.pop()


def run_paired():
    """A pairing has the same factor on both sides."""
    old, new, where = rng.choice(project.git("rev-list", "HEAD").split()), project.head(), machine()
    if old != new and None not in [*project.levels(old).values(), *project.levels().values()]:
        factor = project.measure(["continuous", old, new, "--pairs=3"], where)
        sides = [project.expect_run(c, where, project.levels(c), factor) for c in (old, new)]
        sides[0].partner, sides[1].partner = sides[1], sides[0]


# What may happen to the store


def rename():
    name = rng.choice([*BENCHMARKS, *SPEEDS])
    is_known = any(
        name in (run.machine, *run.times)
        for c in measured_commits()
        for run in project.present_runs(c)
    )
    if is_known:
        kind = ["machine"] if name in SPEEDS else []
        project.bstore("rename", *kind, project.names[name], project.names[name] + "2")
        project.names[name] += "2"


def remove():
    if not measured_commits():
        return
    commit = rng.choice(measured_commits())
    names = rng.choice([BENCHMARKS, [rng.choice(BENCHMARKS)]])
    runs = [
        run for run in project.present_runs(commit) if set(names) & run.times.keys() - run.removed
    ]
    if runs:
        only = [] if names == BENCHMARKS else ["--bench", f"^{project.names[names[0]]}$"]
        project.bstore("rm", commit, *only)
        for run in runs:
            run.removed |= set(names)


# The checks


def as_json(*words, statuses=(0,)):
    done = project.bstore(*words, "--metric", "time", "--format", "json", statuses=statuses)
    return done.returncode, json.loads(done.stdout) if done.returncode != 2 else None


def is_close(stated, true, tolerance=1e-7):
    return stated is true or bool(stated and true and math.isclose(stated, true, rel_tol=tolerance))


def true_time(commit, shown):
    """Returns the true time of a row, a point or a step, or None if its benchmark fails."""
    recorded = {present: name for name, present in project.names.items()}
    level = project.levels(commit)[recorded[shown["benchmark"]]]
    return level and level * SPEEDS[recorded[shown["machine"]]]


def check_show(revision, name=None):
    expected = project.current(revision)
    _, shown = as_json("show", name or revision, statuses=(0,) if expected else (2,))
    stated = {(r["machine"], r["benchmark"]): r["value"] for r in shown["results"]} if shown else {}
    assert stated.keys() == expected.keys(), (stated, expected)
    assert all(is_close(stated[key], expected[key]) for key in stated), (stated, expected)
    checked["values"] += len(stated)


def true_verdict(old, new):
    if old is None or new is None:
        return {(False, True): "broken", (True, False): "fixed"}.get((not old, not new))
    return "unchanged" if old == new else "regressed" if new > old else "improved"


def check_comparison(old, new):
    both = project.current(old).keys() & project.current(new).keys()
    status, comparison = as_json("gate", old, new, statuses=(0, 1, 2, 3))
    _, compared = as_json("compare", old, new, statuses=(0,) if both else (2,))
    rows = [r for r in compared["rows"] if (r["machine"], r["benchmark"]) in both] if both else []
    assert len(rows) == len(both), (rows, both)
    for row in rows:
        times = true_time(old, row), true_time(new, row)
        assert is_close(row["old"], times[0], 1e-3) and is_close(row["new"], times[1], 1e-3), row
        assert row["verdict"] in (true_verdict(*times) or "incomparable", "inconclusive"), row
        checked[row["verdict"]] += 1
    verdicts = {row["verdict"] for row in rows}
    if comparison:
        assert status == (3 if "broken" in verdicts else 1 if "regressed" in verdicts else 0), rows
    else:
        assert verdicts <= {"fixed", "incomparable"}, rows


def check_step(step, branch):
    before, after = step["likely_after"], step["likely_by"]
    assert project.is_ancestor(before, after), step
    assert branch != "main" or project.is_ancestor(step["commit"], "main"), step
    between = project.git("rev-list", "--ancestry-path", f"{before}..{after}").split()
    times = [time for commit in [*between, before] if (time := true_time(commit, step))]
    is_slower = step["verdict"] == "regressed"
    assert max(times) > times[-1] if is_slower else min(times) < times[-1], (times, step)
    if step["status"] == "fixed":
        assert project.is_ancestor(step["commit"], step["fixed_commit"]), step
    checked["steps"] += 1


def check_history():
    for point in as_json("history")[1]["points"]:
        assert is_close(point["value"], true_time(point["commit"], point), 1e-3), point
        checked["points"] += 1
    found = as_json("regressions", "--all")[1]
    for step in found["steps"] + found["unconfirmed"]:
        check_step(step, found["events"][step["event"]]["branch"])


def check_revisions():
    commits = measured_commits()
    if commits:
        check_show(project.head(), "HEAD")
        check_show(rng.choice(commits))
    if len(commits) > 1:
        check_comparison(*rng.sample(commits, 2))


WEIGHTS = {
    commit_and_run: 40,
    start_branch: 3,
    switch_branch: 7,
    merge_branch: 4,
    amend: 2,
    delete_branch: 1,
    run_checkout: 2,
    run_one_benchmark: 3,
    run_dirty: 1,
    run_while_editing: 1,
    run_interrupted: 2,
    run_under_label: 1,
    run_paired: 2,
    rename: 2,
    remove: 2,
}

count, seed = map(int, sys.argv[1:])
for number in range(seed, seed + count):
    rng = random.Random(number)
    project = Project(Path(f"model-{number}"))
    try:
        run_checkout()
        for step_number in range(1, STEPS + 1):
            rng.choices(list(WEIGHTS), list(WEIGHTS.values()))[0]()
            if step_number % 3 == 0:
                check_revisions()
            if step_number % 35 == 0:
                check_history()
        project.bstore("verify")
    except AssertionError:
        changes = [
            line for line in project.log if not re.match("git (show|rev-|branch --[fs])", line)
        ]
        print(*changes, f"The history with the seed {number} failed.", sep="\n")
        raise
    shutil.rmtree(project.folder)

assert all(checked[kind] for kind in ("values", "points", "steps", "regressed", "unchanged")), (
    checked
)
print(f"{count} histories from the seed {seed} agree with the model: {dict(checked)}")
