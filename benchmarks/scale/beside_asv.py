"""Usage: beside_asv.py FOLDER [EXPERIMENT...]. Prints a table; histories are kept in FOLDER.

bstore's own costs also go to FOLDER/costs.csv, which `bstore import` reads.
"""

import csv
import json
import sys
from pathlib import Path

import python_suites as python
from costs import Cost, Work, in_turns, shell
from history import ENVIRONMENT, MACHINE, make_branches, make_history, make_receipts, make_year
from suites import ASV_QUICK, OWN_QUICK, make_suites

FOLDER = Path(sys.argv[1]).resolve()
COSTS: list[tuple[str, float, float]] = []
FRESH_SITE = "rm -rf .bstore/html"


def history(commits: int, cells: int) -> Path:
    folder = FOLDER / f"{commits}x{cells}"
    if not folder.exists():
        make_history(folder, commits, cells)
    return folder


def imported(commits: int, cells: int) -> Path:
    folder = history(commits, cells)
    if not (folder / ".bstore/results.db").exists():
        shell("bstore import", folder)
    return folder


def suites(count: int) -> Path:
    folder = FOLDER / f"empty-{count}"
    if not folder.exists():
        make_suites(folder, count)
    return folder


def row(work: str, own: Cost, peer: Cost | None = None) -> None:
    ratio = f"{peer.seconds / own.seconds:.3g}" if peer else ""
    print(f"| {work} | {own} | {peer or ''} | {ratio} |", flush=True)
    COSTS.append((work.replace("`", ""), own.seconds, own.megabytes))


def publishing() -> None:
    folder = history(1000, 200)
    newest = f"results/{MACHINE}/{shell('git rev-parse main', folder)[:8]}-{ENVIRONMENT}.json"
    all_but_newest = (
        f"rm -rf .bstore && mv {newest} newest.json && bstore import && bstore publish && "
        f"mv newest.json {newest} && bstore import {newest}"
    )
    peer, both, importing, full, again = in_turns(
        Work("asv publish", folder, "rm -rf html"),
        Work("bstore import && bstore publish", folder, "rm -rf .bstore"),
        Work("bstore import", folder, "rm -rf .bstore"),
        Work("bstore publish", folder, FRESH_SITE),
        Work("bstore publish", folder, all_but_newest),
        trials=7,
    )
    row("`publish` of 1,000 commits by 200 cells, against `asv publish`", full, peer)
    row("`import` of those, against the same", importing, peer)
    row("`import` and `publish`, against the same", both, peer)
    row("`publish` after one new run, against a full one", again, full)


def comparing() -> None:
    small, large = imported(100, 200), imported(5000, 200)
    ends = {folder: shell("git rev-parse main~ main | xargs", folder) for folder in (small, large)}
    own, peer, in_large, by_name = in_turns(
        Work(f"bstore compare {ends[small]}", small),
        Work(f"asv compare {ends[small]}", small),
        Work(f"bstore compare {ends[large]}", large),
        Work("bstore compare main~ main", small),
        trials=41,
    )
    row("`compare` of 200 cells, against `asv compare`", own, peer)
    row("The same by git's names", by_name, peer)
    row("The same in a store 50 times larger, against the small one", in_large, own)


def running() -> None:
    further = 20
    one, many = suites(1), suites(1 + further)
    costs = in_turns(
        *(Work(line, folder) for folder in (one, many) for line in (OWN_QUICK, ASV_QUICK)), trials=5
    )
    row("`run --quick` of one empty benchmark, against asv's", *costs[:2])
    each = [
        Cost((more.seconds - less.seconds) / further, more.megabytes)
        for less, more in zip(costs[:2], costs[2:], strict=True)
    ]
    row("Each further one, against asv's spawn", *each)


def running_python() -> None:
    for package in python.OPERATIONS:
        folder = FOLDER / f"python-{package}"
        if not folder.exists():
            python.make_package_suite(folder, package)
        own, peer = in_turns(
            Work(python.OWN_RECORDED, folder, "rm -rf .bstore"),
            Work(python.ASV_RECORDED, folder, "rm -rf results"),
        )
        row(f"A recorded `run` of 50 {package} benchmarks, against asv's", own, peer)
        own, peer = in_turns(*(Work(f"{run} --quick", folder) for run in (python.OWN, python.ASV)))
        row(f"`run --quick` of 50 {package} benchmarks, against asv's", own, peer)


