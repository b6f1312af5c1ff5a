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
from n88py.messages import Message
from n88py.runtime.errors import BasicError, Error


def start(options: Options, host: Frontend, file: Path | None) -> Machine:
    """Returns a machine with the file loaded. Raises BasicError."""
    speed = options.speed or "auto"
    machine = Machine(options.machine, speed, options.drives, options.clock, host, options.encoding)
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
    """Finds a file whose name differs only in letter case or by .BAS, as LOAD would."""
    wanted = missing.name.casefold()
    with suppress(OSError):
        for path in sorted(missing.parent.iterdir()):
            if path.name.casefold() in (wanted, f"{wanted}.bas") and path.is_file():
                return path
    return None


@contextmanager
def running(machine: Machine, pc: Computer, options: Options) -> Iterator[None]:
    """Surrounds a run: plays the key script, records, and closes the program's files at the end."""
    with ExitStack() as stack:
        stack.enter_context(signals.handled(pc))
        for path in options.record:
            from n88py.frontends.recording import recording

            stack.enter_context(recording(pc, path, machine.changes, options.seconds is None))
        if options.screenshot:
            stack.callback(machine.screenshot, options.screenshot)
        stack.callback(machine.close_files)
        if options.save_state:
            machine.expect_saving()
            stack.callback(machine.save_state, options.save_state)
        if options.keys:
            options.keys.play(pc)
        yield


def on_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.getenv("TERM") != "dumb"


def stream_host(options: Options, unattended: bool = False) -> StreamHost:
    """Returns a host on the standard streams. If `unattended`, it ignores the user's keyboard."""
    keys: BinaryIO = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    if unattended and keys.isatty():
        keys = BytesIO()
    keys_from = options.keys.seconds if options.keys else 0
    return StreamHost(keys, sys.stdout, keys_from, options.encoding)


def mention_graphics(pc: Computer, options: Options) -> None:
    """Tells the user of a text-only front end that the program has drawn graphics."""
    if pc.graphics.used and not (options.screenshot or options.records_gif):
        pc.host.notify(
            Message("This drew graphics. To see them, use the window or add --screenshot F.png")
        )
