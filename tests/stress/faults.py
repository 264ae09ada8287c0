"""Usage: faults.py FAULT...

Uses strace to inject each FAULT, such as error=EIO or signal=KILL, into the system calls with which
run, import, merge and publish write. Each trial hits one call, until all have been tried.
"""

import itertools
import os
import re
import subprocess
import sys
from pathlib import Path

from common import SCENARIOS, Publish

CALLS = ["write", "pwrite64", "/^f(data)?sync$", "/^rename", "/^unlink", "/^mkdir"]
CAUSES = "No space|disk is full|Input/output|I/O error"

# LeakSanitizer cannot work in a process that is being traced. The other sanitizers can, and the
# commands that check the outcome are not traced.
TRACED_ENVIRONMENT = os.environ | {
    "ASAN_OPTIONS": os.getenv("ASAN_OPTIONS", "") + ":detect_leaks=0"
}


def inject(scenario, call, fault, number):
    """Returns bstore's exit status, or None if it made fewer than `number` such calls."""
    scenario.prepare()
    threads = ["-f"] if isinstance(scenario, Publish) else []
    tracing = ["-qq", "-otrace", f"--trace={call}", f"--inject={call}:{fault}:when={number}"]
    done = subprocess.run(
        ["strace", *threads, *tracing, "bstore", *scenario.words],
        env=TRACED_ENVIRONMENT,
        capture_output=True,
        text=True,
        check=False,
    )
    hits = re.findall(".*(?:INJECTED|SIGKILL).*", Path("trace").read_text())
    where = (scenario.words, hits, done.returncode, done.stderr)
    assert done.returncode in ((0, -9) if "signal" in fault else (0, 2)), where
    # strace counts calls for each thread, so a second fault may hit the error message itself.
    has_lost_message = any(" write(2," in hit for hit in hits)
    if done.returncode == 2 and not has_lost_message:
        assert re.search(f"^bstore: .*({CAUSES})", done.stderr, re.MULTILINE), where
    try:
        scenario.check(done.returncode, done.stdout, done.stderr)
    except AssertionError:
        print(where)
        raise
    return done.returncode if hits else None


for kind in SCENARIOS:
    scenario = kind((2, 3))
    for fault in sys.argv[1:]:
        statuses = []
        for call in CALLS:
            for number in itertools.count(1):
                status = inject(scenario, call, fault, number)
                if status is None:
                    break
                statuses.append(status)
        assert len(statuses) > 10
        # The count includes calls by the sanitizers, so check that the faults reached bstore too.
        assert any(statuses)
        print(f"{scenario.words[0]}: {fault} at each of {len(statuses)} calls")
