"""Usage: faults.py FAULT... Has strace inject each FAULT, such as error=EIO or signal=KILL, at each
call in turn by which run, import, merge and publish write."""

import itertools
import re
import subprocess
import sys
from pathlib import Path

from world import JOBS, Publish

CALLS = ["write", "pwrite64", "/^f(data)?sync$", "/^rename", "/^unlink", "/^mkdir"]
CAUSES = "No space|disk is full|Input/output|I/O error"


def inject(job, call, fault, number):
    """Returns whether the job got as far as that call."""
    job.prepare()
    threads = ["-f"] if isinstance(job, Publish) else []
    tracing = ["-qq", "-otrace", f"--trace={call}", f"--inject={call}:{fault}:when={number}"]
    done = subprocess.run(
        ["strace", *threads, *tracing, "bstore", *job.words],
        capture_output=True,
        text=True,
        check=False,
    )
    hits = re.findall(".*(?:INJECTED|SIGKILL).*", Path("trace").read_text())
    where = (job.words, hits, done.returncode, done.stderr)
    assert done.returncode in ((0, -9) if "signal" in fault else (0, 2)), where
    has_lost_message = any(" write(2," in hit for hit in hits)  # to another thread's fault
    if done.returncode == 2 and not has_lost_message:
        assert re.search(f"^bstore: .*({CAUSES})", done.stderr, re.MULTILINE), where
    try:
        job.check(done.returncode, done.stdout, done.stderr)
    except AssertionError:
        print(where)
        raise
    return bool(hits)


for kind in JOBS:
    job = kind((2, 3))
    for fault in sys.argv[1:]:
        count = 0
        for call in CALLS:
            count += next(n for n in itertools.count() if not inject(job, call, fault, n + 1))
        assert count > 10
        print(f"{job.words[0]}: {fault} at each of {count} calls")
