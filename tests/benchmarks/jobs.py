"""These jobs print, draw or use files. Each is written once for each interpreter."""

import math
import re
from pathlib import Path

from tests.benchmarks import processes as p
from tests.benchmarks.interpreters import agree

JOBS = Path(__file__).with_name("jobs")
_REPORT = '@%=&A0A:Z%=OPENOUT("result"):BPUT#Z%,STR$(R):CLOSE#Z%'


def text(name, suffix, size):
    source = (JOBS / f"{name}.{suffix}").read_text("utf-8")
    return re.sub(r"(?m)^(20 |)N=2$", rf"\g<1>N={size}", source)


def peers(name, size):
    runs = {}
    if (JOBS / f"{name}.yab").exists():
        runs["yabasic"] = p.yabasic_as_written(text(name, "yab", size))
    if (JOBS / f"{name}.bbc").exists():
        runs["Brandy"] = p.brandy_as_written(text(name, "bbc", size) + _REPORT + "\n")
    return runs


def size_for(name, seconds):
    small, large = (min(run.seconds for run in peers(name, n).values()) for n in (1, 4))
    return math.ceil(seconds / max((large - small) / 3, 0.01))


def against_c(options):
    names = options.jobs or sorted(path.stem for path in JOBS.glob("*.bas"))
    p.header("Job", "Faster peer", "Peer s", "n88py s", "Times the peer", "Second run")
    for name in names:
        size = size_for(name, options.job_seconds)
        theirs = peers(name, size)
        if (least := min(run.seconds for run in theirs.values())) < 0.9 * options.job_seconds:
            size = math.ceil(size * options.job_seconds / least)
            theirs = peers(name, size)
        ours = p.n88py(text(name, "bas", size))
        again = p.n88py_again(text(name, "bas", size))
        agree(name, ours, again, *theirs.values())
        peer = min(theirs, key=lambda peer: theirs[peer].seconds)
        seconds = theirs[peer].seconds
        p.row(name, peer, seconds, ours.seconds, seconds / ours.seconds, seconds / again.seconds)
