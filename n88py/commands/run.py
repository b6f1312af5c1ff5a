"""`n88py run`."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from n88py.commands import launch
from n88py.commands.options import PATH, Options, with_options
from n88py.frontends.signals import discard_output
from n88py.hardware.clock import Clock
from n88py.interpreter import reports
from n88py.interpreter.frontend import Frontend
from n88py.interpreter.outcome import Outcome
from n88py.machine import Machine
from n88py.messages import translate
from n88py.runtime.errors import BasicError
from n88py.storage import state_files
from n88py.storage.files import loading

_STATUSES = {Outcome.WAITING: 3, Outcome.BROKEN: 130}
_BAR_AFTER, _BAR_STEP = 0.5, 0.2


@click.command()
@click.argument("file", type=PATH)
@with_options
@click.option("--profile", is_flag=True, help="Show the lines where the time went.")
@click.option(
    "--dump",
    type=click.Choice(["steps", "python", "ir", "llvm", "pace"], case_sensitive=False),
    help="Show what the program is compiled to, or which loops are paced, and do not run it.",
)
def run(options: Options, file: Path, profile: bool, dump: str | None) -> None:
    """Run a program with no window, or go on from a saved state.

    Its text goes to standard output, and standard input is its keyboard. The exit status is 1 for
    a BASIC error, 2 for a wrong call or a file that cannot be loaded, 3 if the program wants a key
    after the input has ended, and 130 for Ctrl+C.
    """
    file = file if state_files.is_state(file) else loading.program_path(file)
    if dump:
        click.echo(launch.start(options, launch.stream_host(options), file).dump(dump))
        return
    with ExitStack() as stack:
        host = _host(options, stack)
        machine = launch.start(options, host, file)
        end_profile = machine.start_profile() if profile else str
        with launch.running(machine, host.pc, options), _progress_bar(host.pc.clock, options):
            status, complaint = _run(machine, options.seconds)
            timings = end_profile()
        if complaint:
            host.notify(complaint)
        launch.mention_graphics(host.pc, options)
        if timings:
            host.notify(timings)
    sys.exit(status)


def _host(options: Options, stack: ExitStack) -> Frontend:
    # A timed run with a key script or a recording has to be quick and repeatable.
    is_scripted = any((options.keys, options.record, options.screenshot, options.save_state))
    unattended = options.seconds is not None and is_scripted
    if launch.on_terminal() and not unattended:
        from n88py.frontends.terminal import open_terminal

        return stack.enter_context(open_terminal())
    if unattended and options.records_gif and sys.stdout.isatty():
        discard_output()  # The text is in the recording, and would scribble over the progress bar.
    return launch.stream_host(options, unattended)


def _run(machine: Machine, seconds: float | None) -> tuple[int, str]:
    try:
        outcome = machine.go_on(seconds)
    except BasicError as error:
        return 1, reports.basic_error(error) + _close_after_error(machine, error)
    waiting = translate("The input has ended, and line {} waits for a key.", machine.paused_in)
    return _STATUSES.get(outcome, 0), waiting if outcome is Outcome.WAITING else ""


def _close_after_error(machine: Machine, first: BasicError) -> str:
    """Closes the files, and returns a line about any failure that differs from `first`."""
    try:
        machine.close_files()
    except BasicError as error:
        if error.detail and (error.number, error.subject) != (first.number, first.subject):
            return f"\n{error.detail.for_user()}"
    return ""


@contextmanager
def _progress_bar(clock: Clock, options: Options) -> Iterator[None]:
    seconds = options.seconds
    if not (options.record and seconds and sys.stderr.isatty()) or clock.realtime:
        yield
        return
    started = time.perf_counter()
    bar = click.progressbar(length=1000, label=translate("Recording"), file=sys.stderr, hidden=True)

    def tick() -> None:
        bar.hidden = time.perf_counter() - started < _BAR_AFTER
        bar.update(round(1000 * clock.elapsed() / seconds) - bar.pos)
        clock.at(clock.elapsed() + _BAR_STEP, tick)

    with bar:
        tick()
        yield
        tick()
