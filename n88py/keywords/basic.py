"""The interpreter's whole state, as the keywords see it."""

from collections.abc import Callable, Mapping
from typing import Any

from n88py.hardware.computer import Computer
from n88py.hardware.models import MODELS
from n88py.runtime import places
from n88py.runtime.data import DataReader
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.program import Program
from n88py.runtime.random import MicrosoftRandom, Random
from n88py.runtime.state import Settings, State
from n88py.runtime.types import Value
from n88py.runtime.variables import Holder
from n88py.runtime.watcher import Watcher
from n88py.storage.files import Files
from n88py.storage.forms.characters import must_be_kanji
from n88py.storage.listing import Listing, TextForm
from n88py.syntax import tree

_GLANCE_INTERVAL = 20_000
"""Statements: far more than a game's frame, yet only milliseconds when running flat out."""


class Basic(State):
    def __init__(self, program: Program, pc: Computer, files: Files) -> None:
        super().__init__(program)
        self.pc = pc
        self.files = files
        self.data = DataReader(program)
        self.random = Random()
        self.microsoft_random = MicrosoftRandom()
        self.watcher = Watcher()
        self.error = BasicError(0)
        """The latest, for ERR and ERL."""
        self._failed: int | None = None
        self.onward: int | None = None
        """Where CONT goes."""
        self.suspended = False
        """The program did not stop of its own accord, so running it means carrying on."""
        self.auto: tuple[int, int] | None = None
        """AUTO's next line number, and its step."""
        self.cancel_alarm: Callable[[], None] = lambda: None
        self.name = ""
        self.origin = Listing({})
        """The program as it was last loaded or saved."""
        self._forced_model: str | None = None

    def keep_model(self) -> None:
        """The user chose the machine, so no program may choose another."""
        self._forced_model = self.pc.model.name

    @property
    def failed(self) -> int | None:
        """The statement that RESUME goes back to, while an error is being handled."""
        return self._failed

    @failed.setter
    def failed(self, where: int | None) -> None:
        self._failed, traps = where, self.pc.traps
        traps.held = where is not None
        if traps.ready():
            self.pc.clock.hurry()

    @property
    def listing(self) -> Listing:
        lines = {number: self.program.lines[number] for number in self.program.numbers}
        graphic, model = self.pc.text.graphic, self.pc.model.name
        origins = self.origin.origins if lines == self.origin.lines else {}
        return Listing(lines, self.origin.form, graphic, model, (), origins)

    @property
    def unsaved(self) -> bool:
        return bool(self.program.lines) and self.program.lines != self.origin.lines

    def origin_of(self, line: int) -> str:
        form, origins = self.origin.form, self.origin.origins
        unnumbered = isinstance(form, TextForm) and line in form.unnumbered and line in origins
        if unnumbered and self.program.lines.get(line) == self.origin.lines[line]:
            return f"{self.name}:{origins[line]}"
        return ""

    def clear(self, keep: frozenset[Holder] = frozenset()) -> None:
        """What CLEAR does, and RUN, and any edit."""
        self.variables.clear(keep)
        self.stack.clear()
        self.data.restore()
        self.random.restart()
        self.microsoft_random.restart()
        self.pc.traps.clear()
        self.cancel_alarm()
        self.settings = Settings(watched=self.watcher.active)
        self.handler = self.failed = self.onward = None
        self.suspended = False
        self.error = BasicError(0)

    def edit(
        self, lines: Mapping[int, bytes | None], keep: frozenset[Holder] = frozenset()
    ) -> None:
        self.program.update(lines)
        self.data = DataReader(self.program)
        self.clear(keep)
        self.glances.clear()
        self.stack.forget_counters()
        self.variables.forget_all_but(keep)

    def load(self, listing: Listing, name: str, keep: frozenset[Holder] = frozenset()) -> None:
        """Replaces the program."""
        lines = listing.lines.values()
        model = self._forced_model or listing.model or self.pc.model.name
        if model != self.pc.model.name:
            self.pc.power_on(MODELS[model])
        text = self.pc.text
        if listing.graphic or self.origin.graphic or (text.graphic and must_be_kanji(lines)):
            text.graphic = listing.graphic
        self.watcher.tracing = False
        self.edit({**dict.fromkeys(self.program.lines), **listing.lines}, keep)
        self.origin, self.name = listing, name
        self.tell(listing)

    def tell(self, listing: Listing) -> None:
        for note in listing.notes:
            self.pc.host.notify(note)

    def start(self, where: int | None = None) -> int:
        """What RUN does, apart from closing files."""
        self.clear()
        for label, lines in self.program.duplicate_labels().items():
            error = BasicError(
                Error.DUPLICATE_LABEL, f"*{label} is on lines {lines[0]} and {lines[1]}"
            )
            error.line = places.DIRECT
            raise error
        self.pc.traps.enabled = True
        return self.program.start if where is None else where

    def finish(self, where: int) -> int:
        if places.line_of(where) != places.DIRECT:
            self.onward, self.suspended = None, False
            if self.failed is not None:
                error = BasicError(Error.NO_RESUME)
                error.line = self.program.numbers[-1]
                raise error
        return places.HALT

    def watch(self) -> None:
        """Brings the compiled code into line with what the watcher now needs."""
        self.settings = self.settings._replace(watched=self.watcher.active)

    def statement_starts(self, where: int) -> None:
        self.watcher.note(where)
        if self.watcher.tracing and not places.index_of(where):
            self.pc.text.write(b"[%d]" % places.line_of(where))

    def glance_interval(self) -> int:
        return 0 if self.pc.clock.speed == "period" else _GLANCE_INTERVAL

    def announce(self, error: Error) -> None:
        self.say(self.pc.model.notices[error])

    def say(self, message: bytes) -> None:
        """Prints on a line of its own."""
        self.pc.text.fresh_line()
        self.pc.text.write(message)
        self.pc.text.newline()

    def offer(self, number: int, column: int | None = None) -> None:
        """Puts a line up for editing, with the cursor on a character or after the number."""
        line = self.program.listed(number)
        characters = self.pc.text.split(line)
        cursor = len(b"%d " % number) if column is None else len(b"".join(characters[:column]))
        self.program.current = number
        self.pc.editor.offer(line, cursor)

    def offer_fault(self) -> bool:
        """Puts up the line of the latest error, if there is one."""
        if self.error.line not in self.program.lines or self.error.line is None:
            return False
        self.offer(self.error.line, self.error.column)
        return True

    def value_of(self, name: bytes) -> Value:
        """A variable or an element that is named in a DRAW or PLAY string."""
        statements = self.program.parser.parse(b"LET %s=0" % name).statements
        if len(statements) != 1 or statements[0].fault:
            raise BasicError(Error.ILLEGAL_FUNCTION_CALL, "a variable's name is needed after =")
        value: Value = self._read(statements[0].arguments[0])
        return value

    def _read(self, node: object) -> Any:
        variables, typed = self.variables, self.settings.typed
        match node:
            case tree.Number(text) if text.isdigit():
                return int(text)
            case tree.Variable(name, ()):
                return variables.scalar(typed(name)).cell.cell_contents
            case tree.Variable(name, subscripts):
                indices = [self._read(subscript) for subscript in subscripts]
                if not any(isinstance(index, bytes) for index in indices):
                    array = variables.array(typed(name))
                    position = variables.locate(array, self.settings.base or 0, *indices)
                    return array.values()[position]
        raise BasicError(Error.ILLEGAL_FUNCTION_CALL, "only a plain subscript can stand here")
