"""The public API: one computer with its interpreter."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from n88py import charset, keywords
from n88py.hardware.clock import SPEEDS
from n88py.hardware.computer import Computer
from n88py.hardware.host import Host
from n88py.hardware.models import MODELS
from n88py.interpreter import Interpreter, Outcome
from n88py.keywords.basic import Basic
from n88py.runtime.errors import BasicError, Error, Pause
from n88py.runtime.program import Program
from n88py.storage import encodings, programs
from n88py.storage.errors import StorageError
from n88py.storage.files import Files

FilePath = str | PathLike[str]


class Restart(NamedTuple):
    path: Path | None
    """A file to run. Without one, the program stays and is not run."""


class Machine:
    """A PC-98 with N88-BASIC. It opens no window, and two of them share nothing.

    `model` is "pc98" or "pc88"; by default the program decides. `speed` is "auto", "period" or
    "max". `drives` maps drive numbers to folders or disk images; drive 1 is otherwise the folder of
    the program loaded, or the current one. `clock` fixes the date and time at power-on. `encoding`
    is that of text which could be read in two ways.
    """

    def __init__(
        self,
        model: str | None = None,
        speed: str = "auto",
        drives: Mapping[int, FilePath] | None = None,
        clock: datetime | None = None,
        host: Host | None = None,
        encoding: str | None = None,
    ) -> None:
        if model not in (None, *MODELS) or speed not in SPEEDS:
            raise ValueError(f"the models are {', '.join(MODELS)}; the speeds {', '.join(SPEEDS)}")
        given = {number: Path(path) for number, path in (drives or {}).items()}
        self.pc = Computer(MODELS[model or "pc98"], host or Host(), speed, clock)
        with as_basic_error():
            files = Files(self.pc, {1: Path.cwd(), **given}, encoding and encodings.named(encoding))
        self.basic = Basic(Program(keywords.parser()), self.pc, files)
        self.interpreter = Interpreter(self.basic)
        self.requested: Restart | None = None
        """What the front end wants of the prompt."""
        self._follows_program = 1 not in given
        if model:
            self.basic.keep_model()

    @property
    def name(self) -> str:
        """Of the program, as it was loaded or saved."""
        return self.basic.name

    def load(self, path: FilePath) -> None:
        """Loads a program of any form. A disk image becomes drive 1 instead.

        Raises BasicError, and leaves the program in memory alone, if the file cannot be read.
        """
        path, files = Path(path), self.basic.files
        with as_basic_error():
            if programs.is_disk_image(path):
                files.mount(1, path)
                return
            listing = programs.load(path, files.encoding)
            files.close_all()
            if self._follows_program:
                files.mount(1, path.absolute().parent)
        self.basic.load(listing._replace(model=listing.model or "pc98"), path.name)

    def run(self, seconds: float | None = None) -> Outcome:
        """Runs the program, for at most so many seconds of machine time.

        If the last run was "paused", or is "waiting" for keys, this carries on with it.
        """
        if seconds is None:
            return self.interpreter.run()
        if not 0 <= seconds < math.inf:
            raise ValueError("seconds must be a finite number from 0, or None for no limit")
        pc = self.pc
        cancel = pc.clock.at(pc.clock.elapsed() + seconds, lambda: pc.interrupt(Pause()))
        pc.patient = True
        try:
            return self.interpreter.run()
        finally:
            pc.patient = False
            cancel()

    def execute(self, line: str) -> Outcome:
        """As if typed at the prompt: a line with a number is stored, and any other runs."""
        outcome = Outcome.ENDED
        for text in self._encode(line).splitlines():
            if self.interpreter.store(text) is None:
                outcome = self.interpreter.direct(text)
        return outcome

    def evaluate(self, expression: str) -> int | float | str:
        # Looking must not sit out the wait of a paused program, or its time would drift.
        clock = self.pc.clock
        owed = clock.owed()
        clock.forgive()
        try:
            value = self.interpreter.evaluate(self._encode(expression))
        finally:
            clock.wait(max(owed, 0))
        return charset.decode(value, self.pc.text.graphic) if isinstance(value, bytes) else value

    def type(self, text: str) -> None:
        """Types keys for the program to read. A newline is RETURN."""
        self.pc.keyboard.type(self._encode(text.replace("\r\n", "\r").replace("\n", "\r")))

    def text(self) -> str:
        """The text on the screen, without trailing blanks."""
        return "\n".join(self.pc.text.lines()).rstrip("\n")

    def screenshot(self, path: FilePath) -> None:
        """Saves the 640x400 picture as a PNG."""
        changes = self.basic.files.changes
        changes.actor = "a screenshot"
        changes.write(Path(path), self._repr_png_())

    def request_restart(self, path: Path | None = None) -> None:
        """Asks the prompt to drop what it is doing, reset the devices, and run any file."""
        self.requested = Restart(path)
        self.pc.interrupt(Pause())

    def _repr_png_(self) -> bytes:
        """A notebook shows a Machine as its screen."""
        from n88py.hardware import picture

        data = BytesIO()
        picture.image(self.pc).save(data, "PNG")
        return data.getvalue()

    def _encode(self, text: str) -> bytes:
        try:
            return charset.encode(text, self.pc.text.graphic)
        except UnicodeEncodeError as error:
            lacking = f"the machine has no character {error.object[error.start]!r}"
            raise BasicError(Error.ILLEGAL_FUNCTION_CALL, lacking) from None


@contextmanager
def as_basic_error() -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        raise BasicError(error.number, str(error)) from None
