"""The experiments whose figures docs/statistics.md gives."""

import argparse
import math
import time
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from harness import Project, bursty_load
from score import Score

EARLIER_RUNS = 10
KERNELS = ["compute.hash", "compute.mandelbrot", "compute.multiply", "compute.sines"]
COMPUTE_CELLS = [["--bench", name, "--param", "steps=1000"] for name in KERNELS]
MEMORY_CELLS = [["--bench", "memory.chase"], ["--bench", "memory.stream"]]

# The experiments whose names start with "default-" or "first-" use bstore's own threshold.
# The rest use this.
FINE_THRESHOLD_PCT = 2


def pair(project: Project, score: Score, trials: int, choices: list[list[str]]) -> list[Score]:
    """Each trial takes the next of `choices` as its options."""
    base, head = project.commit(1), project.commit(score.truth)
    for trial in project.trials(trials):
        with project.aside():
            started = time.monotonic()
            report = project.report("continuous", base, head, *choices[trial % len(choices)])
            score.add(project, report, time.monotonic() - started)
    return [score]


def paired_same(project: Project, trials: int) -> list[Score]:
    return pair(project, Score("Paired, identical code, 20 cells", 1), trials, [["--budget", "1"]])


def paired_slower(project: Project, trials: int) -> list[Score]:
    choices = [[*cell, "--budget", "2"] for cell in COMPUTE_CELLS]
    return pair(project, Score("Paired, 5% slower", 1.05), trials, choices)


def paired_memory(project: Project, trials: int) -> list[Score]:
    return pair(project, Score("Paired, memory-bound, 5% slower", 1.05), trials, MEMORY_CELLS)


def default_same(project: Project, trials: int) -> list[Score]:
    return pair(project, Score("Default settings, identical code", 1), trials, COMPUTE_CELLS)


def default_5(project: Project, trials: int) -> list[Score]:
    """The true change equals the threshold, so the estimate falls on either side of it."""
    return pair(project, Score("Default settings, 5% slower", 1.05), trials, COMPUTE_CELLS)


def default_10(project: Project, trials: int) -> list[Score]:
    return pair(project, Score("Default settings, 10% slower", 1.1), trials, COMPUTE_CELLS)


def default_memory_10(project: Project, trials: int) -> list[Score]:
    score = Score("Default settings, memory-bound, 10% slower", 1.1)
    return pair(project, score, trials, MEMORY_CELLS)


def recorded_same(project: Project, trials: int) -> list[Score]:
    score = Score("Recorded, identical code, 20 cells", 1)
    for run in project.trials(trials, lead_in=EARLIER_RUNS + 1):
        project.commit(1)
        project.bstore("run")
        project.keep_runs(EARLIER_RUNS + 2)
        if run > EARLIER_RUNS:
            score.add(project, project.report("gate", "HEAD~", "HEAD"))
    return [score]


def recorded_slower(project: Project, trials: int) -> list[Score]:
    """The noise from run to run is the machine's own, which differs from kernel to kernel."""
    baseline = str(project.store.with_name("baseline.json"))
    gates = {"Recorded": ["HEAD~", "HEAD"], "Baseline": ["--baseline", baseline]}
    scores = {
        (gate, name): Score(f"{gate}, {name} 20% slower", 1.2) for gate in gates for name in KERNELS
    }
    cells = ["--bench", "|".join(KERNELS), "--param", "steps=1000"]
    for run in project.trials(trials, lead_in=EARLIER_RUNS):
        project.commit(1)
        project.bstore("run", *cells)
        project.keep_runs(EARLIER_RUNS + 1)
        if run < EARLIER_RUNS:
            continue
        project.bstore("baseline", "--output", baseline)
        with project.aside():
            project.commit(1.2)
            project.bstore("run", *cells)
            for (gate, name), score in scores.items():
                score.add(project, project.report("gate", *gates[gate], "--bench", name))
    return list(scores.values())


def timed_run(project: Project, *options: str) -> float:
    started = time.monotonic()
    project.bstore("run", *options)
    return time.monotonic() - started


def first_runs(project: Project, trials: int) -> list[Score]:
    """Each trial starts with an empty store, and compares its second run with its first."""
    scores = [Score("First runs, identical code", 1), Score("First runs, 10% slower", 1.1)]
    for _ in project.trials(trials):
        with project.aside():
            old = project.commit(1)
            timed_run(project)
            for score in scores:
                with project.aside():
                    new = project.commit(score.truth)
                    seconds = timed_run(project)
                    score.add(project, project.report("gate", old, new), seconds)
    return scores


def first_runs_plain(project: Project, trials: int) -> list[Score]:
    """The peer of first_runs(), for its verdicts and for the length of a run."""
    score = Score("First runs with --sampling plain, identical code", 1)
    for _ in project.trials(trials):
        with project.aside():
            old = project.commit(1)
            timed_run(project, "--sampling", "plain")
            new = project.commit(1)
            seconds = timed_run(project, "--sampling", "plain")
            score.add(project, project.report("gate", old, new), seconds)
    return [score]


EXPERIMENTS: dict[str, Callable[[Project, int], list[Score]]] = {
    experiment.__name__.replace("_", "-"): experiment
    for experiment in (
        *(first_runs, first_runs_plain),
        *(default_same, default_5, default_10, default_memory_10),
        *(paired_same, paired_slower, paired_memory, recorded_same, recorded_slower),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("built", type=Path, help="the folder that holds the kernels")
    parser.add_argument("experiments", nargs="*", choices=EXPERIMENTS, help="default: all")
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument(
        "--seconds",
        type=float,
        default=math.inf,
        help="start no further trial once an experiment has run this long",
    )
    parser.add_argument("--load", choices=["quiet", "bursty"], default="quiet")
    options = parser.parse_intermixed_args()
    with bursty_load() if options.load == "bursty" else nullcontext():
        for name in options.experiments or EXPERIMENTS:
            threshold_pct = None if name.startswith(("default-", "first-")) else FINE_THRESHOLD_PCT
            program = "libraries" if name.startswith("first-") else "kernels"
            project = Project(options.built.resolve(), program, threshold_pct, options.seconds)
            for score in EXPERIMENTS[name](project, options.trials):
                print(f"[{options.load}] {score}", flush=True)


if __name__ == "__main__":
    main()
