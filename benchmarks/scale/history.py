"""Makes an asv project with a history of any size: a git repository, results and a config.

Each benchmark has four cells. Values scatter by 1%, and one series in twenty has a step.
"""

import json
import math
import random
import subprocess
from pathlib import Path

MACHINE, ENVIRONMENT, EPOCH = "box", "virtualenv-py3.12", 1_600_000_000
GRID = [["1024", "65536"], ["'single'", "'double'"]]
COLUMNS = [
    *("result", "params", "version", "started_at", "duration"),
    *("stats_ci_99_a", "stats_ci_99_b", "stats_q_25", "stats_q_75", "stats_number", "stats_repeat"),
]


def write(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def make_commits(folder: Path, count: int, seconds_apart: int = 3600) -> list[str]:
    def git(*arguments: str, given: str = "") -> str:
        return subprocess.check_output(["git", "-C", folder, *arguments], input=given, text=True)

    git("init", "--quiet", "--initial-branch=main")
    script = "".join(
        f"commit refs/heads/main\ncommitter bench <bench@example.invalid> "
        f"{EPOCH + seconds_apart * i} +0000\n"
        f"data <<END\nChange {i}\nEND\n"
        for i in range(count)
    )
    git("fast-import", "--quiet", given=script)
    return git("rev-list", "--reverse", "main").split()


def entry(values: list[float], date: int) -> list[object]:
    bounds = [[float(f"{v * factor:.5g}") for v in values] for factor in (0.97, 1.03, 0.993, 1.007)]
    return [values, GRID, "1", date, 0.5, *bounds, [100] * len(values), [10] * len(values)]


def make_history(folder: Path, commits: int, cells: int) -> list[str]:
    """Gives the hashes, oldest first."""
    folder.mkdir(parents=True)
    hashes, draw = make_commits(folder, commits), random.Random(1)
    names = [f"module{i // 10}.Suite{i}.time_call" for i in range(cells // 4)]
    levels = [10 ** draw.uniform(-6, 0) for _ in range(cells)]
    steps = [draw.randrange(commits) if i % 20 == 0 else commits for i in range(cells)]
    host = {"machine": MACHINE, "arch": "x86_64", "cpu": "A CPU", "os": "Linux", "ram": "16GB"}
    about = {"params": GRID, "param_names": ["n", "precision"], "type": "time", "unit": "seconds"}

    config = {
        "version": 1,
        "project": "scale",
        "project_url": "",
        "repo": ".",
        "branches": ["main"],
    }
    write(folder / "asv.conf.json", config)
    suite = {name: {"name": name, "code": "", "version": "1", **about} for name in names}
    write(folder / "results/benchmarks.json", {**suite, "version": 2})
    write(folder / "results" / MACHINE / "machine.json", {**host, "version": 1})
    for place, commit in enumerate(hashes):
        date = (EPOCH + 3600 * place) * 1000
        values = [
            level * (1.25 if place >= step else 1) * math.exp(draw.gauss(0, 0.01))
            for level, step in zip(levels, steps, strict=True)
        ]
        results = {name: entry(values[4 * i : 4 * i + 4], date) for i, name in enumerate(names)}
        run = {"commit_hash": commit, "date": date, "env_name": ENVIRONMENT, "params": host}
        python = {"python": "3.12", "requirements": {}, "env_vars": {}, "durations": {}}
        write(
            folder / "results" / MACHINE / f"{commit[:8]}-{ENVIRONMENT}.json",
            {**run, **python, "result_columns": COLUMNS, "results": results, "version": 2},
        )
    return hashes


def make_year(folder: Path) -> None:
    """Makes whole.db, with a tag each month, and earlier.db, which lacks the last night."""
    (folder / ".bstore").mkdir(parents=True)
    for month, commit in enumerate(make_commits(folder, 365, 24 * 3600)[29::30]):
        subprocess.run(["git", "tag", f"v{month}", commit], cwd=folder, check=True)
    log = "git log --reverse --format='%H|%ct|%P|%s' main"
    script = (
        f"{log} | head -364 | scale-year earlier.db 365 500 && cp earlier.db whole.db && "
        f"{log} | tail -1 | scale-year whole.db 365 500 364"
    )
    subprocess.run(script, shell=True, cwd=folder, check=True)


def make_receipts(folder: Path, nights: int, cells: int) -> None:
    """Makes all.jsonl, the export of nightly runs on three devices."""
    folder.mkdir(parents=True)
    make_commits(folder, nights, 24 * 3600)
    script = (
        f"git log --reverse --format='%H|%ct|%P|%s' main | scale-year whole.db {nights} {cells} && "
        "bstore export --store whole.db --output all.jsonl"
    )
    subprocess.run(script, shell=True, cwd=folder, check=True)


def make_branches(folder: Path, count: int) -> None:
    """Each commit of main has a branch of one commit, and all are measured."""
    folder.mkdir(parents=True)
    script = "".join(
        f"commit refs/heads/pr{i}\ncommitter bench <bench@example.invalid> "
        f"{EPOCH + 3600 * i + 60} +0000\ndata 1\np\nfrom {commit}\n\n"
        for i, commit in enumerate(make_commits(folder, count))
    )
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=folder, input=script, text=True, check=True
    )
    hashes = subprocess.check_output(["git", "rev-list", "--all"], cwd=folder, text=True).split()
    draw = random.Random(1)
    rows = [f"b{b},{commit},{1 + draw.random() / 100}" for commit in hashes for b in range(10)]
    (folder / "rows.csv").write_text("\n".join(["benchmark,commit,time", *rows]))
    subprocess.run(["bstore", "import", "rows.csv"], cwd=folder, check=True, capture_output=True)
