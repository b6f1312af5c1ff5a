"""Runs a program briefly, with no keys and with all its writes thrown away, to see how it fares."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from enum import StrEnum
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
from n88py.messages import Message, about
from n88py.runtime.errors import BasicError, Quit
from n88py.storage.files.drives.recent import RecentArchives
from n88py.storage.media import foreign

SECONDS = 5
"""A trial lasts this many seconds of machine time, in which waiting costs nothing."""

_REAL_SHARE, _LEAST_REAL_SECONDS = 0.2, 1.0
_LAST_SHARE = 0.2
"""During this last share of the time, the trial watches whether the program only waits."""
START = datetime(1990, 4, 1, 10, 20, 30)
"""The date is always the same, as many programs take their random numbers from the time."""


class Verdict(StrEnum):
    RUNS = "runs"
    """The program ended, or was still busy when the time was up."""
    WAITS = "waits"
    """The program waits for a key."""
    NEEDS = "needs"
    """The program needs hardware, another BASIC, a file or a drive."""
    FAILS = "fails"

    @property
    def label(self) -> str:
        """This word is for people to read. Scripts read the value, which is never translated."""
        labels = Message("runs"), Message("waits"), Message("needs"), Message("fails")
        return dict(zip(Verdict, labels, strict=True))[self].for_user()


class Trial(NamedTuple):
    verdict: Verdict
    detail: str
    """This is a Message that explains the verdict, or the plain report of an internal error."""
    text: str = ""
    picture: bytes = b""
    """This is the last screen as a PNG. A program that could not be loaded has none."""


class TrialHost(Frontend):
    archives = RecentArchives()
    """All the trials of one worker process share these, so an archive is opened once."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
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
    """Runs a program that `catalogue.find` has found. Whatever goes wrong becomes a verdict."""
    with TemporaryDirectory(prefix="n88py-", ignore_cleanup_errors=True) as scratch:
        host = TrialHost(Path(scratch))
        try:
            machine = Machine(model, clock=START, host=host, encoding=encoding)
            machine.load(path)
            if not machine.as_loaded.lines:
                return Trial(Verdict.FAILS, Message("the file is empty"))
            verdict, detail = _judge(machine, host, seconds)
            if needed := requirement(machine.as_loaded, model):
                verdict, detail = Verdict.NEEDS, Message("{} (line {})", needed.what, needed.line)
            png = BytesIO()
            if with_picture:
                picture.image(host.pc).save(png, "PNG")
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


def _judge(machine: Machine, host: TrialHost, seconds: float) -> tuple[Verdict, str]:
    try:
        with cut_short(host.pc, max(seconds * _REAL_SHARE, _LEAST_REAL_SECONDS)):
            outcome = _run(machine, host, seconds)
    except BasicError as error:
        if error.lacking:
            return Verdict.NEEDS, Message("{} (line {})", error.lacking, error.line)
        return Verdict.FAILS, about(str(error), error.detail)
    finally:
        with suppress(BasicError):
            machine.close_files()
    if outcome is Outcome.WAITING:
        return Verdict.WAITS, Message("for a key in line {}", machine.paused_in)
    return Verdict.RUNS, ""


def _run(machine: Machine, host: TrialHost, seconds: float) -> Outcome:
    """Runs the program. A slow loop that polls keys and changes no dot counts as waiting."""
    pc, last = host.pc, seconds * _LAST_SHARE
    if (outcome := machine.run(seconds - last)) is not Outcome.PAUSED:
        return outcome
    screen, polls, skipped = picture.image(pc), host.polls, pc.clock.skipped()
    outcome = machine.run(last)
    idles = outcome is Outcome.PAUSED and pc.clock.skipped() - skipped > last / 2
    waits = idles and host.polls > polls and picture.image(pc) == screen
    return Outcome.WAITING if waits else outcome


@contextmanager
def cut_short(pc: Computer, seconds: float) -> Iterator[None]:
    """Limits the real time, since a second of machine time may be a million slow statements."""
    timer = threading.Timer(seconds, pc.interrupt, [Quit()])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def follow_parent() -> None:
    """Makes a worker process ignore Ctrl+C, and end when its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
