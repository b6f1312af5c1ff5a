"""`n88py run`."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from n88py.commands import launch
from n88py.commands.options import PATH, Options, with_options
from n88py.frontends import reports
from n88py.hardware.host import Host
from n88py.interpreter import Outcome
from n88py.machine import Machine
from n88py.runtime.errors import BasicError
from n88py.runtime.watcher import Profile
from n88py.storage import programs

_STATUSES = {Outcome.WAITING: 3, Outcome.BROKEN: 130}
_BAR_AFTER, _BAR_STEP = 0.5, 0.2


@click.command()
@click.argument("file", type=PATH)
@with_options
@click.option("--profile", is_flag=True, help="Show the lines where the time went.")
def run(options: Options, file: Path, profile: bool) -> None:
    """Run a program with no window.

    Its text goes to standard output, and standard input is its keyboard. The exit status is 1 for
    a BASIC error, 2 for a wrong call or a file that cannot be loaded, 3 if the program wants a key
    after the input has ended, and 130 for Ctrl+C.
    """
    with ExitStack() as stack:
        machine = launch.start(options, _host(options, stack), file)
        basic = machine.basic
        if programs.is_disk_image(file):
            basic.load(programs.load(file, options.encoding), file.name)
        basic.watcher.profile = Profile() if profile else None
        with launch.running(machine, options), _progress_bar(machine, options):
            status, complaint = _run(machine, options.seconds)
            if status == 1:
                complaint += _close_after_error(machine, complaint)
            if basic.watcher.profile:
                basic.watcher.profile.enter(None)
        if complaint:
            machine.pc.host.notify(complaint)
        launch.mention_graphics(machine, options)
        if basic.watcher.profile:
            machine.pc.host.notify(reports.profile(basic.watcher.profile, basic))
    sys.exit(status)


def _host(options: Options, stack: ExitStack) -> Host:
    # Such a run is made for its result, which is to be quick and repeatable.
    unattended = options.seconds is not None and any(
        (options.keys, options.record, options.screenshot)
    )
    if launch.on_terminal() and not unattended:
        from n88py.frontends.terminal import open_terminal

        return stack.enter_context(open_terminal())
    if unattended and options.record and sys.stdout.isatty():
        from n88py.frontends.signals import discard_output

        discard_output()  # The text is in the recording, and would scribble over the progress bar.
    return launch.stream_host(options, unattended)


def _run(machine: Machine, seconds: float | None) -> tuple[int, str]:
    try:
        outcome = machine.run(seconds)
    except BasicError as error:
        return 1, reports.basic_error(error)
    waiting = reports.input_ended(machine.basic) if outcome is Outcome.WAITING else ""
    return _STATUSES.get(outcome, 0), waiting


def _close_after_error(machine: Machine, told: str) -> str:
    """What else went wrong, if anything."""
    try:
        machine.basic.files.close_all()
    except BasicError as error:
        return "" if error.detail in told else f"\n{error.detail}"
    return ""


@contextmanager
def _progress_bar(machine: Machine, options: Options) -> Iterator[None]:
    clock, seconds = machine.pc.clock, options.seconds
    if not (options.record and seconds and sys.stderr.isatty()) or clock.watched:
        yield
        return
    started = time.monotonic()
    bar = click.progressbar(length=1000, label="Recording", file=sys.stderr, hidden=True)

    def advance() -> None:
        bar.hidden = time.monotonic() - started < _BAR_AFTER
        bar.update(round(1000 * clock.elapsed() / seconds) - bar.pos)

    def tick() -> None:
        advance()
        clock.at(clock.elapsed() + _BAR_STEP, tick)

    with bar:
        tick()
        yield
        advance()
