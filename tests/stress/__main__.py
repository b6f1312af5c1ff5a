"""The long stress run: python -m tests.stress FIRST_SEED LAST_SEED [native] [states].

It needs Unix.
"""

import os
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter

from tests.back_ends import native_everywhere, python_only
from tests.stress.inputs import lines_for
from tests.stress.trial import attempt, attempt_state

MOST_SECONDS = 10
MOST_BYTES = 2 << 30


class Hang(BaseException):
    pass


def give_up(number, frame):
    raise Hang


signal.signal(signal.SIGALRM, give_up)
resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
seeds = range(int(sys.argv[1]), int(sys.argv[2]))
trial = attempt_state if "states" in sys.argv else attempt
faults, slowest = Counter(), (0.0, 0)
for seed in seeds:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        signal.alarm(MOST_SECONDS)
        start = time.perf_counter()
        try:
            trial(seed, folder, native_everywhere if "native" in sys.argv else python_only)
        except (Exception, Hang) as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            faults[where[:2]] += 1
            if faults[where[:2]] == 1:
                typed = lines_for(seed) if trial is attempt else ""
                print(f"Seed {seed}: {error!r:.200} at {where[:3]}", typed, flush=True)
        slowest = max(slowest, (time.perf_counter() - start, seed))
        os.chdir(tempfile.gettempdir())
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
print(f"{len(seeds)} inputs, {faults.total()} faults, peak {peak} MB")
print("The slowest took {:.1f} s: seed {}".format(*slowest))
sys.exit(bool(faults))
