"""The long stress run: python -m tests.stress FIRST_SEED LAST_SEED [WORD...].

The word `templates` or `native` chooses another back end than Python. The word `states` or
`pictures` chooses other inputs than typed lines. It needs Unix.
"""

import os
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import chdir
from pathlib import Path

from tests.back_ends import native_everywhere, python_only, templates_everywhere
from tests.stress.inputs import lines_for
from tests.stress.trial import attempt, attempt_picture, attempt_state

MOST_SECONDS = 10
"""An input may take this much processor time, or ten times as long by the clock."""
MOST_BYTES = 2 << 30
BACK_ENDS = {"templates": templates_everywhere, "native": native_everywhere}
TRIALS = {"states": attempt_state, "pictures": attempt_picture}


class Hang(BaseException):
    pass


def give_up(number, frame):
    raise Hang


def chosen(choices, default):
    return next((choices[word] for word in sys.argv if word in choices), default)


signal.signal(signal.SIGPROF, give_up)
signal.signal(signal.SIGALRM, give_up)
resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
seeds = range(int(sys.argv[1]), int(sys.argv[2]))
trial, back_end = chosen(TRIALS, attempt), chosen(BACK_ENDS, python_only)
faults, slowest = Counter(), (0.0, 0)
for seed in seeds:
    with tempfile.TemporaryDirectory() as top, chdir(top):
        os.environ["N88PY_DATA"] = str(Path(top, "data"))
        folder = Path(top, "work")
        folder.mkdir()
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        signal.alarm(10 * MOST_SECONDS)
        start = time.process_time()
        try:
            trial(seed, folder, back_end)
        except (Exception, Hang) as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            faults[where[:2]] += 1
            if faults[where[:2]] == 1:
                typed = lines_for(seed) if trial is attempt else ""
                print(f"Seed {seed}: {error!r:.200} at {where[:3]}", typed, flush=True)
        slowest = max(slowest, (time.process_time() - start, seed))
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
print(f"{len(seeds)} inputs, {faults.total()} faults, peak {peak} MB")
print("The slowest took {:.1f} s: seed {}".format(*slowest))
sys.exit(bool(faults))
