"""Usage: experiments.py FOLDER [EXPERIMENT...]. Prints a table; histories are kept in FOLDER."""

import sys
from pathlib import Path

from costs import Cost, Work, in_turns
from history import make_history

FOLDER = Path(sys.argv[1]).resolve()


def history(commits: int, cells: int) -> Path:
    folder = FOLDER / f"{commits}x{cells}"
    if not folder.exists():
        make_history(folder, commits, cells)
    return folder


def row(work: str, own: Cost, peer: Cost | None = None) -> None:
    ratio = f"{peer.seconds / own.seconds:.3g}" if peer else ""
    print(f"| {work} | {own} | {peer or ''} | {ratio} |", flush=True)


def importing() -> None:
    small, large = history(1000, 200), history(2000, 1000)
    own, peer, tenfold = in_turns(
        Work("bstore import", small, "rm -rf .bstore"),
        Work("asv publish", small, "rm -rf html"),
        Work("bstore import", large, "rm -rf .bstore"),
    )
    row("`import` of 200,000 values, against `asv publish`", own, peer)
    row("`import` of 2,000,000 values", tenfold)


EXPERIMENTS = {"import": importing}

print("| work | bstore | against | ratio |\n|---|---|---|---|")
for name in sys.argv[2:] or EXPERIMENTS:
    EXPERIMENTS[name]()
