"""Usage: kills.py COUNT SEED

Kills run, import, merge and publish at random moments, COUNT times in all.
"""

import os
import random
import signal
import subprocess
import sys
import time

from common import SCENARIOS, bstore

count, rng = int(sys.argv[1]), random.Random(sys.argv[2])
for kind in SCENARIOS:
    scenario = kind((24, 1000))  # This is too much for one transaction.
    scenario.prepare()
    began = time.monotonic()
    output = bstore(*scenario.words)
    seconds = time.monotonic() - began
    scenario.check(0, output, "")

    killed = 0
    while killed < count / len(SCENARIOS):
        scenario.prepare()
        process = subprocess.Popen(
            ["bstore", *scenario.words],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        time.sleep(rng.uniform(0, seconds * 1.1))
        rng.choice([os.kill, os.killpg])(process.pid, signal.SIGKILL)
        output, messages = process.communicate()
        assert process.returncode in (0, -signal.SIGKILL), messages
        killed += process.returncode != 0
        scenario.check(process.returncode, output, messages)
    print(f"{scenario.words[0]}: killed {killed} times")
