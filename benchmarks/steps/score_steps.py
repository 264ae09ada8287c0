"""Scores the step detector on real noise, for the figures that docs/regressions.md gives.

Each history is cut into windows of successive results, which do not overlap. A series is flat in a
window if the medians of its five fifths lie within its noise of each other. Each window is searched
as it is, and then again with a slowdown planted in a tenth of its flat series at a time.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import log
from pathlib import Path
from statistics import median
from typing import Any

SLOWDOWNS_PCT = (2, 5, 10, 20)
THRESHOLD_PCT = 1
MARGIN = 5  # a step counts as found if it is reported within this many commits
PARTS, TURNS = 5, 10

Window = list[list[float]]  # the values of each series


def bstore(folder: str, *arguments: str) -> Any:
    command = ["bstore", *arguments, "--store", "results.db", "--format", "json"]
    return json.loads(subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout)


def read_windows(results: Path, length: int) -> Iterator[Window]:
    with tempfile.TemporaryDirectory() as folder:
        bstore(folder, "import", str(results.resolve()))
        points = bstore(folder, "history", "--metric", "time")["points"]
    contexts: defaultdict[str, dict[str, dict[str, float]]] = defaultdict(dict)
    for point in points:
        if point["status"] == "ok" and point["value"] > 0:
            commits = contexts[f"{point['machine']} {point['environment']}"]
            cell = f"{point['benchmark']} {point['params']} {point['version']}"
            commits.setdefault(f"{point['date']} {point['commit']}", {})[cell] = point["value"]
    for commits in contexts.values():
        runs = [commits[key] for key in sorted(commits)]
        for first in range(0, len(runs) - length + 1, length):
            window = runs[first : first + length]
            cells = sorted(set.intersection(*map(set, window)))
            yield [[run[cell] for run in window] for cell in cells]


def is_flat(values: list[float]) -> bool:
    logarithms = [log(value) for value in values]
    noise = median(abs(b - a) for a, b in pairwise(logarithms)) / 0.954
    size = len(values) // PARTS
    levels = [median(logarithms[part * size : (part + 1) * size]) for part in range(PARTS)]
    return noise > 0 and max(levels) - min(levels) <= noise


def find_steps(window: Window) -> defaultdict[int, list[int]]:
    """Returns the positions of the steps of each series."""
    rows = ["commit,date,benchmark,value,unit"]
    for position in range(len(window[0])):
        date = f"{2000 + position}-01-01T00:00:00Z"
        rows += [f"c{position},{date},s{n},{each[position]},s" for n, each in enumerate(window)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "window.csv").write_text("\n".join(rows) + "\n")
        bstore(folder, "import", "window.csv", "--machine", "m")
        report = bstore(folder, "regressions", "--all", "--threshold", str(THRESHOLD_PCT))
    found: defaultdict[int, list[int]] = defaultdict(list)
    for step in report["steps"]:
        found[int(step["benchmark"][1:])].append(int(step["commit"][1:]))
    return found


def score_window(window: Window, counts: Counter[str], chance: random.Random) -> None:
    flat = [number for number, values in enumerate(window) if is_flat(values)]
    if not flat:
        return
    found = find_steps(window)
    counts["flat"] += len(flat)
    counts["alarms"] += sum(bool(found[number]) for number in flat)
    counts["reported"] += sum(len(found[number]) for number in flat)

    length = len(window[0])
    for percent in SLOWDOWNS_PCT:
        for turn in range(min(TURNS, len(flat))):
            steps = {n: chance.randint(length // 5, length * 4 // 5) for n in flat[turn::TURNS]}
            planted = [list(values) for values in window]
            for number, at in steps.items():
                planted[number][at:] = [
                    value * (1 + percent / 100) for value in window[number][at:]
                ]
            found = find_steps(planted)
            for number, at in steps.items():
                counts["planted"] += 1
                counts["reported"] += len(found[number])
                counts["hits"] += any(abs(position - at) <= MARGIN for position in found[number])


def describe(name: str, counts: Counter[str]) -> str:
    if counts["flat"] == 0:
        return f"{name}: no flat stretch of that length"
    return (
        f"{name}: alarms on {counts['alarms']} of {counts['flat']} flat stretches "
        f"({counts['alarms'] / counts['flat']:.1%}); "
        f"precision {counts['hits'] / max(counts['reported'], 1):.3f}, "
        f"recall {counts['hits'] / counts['planted']:.3f}, "
        f"F1 {2 * counts['hits'] / (counts['reported'] + counts['planted']):.3f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="a folder of asv's results")
    parser.add_argument("--length", type=int, default=50, help="of a window, in commits")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    for results in options.results:
        counts: Counter[str] = Counter()
        chance = random.Random(1)
        for window in read_windows(results, options.length):
            score_window(window, counts, chance)
        print(describe(str(results), counts), flush=True)
        total += counts
    print(describe("Together", total))


if __name__ == "__main__":
    main()