def pairing_python() -> None:
    folder = FOLDER / "python-microseconds"
    if not folder.exists():
        python.make_microsecond_suite(folder)
    for option in ("", "--bench time_sum"):
        (own,) = in_turns(
            Work(f"{python.OWN_PAIRED} {option} >gate.json", folder, "rm -rf .bstore")
        )
        verdicts = [
            each["verdict"] for each in json.loads((folder / "gate.json").read_text())["rows"]
        ]
        row(f"`continuous` of microsecond calls in Python, cells: {len(verdicts)}", own)
        print(f"| Those settled in the last trial | {verdicts.count('unchanged')} | | |")


def recording() -> None:
    line = f"bstore run --no-build --rounds 1 --commit main -m {MACHINE} --store copy.db"
    copy = f"cp {imported(5000, 200)}/.bstore/results.db copy.db && sync"
    empty, large = in_turns(
        Work(line, suites(1), "rm -f copy.db"), Work(line, suites(1), copy), trials=9
    )
    row("A recorded `run` into a million values, against an empty store", large, empty)


def ten_million() -> None:
    small, large = imported(5000, 200), history(5000, 2000)
    (importing,) = in_turns(Work("bstore import", large, "rm -rf .bstore"), trials=1)
    own, tenth = in_turns(*(Work("bstore publish", at, FRESH_SITE) for at in (large, small)))
    size = (large / ".bstore/results.db").stat().st_size / 1e7
    row("`import` of 10 million values", importing)
    print(f"| Their store | {size:.1f} bytes a value | | |")
    row("`publish` of those, against 1 million", own, tenth)


def publishing_a_year() -> None:
    folder = FOLDER / "year"
    if not folder.exists():
        make_year(folder)
    earlier = (
        f"cp earlier.db .bstore/results.db && {FRESH_SITE} && bstore publish && "
        "cp whole.db .bstore/results.db"
    )
    again, full = in_turns(
        Work("bstore publish", folder, earlier), Work("bstore publish", folder, FRESH_SITE)
    )
    row("`publish` of a year after one more night, against a full one", again, full)
    for option in ("", "--all-samples"):
        size = int(shell(f"bstore publish {option} >&2 && du -sb .bstore/html", folder).split()[0])
        print(f"| Its site {option} | {size / 1e6:.1f} MB | | |")


def importing_receipts() -> None:
    for nights, cells in ((365, 500), (1, 10000)):
        folder = FOLDER / f"receipts-{nights}x{cells}"
        if not folder.exists():
            make_receipts(folder, nights, cells)
        size = (folder / "all.jsonl").stat().st_size / 1e6
        (own,) = in_turns(Work("bstore import all.jsonl", folder, "rm -rf .bstore"), trials=1)
        row(f"`import` of receipts: {nights} nights of {cells} cells, {size:.0f} MB", own)


def publishing_branches() -> None:
    folders = [FOLDER / f"branches-{count}" for count in (3000, 300)]
    for folder in folders:
        if not folder.exists():
            make_branches(folder, int(folder.name.split("-")[1]))
    many, few = in_turns(*(Work("bstore publish", folder, FRESH_SITE) for folder in folders))
    row("`publish` of 3,000 branches, against 300", many, few)


def browsing() -> None:
    script = Path(__file__).with_name("pages.mjs").resolve()
    print(shell(f"bstore publish >&2 && node {script} .bstore/html", imported(1000, 2000)))


EXPERIMENTS = {
    "publish": publishing,
    "year": publishing_a_year,
    "receipts": importing_receipts,
    "branches": publishing_branches,
    "compare": comparing,
    "run": running,
    "python": running_python,
    "pairs": pairing_python,
    "record": recording,
    "large": ten_million,
    "site": browsing,
}

print("| work | bstore | against | ratio |\n|---|---|---|---|")
for name in sys.argv[2:] or EXPERIMENTS:
    EXPERIMENTS[name]()
with (FOLDER / "costs.csv").open("w") as file:
    csv.writer(file).writerows([("benchmark", "time (s)", "peak (MB)"), *COSTS])
