"""Plants slowdowns whose place is known, and scores what `bstore explain` and --count say."""

import argparse
import json
import math
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

Json = dict[str, Any]

FUNCTIONS = 20
BUILD = 'cc -O2 -g -I"$BSTORE_INCLUDEDIR" main.c -o main -L"$BSTORE_LIBDIR" -lbstore -lm'

# Each takes about as long as the others for a step. The compiler may inline any of them.
BODIES = [
    "x = x * 6364136223846793005u + i; x ^= x >> 9;",
    "x ^= x << 13; x ^= x >> 7; x += i;",
    "x += table[(x + i) & 1023];",
    "table[i & 1023] = x; x = x * 31 + (x >> 3);",
]


class Project:
    """A git repository with one benchmark program."""

    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        config = {"build": [BUILD], "benchmarks": [{"program": "./main"}]}
        (self.folder / "bstore.json").write_text(json.dumps(config))
        self.run("git", "init", "--quiet")

    def run(self, *command: str) -> str:
        done = subprocess.run(command, cwd=self.folder, text=True, capture_output=True, check=False)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return done.stdout

    def commit(self, source: str) -> None:
        (self.folder / "main.c").write_text(source)
        self.run("git", "add", "bstore.json", "main.c")
        identity = ["-c", "user.name=bstore", "-c", "user.email=bstore@example.invalid"]
        self.run("git", *identity, "commit", "--quiet", "--allow-empty", "--message", "trial")

    def report(self, *arguments: str) -> Json:
        document: Json = json.loads(self.run("bstore", *arguments, "--format", "json"))
        return document

    def explain(self, tool: str) -> tuple[list[Json], float]:
        """Returns the functions of the last two commits, and the seconds that explain took."""
        choice = [] if tool == "default" else ["--with", tool]
        started = time.monotonic()
        report = self.report("explain", "HEAD~", "HEAD", *choice)
        return report["functions"], time.monotonic() - started


def twenty_functions(steps: list[int]) -> str:
    """Returns a benchmark that calls a function for each number, which takes so many steps."""
    functions = [
        f"static uint64_t f{index}(uint64_t x) {{\n"
        f"    for (uint64_t i = 0; i < {count}; i++) {{ {BODIES[index % len(BODIES)]} }}\n"
        "    return x;\n}"
        for index, count in enumerate(steps)
    ]
    calls = " ".join(f"x = f{index}(x);" for index in range(len(steps)))
    return "\n".join(
        [
            "#include <bstore.h>",
            "static uint64_t table[1024];",
            *functions,
            "static void work(bstore_state *state) {",
            f"    uint64_t x = 1; while (bstore_keep_running(state)) {{ {calls} bstore_keep(x); }}",
            "}",
            'int main(int c, char **v) { bstore_add("work", work); return bstore_main(c, v); }\n',
        ]
    )


def allocation(project: Project, options: argparse.Namespace) -> None:
    source = Path(__file__).with_name("parser.c").read_text()
    project.commit(source)
    project.commit(f"#define ALLOCATES\n{source}")
    for tool in options.tools:
        functions, seconds = project.explain(tool)
        top = "; ".join(
            f"{function['name']} from {function['callers'][0]}" for function in functions[:3]
        )
        print(f"allocation, {tool}: {top}; {seconds:.1f} s with the builds")


def one_of_twenty(project: Project, options: argparse.Namespace) -> None:
    """The slowdowns are spread evenly, by their logarithms, from 2 to 50% of the whole."""
    chance = random.Random(options.seed)
    misses: dict[str, list[str]] = {tool: [] for tool in options.tools}
    times: dict[str, list[float]] = {tool: [] for tool in options.tools}
    for trial in range(options.trials):
        share = 0.02 * math.pow(25, trial / max(options.trials - 1, 1))
        steps = [chance.randrange(200, 5000) for _ in range(FUNCTIONS)]
        slowed = chance.randrange(FUNCTIONS)
        project.commit(twenty_functions(steps))
        steps[slowed] += round(share * sum(steps))
        project.commit(twenty_functions(steps))
        for tool in options.tools:
            functions, seconds = project.explain(tool)
            times[tool].append(seconds)
            if functions[0]["name"] != f"f{slowed}":
                misses[tool].append(f"{share:.1%}")
    for tool in options.tools:
        print(
            f"one of twenty, {tool}: first in {options.trials - len(misses[tool])} of "
            f"{options.trials}, missed at {misses[tool]}; {statistics.median(times[tool]):.1f} s "
            f"with the builds, and at most {max(times[tool]):.1f} s"
        )


def counts(project: Project, options: argparse.Namespace) -> None:
    """Counts the same code several times while every core is busy, and then 1% more work."""
    loads = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(3)]

    def count(steps: int) -> list[float]:
        project.commit(twenty_functions([steps] * FUNCTIONS))
        results = project.report("run", "--count", "--rounds", "1", "--samples")["results"]
        return next(list(each["samples"]) for each in results if each["metric"] == "instructions")

    try:
        same = [sample for _ in range(options.trials // 4 + 1) for sample in count(10000)]
        more = count(10100)
    finally:
        for load in loads:
            load.kill()
    print(
        f"counts: {len(same)} of identical code span {max(same) / min(same) - 1:.6%}; "
        f"1% more work reads as {more[0] / same[0]:.4f}"
    )


def main() -> None:
    experiments = {"allocation": allocation, "one-of-twenty": one_of_twenty, "counts": counts}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--with", dest="tools", action="append")
    parser.add_argument("names", nargs="*", default=list(experiments))
    options = parser.parse_args()
    options.tools = options.tools or ["default", "perf"]
    for name in options.names:
        with tempfile.TemporaryDirectory() as folder:
            experiments[name](Project(folder), options)


if __name__ == "__main__":
    main()
