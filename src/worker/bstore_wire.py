"""The Python worker's connection to bstore, and how it reports a skip or a failure."""

from __future__ import annotations

import json
import os
import sys
import traceback
from pathlib import Path
from typing import Any, Dict

Message = Dict[str, Any]

REQUESTS, REPLIES = 3, 4
WORKER_FOLDER = Path(__file__).resolve().parent
LIBRARY = str(WORKER_FOLDER / "bstore-controls.so")


class CellEnded(Exception):
    """Ends a request with the status "skipped" or "failed", and a reason for the user."""

    def __init__(self, status: str, reason: str) -> None:
        self.status, self.reason = status, reason


def skip_from(cause: NotImplementedError) -> CellEnded:
    """Returns the skip for a NotImplementedError, which is how an asv benchmark asks for one."""
    return CellEnded("skipped", str(cause) or f"it raised {type(cause).__name__}")


def summary_of(error: BaseException) -> str:
    return traceback.format_exception_only(type(error), error)[-1].strip()


def outcome_of(error: BaseException) -> CellEnded:
    """Returns what to report for an exception, and prints the traceback of an unexpected one."""
    if isinstance(error, CellEnded):
        return error
    if isinstance(error, ModuleNotFoundError) and error.name == "asv_runner":
        advice = "install it there, or name another interpreter with --python"
        return CellEnded("failed", f"{sys.executable} has no asv_runner; {advice}")
    if isinstance(error, NotImplementedError) and type(error).__name__ == "SkipNotImplemented":
        return skip_from(error)
    traceback.print_exc()
    sys.stderr.flush()
    return CellEnded("failed", summary_of(error))


class Wire:
    """The connection to bstore: JSON lines, read from descriptor 3 and written to 4."""

    def __init__(self) -> None:
        # `bstore exec` names files too, since a tool may close the descriptors.
        requests, replies = (os.environ.pop(f"BSTORE_{end}", "") for end in ("REQUESTS", "REPLIES"))
        self.requests = open(requests or REQUESTS, encoding="utf-8")  # noqa: SIM115, PTH123
        self.replies = open(replies or REPLIES, "w")  # noqa: SIM115, PTH123

    def send(self, kind: str, **fields: object) -> None:
        sys.stdout.flush()  # so that bstore has the benchmark's output if this reports a failure
        print(json.dumps({"type": kind, **fields}), file=self.replies, flush=True)

    def receive(self) -> Message:
        """Returns the next request, or "finish" if bstore has closed the connection."""
        message: Message = json.loads(self.requests.readline() or '{"type": "finish"}')
        return message
