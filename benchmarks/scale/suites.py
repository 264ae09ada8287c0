"""Makes projects of small benchmarks, for the cost of running them."""

import sys
from pathlib import Path

from costs import shell
from history import MACHINE, make_commits, write


def make_asv_project(folder: Path, module: str, source: str) -> None:
    """A repository with one commit, an asv config, and a suite of one module."""
    (folder / "benchmarks").mkdir(parents=True)
    make_commits(folder, 1)
    (folder / f"benchmarks/{module}.py").write_text(source)
    (folder / "benchmarks/__init__.py").touch()
    write(
        folder / "asv.conf.json",
        {
            "version": 1,
            "project": module,
            "repo": ".",
            "branches": ["main"],
            "environment_type": "existing",
        },
    )
    write(folder / ".asv-machine.json", {MACHINE: {"machine": MACHINE}, "version": 1})


def make_suites(folder: Path, count: int) -> None:
    """Empty benchmarks: in C with a bstore.json, and in Python with an asv config."""
    functions = "".join(f"def time_empty{i}():\n    pass\n" for i in range(count))
    make_asv_project(folder, "empty", functions)

    additions = "".join(f'bstore_add("empty{i}", empty);' for i in range(count))
    (folder / "empty.c").write_text(
        "#include <bstore.h>\n"
        "static void empty(bstore_state *state) { while (bstore_keep_running(state)) {} }\n"
        f"int main(int argc, char **argv) {{ {additions} return bstore_main(argc, argv); }}\n"
    )
    build = 'cc -O2 -I"$BSTORE_INCLUDEDIR" empty.c -o empty -L"$BSTORE_LIBDIR" -lbstore -lm'
    write(folder / "bstore.json", {"build": [build], "benchmarks": [{"program": "./empty"}]})
    shell("bstore run --quick", folder)


OWN_QUICK = "bstore run --quick --no-build"
ASV_QUICK = (
    f"HOME=$PWD asv run --quick -E existing:{sys.executable} -m {MACHINE} --launch-method spawn"
)
