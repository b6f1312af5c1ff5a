"""These functions run a program on one interpreter, as a whole process."""

import os
import shutil
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from n88py.compiler.tiers import Policy
from tests.benchmarks import dialects

ROOT = str(Path(__file__).parents[2])
PROGRAMS = Path(__file__).with_name("programs")
N88PY = [sys.executable, "-m", "n88py"]
HIDING_LLVMLITE = [
    sys.executable,
    "-c",
    "import sys; sys.modules['llvmlite'] = None; import n88py.__main__ as m; m.main()",
]


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    output: str

    @property
    def result(self):
        return float(self.output.split()[-1].replace("D", "E"))


def program(name, size):
    return (PROGRAMS / f"{name}.bas").read_text().replace("\n20 N=2\n", f"\n20 N={size:g}\n")


def timed(text, command, result="", **environment):
    """Runs a command on the program's file. The result is its output, or the file `result`."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as output:
        Path(folder, "BENCH.BAS").write_text(text, "utf-8")
        start = time.perf_counter()
        # Standard input stays open, because PC-BASIC quits when it closes.
        with subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": ROOT, **environment},
        ) as process:
            usage = os.wait4(process.pid, 0)[2]
        seconds = time.perf_counter() - start
        output.seek(0)
        printed = Path(folder, result).read_text() if result else output.read()
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Run(seconds, usage.ru_utime + usage.ru_stime, megabytes, printed)


def forget_machine_code():
    shutil.rmtree(Policy().cache, ignore_errors=True)


def n88py(text, *options):
    """Times a first run, which finds no machine code in the cache."""
    forget_machine_code()
    return n88py_again(text, *options)


def n88py_again(text, *options):
    return timed(text, [*N88PY, "run", "BENCH.BAS", *options])


def on_terminal(text):
    """Returns the seconds that the run takes."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "BENCH.BAS").write_text(text, "utf-8")
        ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (40, 100))
        start = time.perf_counter()
        with subprocess.Popen(
            [*N88PY, "run", "BENCH.BAS"],
            cwd=folder,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env={**os.environ, "PYTHONPATH": ROOT, "TERM": "xterm"},
        ):
            os.close(theirs)
            with suppress(OSError):  # This is how Linux says that the other end has closed.
                while os.read(ours, 1 << 16):
                    pass
        os.close(ours)
        return time.perf_counter() - start


def n88py_without_fast(text):
    return timed(text, [*HIDING_LLVMLITE, "run", "BENCH.BAS"])


def brandy(text):
    return brandy_as_written(dialects.for_brandy(text, "result"))


def brandy_as_written(text):
    command = [installed("brandy"), "-quit", "BENCH.BAS"]
    return timed(text, command, "result", SDL_VIDEODRIVER="dummy")


def yabasic(text):
    return yabasic_as_written(dialects.for_yabasic(text))


def yabasic_as_written(text):
    return timed(text, [installed("yabasic"), "BENCH.BAS"])


def pc_basic(text):
    command = [installed("pcbasic"), "BENCH.BAS", "--interface=none", "--quit"]
    return timed(dialects.for_pc_basic(text), command)


def installed(name):
    path = shutil.which(name) or shutil.which(name, path=Path(sys.executable).parent)
    return path or sys.exit(f"{name} is not installed; see docs/performance.md")


def row(*cells):
    print(
        "|",
        " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def header(*titles):
    row(*titles)
    print("|---" + "|--:" * (len(titles) - 1) + "|")
