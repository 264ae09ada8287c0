"""The worker that runs an unmodified asv suite for bstore, by the protocol of docs/formats.md.

Usage: python bstore_asv_worker.py FOLDER [BENCHMARK]

With only the suite's folder, it serves one request: it lists the benchmarks, runs one round of one
cell, or becomes a fork server. With a benchmark's name too, it only runs that benchmark's
setup_cache; the worker starts itself in this way.

It runs in the user's interpreter, which may be as old as Python 3.8. Its other modules are imported
only within worker_modules(), so that the suite sees nothing of their folder.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Iterator

if TYPE_CHECKING:
    from bstore_asv_suite import Suite
    from bstore_wire import Wire

WORKER_FOLDER = str(Path(__file__).resolve().parent)
SUITE_VARIABLE = "BSTORE_SUITE_FOLDER"


@contextlib.contextmanager
def worker_modules() -> Iterator[None]:
    """Makes the worker's modules importable, and leaves no compiled files beside them."""
    was_set, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, WORKER_FOLDER)
    try:
        yield
    finally:
        sys.path.remove(WORKER_FOLDER)
        sys.dont_write_bytecode = was_set


def load_and_try_fork(suite: Suite) -> bool:
    """Imports the whole suite, and returns whether this process may then be forked."""
    suite.load()
    try:
        with worker_modules():
            from bstore_asv_fork import can_fork
        return can_fork()
    except (ImportError, OSError):  # a Python without ctypes, or a thread that has just ended
        return False


def serve(root: str, wire: Wire, suite: Suite | None = None) -> None:
    """Serves one request. An exception is reported to bstore as a skip or a failure."""
    with worker_modules():
        from bstore_asv_round import serve_round
        from bstore_asv_suite import Suite, describe_suite
        from bstore_wire import CellEnded, outcome_of

    wire.send("hello", protocol=1)
    request = wire.receive()
    try:
        suite = suite or Suite(root)
        if request["type"] == "list":
            description = describe_suite(suite, load_and_try_fork(suite))
            atexit._run_exitfuncs()  # since bstore stops this process once it has the reply
            wire.send("suite", **description)
        elif request["type"] != "serve_forks":
            serve_round(suite, request, wire)
        elif load_and_try_fork(suite):
            from bstore_asv_fork import serve_forks

            serve_forks(wire, lambda: serve(root, wire, suite))
        else:
            raise CellEnded("skipped", "the suite's imports do not survive a fork")
    except Exception as error:
        ended = outcome_of(error)
        wire.send(ended.status, reason=ended.reason)


def fix_import_paths() -> None:
    """Removes this script's folder from the import path, and makes the other folders absolute.

    A round changes its working directory, after which relative folders would not be found.
    """
    folders = [str(Path(folder).resolve()) for folder in sys.path]
    sys.path[:] = [folder for folder in folders if folder != WORKER_FOLDER]
    if os.environ.get("PYTHONPATH"):
        given = os.environ["PYTHONPATH"].split(os.pathsep)
        os.environ["PYTHONPATH"] = os.pathsep.join(str(Path(each).resolve()) for each in given)


def main(folder: str, benchmark: str | None = None) -> None:
    fix_import_paths()
    with worker_modules():
        from bstore_asv_round import write_setup_cache
        from bstore_asv_suite import Suite
        from bstore_wire import Wire

    # In an environment that bstore has made, every revision runs the suite beside the config.
    root = str(Path(os.environ.get("BSTORE_SUITE_BASE", "."), folder).resolve())
    os.environ[SUITE_VARIABLE] = root
    if benchmark:
        write_setup_cache(Suite(root), benchmark)
    else:
        serve(root, Wire())


if __name__ == "__main__":
    main(*sys.argv[1:])
elif __name__ == "__mp_main__":
    # multiprocessing has started a new interpreter, which must be able to import the suite.
    from asv_runner._aux import update_sys_path

    update_sys_path(os.environ[SUITE_VARIABLE])
