"""What the commands that run a program have in common."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from n88py.commands.options import Options
from n88py.commands.output import report_at_exit
from n88py.frontends import signals
from n88py.frontends.headless import StreamHost
from n88py.hardware.computer import Computer
from n88py.interpreter.frontend import Frontend
from n88py.machine import Machine
from n88py.runtime.errors import BasicError, Error


def start(options: Options, host: Frontend, file: Path | None) -> Machine:
    """A machine with the file loaded. Raises BasicError."""
    machine = Machine(
        options.machine,
        options.speed or "auto",
        options.drives,
        options.clock,
        host,
        options.encoding,
    )
    report_at_exit(machine.changes)
    if file:
        try:
            machine.load(file)
        except BasicError as error:
            if error.number == Error.FILE_NOT_FOUND and (near := _near_name(file)):
                error.add("did you mean {}?", near)
            raise
    return machine


def _near_name(missing: Path) -> Path | None:
    """LOAD ignores letter case and supplies .BAS, so people expect that here too."""
    wanted = missing.name.casefold()
    with suppress(OSError):
        for path in sorted(missing.parent.iterdir()):
            if path.name.casefold() in (wanted, f"{wanted}.bas") and path.is_file():
                return path
    return None


@contextmanager
def running(machine: Machine, pc: Computer, options: Options) -> Iterator[None]:
    """Plays the keys, takes the pictures, and closes the program's files however it ends."""
    with ExitStack() as stack:
        stack.enter_context(signals.handled(pc))
        for path in options.record:
            from n88py.frontends.recording import recording

            stack.enter_context(recording(pc, path, machine.changes, options.seconds is None))
        if options.screenshot:
            stack.callback(machine.screenshot, options.screenshot)
        stack.callback(machine.close_files)
        if options.keys:
            options.keys.play(pc)
        yield


def on_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.getenv("TERM") != "dumb"


def stream_host(options: Options, unattended: bool = False) -> StreamHost:
    """An unattended run takes nothing from the user's keyboard."""
    keys: BinaryIO = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    if unattended and keys.isatty():
        keys = BytesIO()
    return StreamHost(
        keys, sys.stdout, options.keys.seconds if options.keys else 0, options.encoding
    )


def mention_graphics(pc: Computer, options: Options) -> None:
    """For a front end that shows only text."""
    if pc.graphics.used and not (options.screenshot or options.films):
        advice = "To see them, use the window or add --screenshot F.png"
        pc.host.notify(f"This drew graphics. {advice}")
