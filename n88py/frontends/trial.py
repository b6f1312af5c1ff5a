"""Runs a program briefly, with no keys and with all its writes thrown away, to see how it fares."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from enum import StrEnum
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from n88py.charset import printable
from n88py.frontends.shelf import requirement
from n88py.hardware import picture
from n88py.hardware.computer import Computer
from n88py.interpreter.frontend import Frontend
from n88py.interpreter.outcome import Outcome
from n88py.interpreter.reports import internal_fault
from n88py.machine import Machine
from n88py.messages import about
from n88py.runtime.errors import BasicError, Quit
from n88py.storage.files.drives.recent import RecentArchives
from n88py.storage.media import foreign

SECONDS = 5
"""These are seconds of machine time, in which waiting costs nothing."""

_REAL_SHARE, _LEAST_REAL_SECONDS = 0.2, 1.0
_LAST_SHARE = 0.2
"""The part of the time in which a program is watched for whether it only waits."""
_START = datetime(1990, 4, 1, 10, 20, 30)
"""The date is always the same, as many programs take their random numbers from the time."""


class Verdict(StrEnum):
    RUNS = "runs"
    """The program ended, or was still busy when the time was up."""
    WAITS = "waits"
    """The program waits for a key."""
    NEEDS = "needs"
    """The program needs hardware, another BASIC, a file or a drive."""
    FAILS = "fails"


class Trial(NamedTuple):
    verdict: Verdict
    detail: str
    """One line: what it needs, or where it waits or fails."""
    text: str = ""
    picture: bytes = b""
    """The last screen as a PNG. A program that could not be loaded has none."""


@cache
def _archives_of_worker() -> RecentArchives:
    """Trials run in a pool of processes, which has no other way to keep things between jobs."""
    return RecentArchives()


class _Bench(Frontend):
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.archives = _archives_of_worker()
        self.polls = 0

    def supply_keys(self, wait: bool) -> bool:
        self.polls += 1
        return False


def try_out(
    path: Path,
    seconds: float = SECONDS,
    model: str | None = None,
    encoding: str | None = None,
    with_picture: bool = True,
) -> Trial:
    """`path` is a program's, as `catalogue.find` gives it. Whatever goes wrong is a verdict."""
    with TemporaryDirectory(prefix="n88py-", ignore_cleanup_errors=True) as scratch:
        bench = _Bench(Path(scratch))
        try:
            machine = Machine(model, clock=_START, host=bench, encoding=encoding)
            machine.load(path)
            verdict, detail = _judge(machine, bench, seconds)
            if needed := requirement(machine.as_loaded, model):
                verdict, detail = Verdict.NEEDS, f"{needed.what} (line {needed.line})"
            png = BytesIO()
            if with_picture:
                picture.image(bench.pc).save(png, "PNG")
            return Trial(verdict, detail, machine.text(), png.getvalue())
        except BasicError as error:
            return unloaded(path, error)
        except Exception as error:  # One program must not end a survey of thousands.
            return Trial(Verdict.FAILS, internal_fault(error))


def unloaded(path: Path, problem: BasicError) -> Trial:
    """Returns the verdict on a program that could not be loaded."""
    if what := foreign.needed_by(problem):
        return Trial(Verdict.NEEDS, what)
    is_about_it = problem.subject == printable(str(path))
    return Trial(Verdict.FAILS, problem.cause if is_about_it else problem.detail)


def _judge(machine: Machine, bench: _Bench, seconds: float) -> tuple[Verdict, str]:
    try:
        with _cut_short(bench.pc, max(seconds * _REAL_SHARE, _LEAST_REAL_SECONDS)):
            outcome = _run(machine, bench, seconds)
    except BasicError as error:
        if error.lacking:
            return Verdict.NEEDS, f"{error.lacking} (line {error.line})"
        return Verdict.FAILS, about(error, error.detail)
    finally:
        with suppress(BasicError):
            machine.close_files()
    if outcome is Outcome.WAITING:
        return Verdict.WAITS, f"for a key in line {machine.paused_in}"
    return Verdict.RUNS, ""


def _run(machine: Machine, bench: _Bench, seconds: float) -> Outcome:
    """A loop that looks at the keys at leisure, and changes nothing on the screen, waits too."""
    pc, last = bench.pc, seconds * _LAST_SHARE
    if (outcome := machine.run(seconds - last)) is not Outcome.PAUSED:
        return outcome
    screen, polls, skipped = picture.image(pc), bench.polls, pc.clock.skipped()
    outcome = machine.run(last)
    idles = outcome is Outcome.PAUSED and pc.clock.skipped() - skipped > last / 2
    waits = idles and bench.polls > polls and picture.image(pc) == screen
    return Outcome.WAITING if waits else outcome


@contextmanager
def _cut_short(pc: Computer, seconds: float) -> Iterator[None]:
    """A second of machine time may be a million slow statements."""
    timer = threading.Timer(seconds, pc.interrupt, [Quit()])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def follow_parent() -> None:
    """A worker leaves Ctrl+C to the command, and does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
