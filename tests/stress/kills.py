"""Usage: kills.py COUNT SEED. Kills run, import, merge and publish at random moments."""

import os
import random
import signal
import subprocess
import sys
import time

from world import JOBS, bstore

count, chance = int(sys.argv[1]), random.Random(sys.argv[2])
for kind in JOBS:
    job = kind((24, 1000))  # more than one transaction's worth
    job.prepare()
    began = time.monotonic()
    output = bstore(*job.words)
    seconds = time.monotonic() - began
    job.check(0, output, "")

    killed = 0
    while killed < count / len(JOBS):
        job.prepare()
        process = subprocess.Popen(
            ["bstore", *job.words],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        time.sleep(chance.uniform(0, seconds * 1.1))
        chance.choice([os.kill, os.killpg])(process.pid, signal.SIGKILL)
        output, messages = process.communicate()
        assert process.returncode in (0, -signal.SIGKILL), messages
        killed += process.returncode != 0
        job.check(process.returncode, output, messages)
    print(f"{job.words[0]}: killed {killed} times")
