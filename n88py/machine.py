"""The public API: one computer with its interpreter."""

import math
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cached_property
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from n88py import charset, demos
from n88py.hardware.computer import Computer
from n88py.hardware.host import Host
from n88py.hardware.models import MODELS
from n88py.hardware.pace import Speed, checked_speed
from n88py.interpreter.core import Interpreter
from n88py.interpreter.frontend import Frontend
from n88py.interpreter.outcome import Outcome
from n88py.interpreter.parts import Parts
from n88py.messages import translate
from n88py.runtime import code_address
from n88py.runtime.errors import BasicError, Pause
from n88py.storage import encodings, state_files
from n88py.storage.backup import causes
from n88py.storage.backup.journal import Journal
from n88py.storage.files import loading
from n88py.storage.files.mounts import Mounts
from n88py.storage.formats.listing import Listing
from n88py.syntax import tree
from n88py.workspace.unsaved import UnsavedEdits

if TYPE_CHECKING:
    from n88py.interpreter.commands import Commands
    from n88py.interpreter.debugger.debugger import Debugger
    from n88py.interpreter.prompt import Prompt, Read
    from n88py.interpreter.states import States

FilePath = str | PathLike[str]
_SECONDS_TO_FINISH = 1.0


class Machine:
    """A PC-98 with N88-BASIC. It opens no window, and two of them share nothing.

    `model` is "pc98" or "pc88"; by default the program decides. `speed` is "auto", "period" for
    the original's speed, "max", or a number that multiplies the pace of "auto".
    `drives` maps drive numbers to folders, images or archives; drive 1 is otherwise the
    folder of the program loaded, or the current one. `clock` fixes the date and time at power-on.
    `encoding` decides how to read text whose bytes fit more than one encoding.
    """

    def __init__(
        self,
        model: str | None = None,
        speed: Speed = "auto",
        drives: Mapping[int, FilePath] | None = None,
        clock: datetime | None = None,
        host: Host | None = None,
        encoding: str | None = None,
    ) -> None:
        if model not in (None, *MODELS):
            raise ValueError(f"the models are {', '.join(MODELS)}")
        given = {number: Path(path) for number, path in (drives or {}).items()}
        self._pc = Computer(MODELS[model or "pc98"], host or Host(), checked_speed(speed), clock)
        if isinstance(host, Frontend):
            host.connect(self._pc)
        named = encoding and encodings.named(encoding)
        self._parts = Parts(self._pc, given, named, fixed_model=bool(model))
        if isinstance(host, Frontend) and host.archives:
            self._parts.files.mounts.archives = host.archives
        self._interpreter = Interpreter(self._parts)

    @property
    def name(self) -> str:
        """This is the name under which the program was last loaded or saved."""
        return self._parts.workspace.name

    def load(self, path: FilePath) -> None:
        """Loads a program of any form. A disk image, or an archive of several programs, becomes
        drive 1 instead.

        Raises BasicError, and leaves the program in memory alone, if the file cannot be read.
        """
        if state_files.is_state(Path(path)):
            self.load_state(path)
        else:
            self._parts.workspace.open(Path(path))

    def save_state(self, path: FilePath) -> None:
        """Saves the whole machine. A statement that is half done is finished first."""
        if not self.states.can_take:
            self.states.request(lambda: self._pc.interrupt(Pause()))
            self._run_for(_SECONDS_TO_FINISH)
        self.changes.actor = causes.SAVED_STATE
        self.changes.write(Path(path), self.states.encode(path), executable=False)

    def load_state(self, path: FilePath) -> None:
        """Goes back to a saved state. If its program was running, `run` carries on with it.

        Raises BasicError, and leaves the machine as it was, if the file cannot be used.
        """
        self._mount_demos()
        self.states.load(Path(path))

    def load_demo(self, name: str) -> None:
        """Loads a bundled program, such as "pendulum", and mounts their folder as drive 9."""
        path = demos.find(name)
        listing = loading.load(path)
        self.close_files()
        self._mount_demos()
        self.replace_program(listing._replace(model="pc98"), path.name)

    def run(self, seconds: float | None = None, until: int | str | None = None) -> Outcome:
        """Runs the program, for at most so many seconds of machine time, and at most until it
        next comes to a line, given by its number or as "*LABEL".

        If the last run was "paused", or is "waiting" for keys, this carries on with it.
        """
        if seconds is not None and not 0 <= seconds < math.inf:
            raise ValueError("seconds must be a finite number from 0, or None for no limit")
        tracer = self._parts.state.tracer
        tracer.until = None if until is None else self._line_at(until)
        try:
            return self._interpreter.run() if seconds is None else self._run_for(seconds)
        finally:
            tracer.until = None

    def __getitem__(self, name: str) -> Any:
        """Returns a variable such as "X#", or an array such as "A()" as nested lists."""
        from n88py.interpreter.access import Access

        return Access(self._parts).get(name)

    def __setitem__(self, name: str, value: Any) -> None:
        from n88py.interpreter.access import Access

        Access(self._parts).set(name, value)

    def execute(self, line: str) -> Outcome:
        """Takes a line as the prompt does: a line with a number is stored, and any other runs."""
        outcome = Outcome.ENDED
        for text in self._encode(line).splitlines():
            if self._interpreter.store(text) is None:
                outcome = self._commands.execute(text)
        return outcome

    def evaluate(self, expression: str) -> int | float | str:
        value = self._interpreter.evaluate(self._encode(expression))
        return charset.decode(value, self._pc.text.graphic) if isinstance(value, bytes) else value

    def type(self, text: str) -> None:
        """Types keys for the program to read. A newline is RETURN."""
        self._pc.keyboard.type(self._encode(text.replace("\r\n", "\r").replace("\n", "\r")))

    def text(self) -> str:
        """Returns the text on the screen, without trailing blanks."""
        return "\n".join(self._pc.text.lines()).rstrip("\n")

    def screenshot(self, path: FilePath) -> None:
        """Saves the 640x400 picture as a PNG."""
        self.changes.actor = causes.SCREENSHOT
        self.changes.write(Path(path), self._repr_png_())

    # The rest is for front ends and commands.

    @property
    def running(self) -> bool:
        return self._parts.run.in_program

    @property
    def as_loaded(self) -> Listing:
        """This is the program as it was last loaded or saved."""
        return self._parts.workspace.origin

    @property
    def swaps(self) -> int:
        """This counts the times that a running program or a state has replaced the program."""
        return self._parts.workspace.swaps

    @property
    def paused_in(self) -> int:
        """A paused or waiting program will go on at this line."""
        return code_address.line_of(self._parts.run.resume_at or 0)

    @property
    def changes(self) -> Journal:
        """The journal writes files for the user, and keeps the old version of each."""
        return self._parts.files.journal

    @property
    def states(self) -> "States":
        return self._interpreter.states

    @property
    def mounts(self) -> Mounts:
        return self._parts.files.mounts

    @property
    def edits(self) -> UnsavedEdits:
        return self._parts.edits

    @cached_property
    def debugger(self) -> "Debugger":
        from n88py.interpreter.debugger.debugger import Debugger

        return Debugger(self._interpreter)

    def expect_saving(self) -> None:
        """A front end calls this before a run, so that a state can be taken in every wait."""
        self._interpreter.expects_saving = True

    def go_on(self, seconds: float | None) -> Outcome:
        """Runs like `run`, except that a loaded state never starts its program afresh."""
        run = self._parts.run
        if self._interpreter.is_restored and not run.suspended:
            if not (run.broken and run.resume_at is not None):
                self._pc.host.notify(translate("The program of this state had already ended."))
                return Outcome.ENDED
            self._interpreter.suspend(run.resume_at)
        return self.run(seconds)

    def prompt(
        self,
        run_first: bool = False,
        read: "Read | None" = None,
        before_ok: Callable[[], None] = lambda: None,
    ) -> "Prompt":
        from n88py.interpreter.prompt import Prompt

        self._mount_demos()
        return Prompt(self._interpreter, run_first, read, before_ok)

    def replace_program(self, listing: Listing, name: str) -> None:
        self._parts.workspace.replace(listing, name)

    def listed(self) -> list[str]:
        program, graphic = self._parts.program, self._pc.text.graphic
        return [charset.decode(program.listed(number), graphic) for number in program.numbers]

    def mount(self, drive: int, path: Path, read_only: bool = False) -> None:
        self._parts.files.mounts.mount(drive, path, read_only)

    def close_files(self) -> None:
        self._parts.files.close_all()

    def start_profile(self) -> Callable[[], str]:
        """Starts to time each line, and returns a function that stops and gives the report."""
        from n88py.interpreter.profile import Profile

        return Profile(self._parts).report

    def dump(self, stage: str) -> str:
        """Shows "steps", "python", "ir" or "llvm", or for "pace" the verdict on each loop."""
        from n88py.compiler.pacing.report import describe_loops
        from n88py.interpreter.dump import Dump

        if stage == "pace":
            return describe_loops(self._parts.context)
        dump = Dump(self._parts)
        stages = {"steps": dump.steps, "python": dump.python, "ir": dump.ir, "llvm": dump.llvm}
        return stages[stage]()

    def _repr_png_(self) -> bytes:
        """A notebook shows a Machine as its screen."""
        from n88py.hardware import picture

        data = BytesIO()
        picture.image(self._pc).save(data, "PNG")
        return data.getvalue()

    @cached_property
    def _commands(self) -> "Commands":
        from n88py.interpreter.commands import Commands

        return Commands(self._interpreter)

    def _run_for(self, seconds: float) -> Outcome:
        pc = self._pc
        pc.deadline = pc.clock.elapsed() + seconds
        cancel = pc.clock.at(pc.deadline, lambda: pc.interrupt(Pause()))
        try:
            return self._interpreter.run()
        finally:
            pc.deadline = None
            cancel()

    def _line_at(self, place: int | str) -> int:
        text = str(place).strip().upper()
        target: tree.Target = tree.Label(text.removeprefix("*"), offset=0)
        if text.isdecimal():
            target = tree.LineNumber(text, offset=0)
        return code_address.line_of(self._parts.program.find(target))

    def _mount_demos(self) -> None:
        """Mounts the bundled programs, unless the user has put something else on their drive."""
        try:
            self._parts.files.mounts.drive(demos.DRIVE)
        except BasicError:
            self.mount(demos.DRIVE, demos.folder(), read_only=True)

    def _encode(self, text: str) -> bytes:
        from n88py.interpreter.access import encode

        return encode(text, self._pc.text.graphic)
