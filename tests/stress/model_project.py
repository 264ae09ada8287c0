"""A git repository whose true times are known, and a model of what its store should hold.

A benchmark's true time is the number in the file of its name, times the speed of the machine. Each
run adds a few millionths of its own, so that a value also tells which run it came from.
"""

import json
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

BENCHMARKS = ["a", "b", "c"]
SPEEDS = {"fast": 1, "slow": 100}
FAILS = "fail"

# With $HOOK set, the execution of the number $HOOK_AT runs that command first.
MEASURE = """\
echo >>"$CALLS"
[ -z "$HOOK" ] || [ "$(wc -l <"$CALLS")" -ne "$HOOK_AT" ] || eval "$HOOK"
read -r level <"$1"
[ "$level" != fail ] && echo "{\\"time\\": $((level * FACTOR))e-6}" >"$BSTORE_METRICS"
"""


@dataclass
class Run:
    """What one command recorded for one revision. `times` has None for a cell that failed."""

    revision: str
    machine: str
    times: dict
    is_partial: bool = False
    partner: "Run | None" = field(default=None, repr=False, compare=False)
    removed: set = field(default_factory=set)


class Project:
    def __init__(self, folder):
        self.folder = folder.resolve()
        self.checkout = self.folder / "checkout"
        self.checkout.mkdir(parents=True)
        self.log = []
        self.runs = []
        self.names = {name: name for name in [*BENCHMARKS, *SPEEDS]}
        self.minutes = self.commands = 0
        self.git("init", "--quiet", "--initial-branch=main")
        self.write("measure.sh", MEASURE)
        entries = [{"name": name, "command": ["sh", "measure.sh", name]} for name in BENCHMARKS]
        self.write("bstore.json", json.dumps({"benchmarks": entries}))
        for name in BENCHMARKS:
            self.write(name, 4)
        self.commit()

    def execute(self, words, folder=None, **variables):
        self.log.append(" ".join([*(f"{k}={v}" for k, v in variables.items()), *map(str, words)]))
        date = f"@{1_700_000_000 + 60 * self.minutes} +0000"
        env = os.environ | {"HOME": str(self.folder), "GIT_CONFIG_NOSYSTEM": "1"} | variables
        for role in "AUTHOR", "COMMITTER":
            env |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "", f"GIT_{role}_DATE": date}
        env["GIT_CEILING_DIRECTORIES"] = str(self.folder)
        return subprocess.run(
            words, cwd=folder or self.checkout, env=env, capture_output=True, text=True, check=False
        )

    def git(self, *words):
        done = self.execute(["git", *words])
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def bstore(self, *words, statuses=(0,)):
        done = self.execute(["bstore", *words])
        assert done.returncode in statuses, (done.returncode, done.stderr)
        return done

    def write(self, name, text):
        self.log.append(f"echo {text} >{name}" if name in BENCHMARKS else f"write {name}")
        (self.checkout / name).write_text(f"{text}\n")

    def commit(self, *options):
        self.minutes += 1
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", str(self.minutes), *options)

    def head(self):
        return self.git("rev-parse", "HEAD")

    def is_ancestor(self, older, newer):
        return self.execute(["git", "merge-base", "--is-ancestor", older, newer]).returncode == 0

    def levels(self, commit=None):
        """Returns the level of each benchmark in a commit, or in the working tree."""
        if commit:
            words = self.git("show", *(f"{commit}:{name}" for name in BENCHMARKS)).split()
        else:
            words = [Path(self.checkout, name).read_text().strip() for name in BENCHMARKS]
        return dict(zip(BENCHMARKS, (None if w == FAILS else int(w) for w in words), strict=True))

    def measure(self, words, machine, folder=None, **variables):
        """Runs a command that measures. Returns the factor by which it multiplies each level."""
        self.commands += 1
        factor = SPEEDS[machine] * (1_000_000 + self.commands)
        calls = self.folder / "calls"
        calls.write_text("")
        start = 'echo $$ >"$CALLS.pid"; exec env --default-signal=INT bstore "$@"'
        done = self.execute(
            ["sh", "-c", start, "sh", *words, "--machine", machine],
            folder,
            FACTOR=str(factor),
            CALLS=str(calls),
            **variables,
        )
        assert done.returncode in (0, 1, 3, -2) or words[0] == "continuous", done.stderr
        return factor / 1e6

    def expect_run(self, revision, machine, levels, factor, **facts):
        times = {name: level and level * factor for name, level in levels.items()}
        self.runs.append(Run(revision, machine, times, **facts))
        return self.runs[-1]

    def present_runs(self, revision):
        return [r for r in self.runs if r.revision == revision and r.times.keys() - r.removed]

    def current(self, revision):
        """Returns the time that counts for each machine and benchmark, under their present names."""
        times = {}
        for run in sorted(self.present_runs(revision), key=lambda run: not run.is_partial):
            for name in run.times.keys() - run.removed:
                times[self.names[run.machine], self.names[name]] = run.times[name]
        return times
