"""The program in memory as a document: its name, its file, and whether it has unsaved edits."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from n88py import charset
from n88py.charset import printable
from n88py.hardware.models import MODELS
from n88py.messages import Message, about
from n88py.runtime import saved
from n88py.runtime.code_address import DIRECT, LAST_LINE
from n88py.runtime.errors import BasicError
from n88py.runtime.state import State
from n88py.runtime.variables import Holder
from n88py.storage import media
from n88py.storage.files import loading
from n88py.storage.files.open_files import Files
from n88py.storage.formats.characters import must_be_kanji
from n88py.storage.formats.listing import MAX_LINE_BYTES, Listing, Source, TextForm
from n88py.storage.formats.requirements import requirement_of

_WORK_OF_LOADING = 1000
_LINE = saved.Bytes(MAX_LINE_BYTES)


class _Document(NamedTuple):
    name: str
    graphic: bool
    lines: tuple[tuple[int, bytes], ...]


_DOCUMENT = saved.Record(
    _Document,
    saved.Text("(?s).{0,255}"),
    saved.FLAG,
    saved.Plain(saved.Many(saved.Row(saved.Whole(0, LAST_LINE), _LINE))),
)


class Workspace:
    SAVED = saved.Fields(
        _model=saved.OneOf(*MODELS),
        _document=_DOCUMENT,
        _prompt=saved.Row(_LINE, saved.COUNT),
        derived="_state _files _pc _fixed_model _fixed_drive name origin _source _merged "
        "_restored_line loads swaps",
    )

    def __init__(self, state: State, files: Files, fixed_model: bool, fixed_drive: bool) -> None:
        """A program may choose the machine and drive 1, unless the user has fixed them."""
        self._state, self._files, self._pc = state, files, files.pc
        self._fixed_model, self._fixed_drive = fixed_model, fixed_drive
        self.name = ""
        self.origin = Listing({})
        """This is the program as it was last loaded or saved."""
        self.loads = self.swaps = 0
        """These count the times that the program was replaced, and those of them that the user
        did not ask for by name: a running program loaded another, or a state brought its own."""
        self._source: Source | None = None
        self._merged: tuple[Source, ...] = ()
        self._restored_line = -1
        """The direct line with this count came from a state, so the user may not have typed it."""

    @property
    def _model(self) -> str:
        return self._pc.model.name

    @_model.setter
    def _model(self, name: str) -> None:
        if name != self._model:
            self._pc.power_on(MODELS[name])

    @property
    def _document(self) -> _Document:
        program = self._state.program
        if _Document not in program.derived:
            program.derived[_Document] = tuple(sorted(program.lines.items()))
        return _Document(self.name[:255], self.origin.graphic, program.derived[_Document])

    @_document.setter
    def _document(self, document: _Document) -> None:
        """The same program stays as it is, with its compiled code, its file and its edits."""
        state, lines = self._state, dict(sorted(document.lines))
        if lines == state.program.lines:
            return
        self._leave_breakpoints(document.name)
        state.edit({**dict.fromkeys(state.program.lines), **lines})
        state.history.clear()
        self.loads, self.swaps = self.loads + 1, self.swaps + 1
        if not (self.name and self.name == document.name):
            self.origin = Listing(lines, graphic=document.graphic, model=self._model)
            self.name, self._source, self._merged = printable(document.name), None, ()
        elif self.unsaved:  # Another version of the same file counts as an edit of it.
            differs = Message(
                "The program in this state differs from {}. The file has not been changed.",
                self.name,
            )
            self._pc.host.notify(differs)

    @property
    def _prompt(self) -> tuple[bytes, int]:
        """These are the latest direct line, and the line that a `.` stands for."""
        return self._state.program.text(DIRECT), self._state.program.current

    @_prompt.setter
    def _prompt(self, prompt: tuple[bytes, int]) -> None:
        program = self._state.program
        direct, program.current = prompt
        if direct != program.text(DIRECT):
            program.set_direct(direct)
        self._restored_line = program.direct_lines

    @property
    def listing(self) -> Listing:
        program = self._state.program
        lines = {number: program.lines[number] for number in program.numbers}
        origins = self.origin.origins if lines == self.origin.lines else {}
        graphic, model = self._pc.text.graphic, self._pc.model.name
        return Listing(
            lines, self.origin.form, graphic, model, (), origins, self._source, self._merged
        )

    @property
    def unsaved(self) -> bool:
        lines = self._state.program.lines
        return bool(lines) and lines != self.origin.lines

    def origin_of(self, line: int) -> str:
        """Returns FILE:ROW for a line that has no number in its file, and otherwise nothing."""
        form, origins = self.origin.form, self.origin.origins
        unnumbered = isinstance(form, TextForm) and line in form.unnumbered and line in origins
        if unnumbered and self._state.program.lines.get(line) == self.origin.lines[line]:
            return f"{self.name}:{origins[line]}"
        return ""

    def open(self, path: Path) -> bool:
        """Loads a program, which may lie in an image or an archive, and returns True.

        A folder, a disk image or an archive of several programs becomes drive 1, and gives False.
        """
        if os.path.isdir(path):  # noqa: PTH112 (Path's may raise)
            self._files.mounts.mount(1, path)
            return False
        if media.is_packed(path):
            from n88py.storage.files import catalogue

            path, is_program = catalogue.start_of(path, self._files.mounts.archives)
            if not is_program:
                self._files.mounts.mount(1, path)
                return False
        listing = loading.load(path, self._files.encoding, self._files.mounts.archives)
        self._files.close_all()
        self.choose_drive(path)
        self.replace(listing._replace(model=listing.model or "pc98"), path.name)
        return True

    def choose_drive(self, file: Path) -> None:
        """Makes a file's folder drive 1, unless the user has fixed that drive."""
        if not self._fixed_drive:
            self._files.mounts.mount(1, file.absolute().parent)

    def load(self, name: bytes, keep: frozenset[Holder] = frozenset()) -> None:
        """Loads a file from a drive."""
        self._pc.clock.spend(_WORK_OF_LOADING)
        is_swap = self._state.run.in_program
        self.replace(self._files.load_program(name), charset.decode(name), keep)
        self.swaps += is_swap

    def merge(self, listing: Listing) -> None:
        self._state.edit(listing.lines)
        if listing.source and listing.source not in self._merged:
            self._merged += (listing.source,)

    def save(self, name: bytes, option: str | None, by_user: bool) -> None:
        listing = self.listing
        by_user &= self._state.program.direct_lines != self._restored_line
        overwrites = by_user and self.holds_other_work(name)
        self._files.save_program(name, listing, option, by_user)
        self.origin, self.name = listing, charset.decode(name)
        if overwrites:
            self._pc.host.notify(
                Message("SAVE has replaced other lines in {}. Its old version is kept.", self.name)
            )

    def holds_other_work(self, name: bytes) -> bool:
        """Says whether a text file has been edited elsewhere, or holds another program."""
        with suppress(BasicError):
            old = self._files.load_program(name)
            known = self.origin.lines, self._state.program.lines
            return bool(old.lines) and not old.tokenised and old.lines not in known
        return False

    def replace(self, listing: Listing, name: str, keep: frozenset[Holder] = frozenset()) -> None:
        """Installs another program, and forgets the edits that UNDO could take back."""
        self._install(listing, name, keep)
        self._state.history.clear()

    def empty(self) -> None:
        """Does what NEW does, in a way that can be undone."""
        tracer, text = self._state.tracer, self._pc.text
        before = self.origin, self.name, tracer.breakpoints, text.graphic
        sources = self._source, self._merged

        def revert() -> None:
            self._source, self._merged = sources
            self.origin, self.name, tracer.breakpoints, self._pc.text.graphic = before

        tracer.breakpoints = {}
        self._install(Listing({}, graphic=text.graphic), "", frozenset(), revert)

    def _install(
        self,
        listing: Listing,
        name: str,
        keep: frozenset[Holder],
        revert: Callable[[], None] = lambda: None,
    ) -> None:
        pc, state = self._pc, self._state
        if not self._fixed_model and listing.model and listing.model != pc.model.name:
            pc.power_on(MODELS[listing.model])
        leaves_graphics = pc.text.graphic and must_be_kanji(listing.lines.values())
        if listing.graphic or self.origin.graphic or leaves_graphics:
            pc.text.graphic = listing.graphic
        state.tracer.shows_lines = False
        self._leave_breakpoints(name)
        state.edit({**dict.fromkeys(state.program.lines), **listing.lines}, keep, revert)
        self.origin, self.name, self.loads = listing, name, self.loads + 1
        self._source, self._merged = listing.source, ()
        self.prepare_screen()
        for note in listing.notes:
            pc.host.notify(note)
        if needed := requirement_of(state.program, pc.model.name, listing.tokenised):
            pc.host.notify(about(name, needed.message))

    def _leave_breakpoints(self, next_name: str) -> None:
        """Breakpoints stay if the same file is loaded again, but must not stop another program."""
        if next_name.upper() != self.name.upper():
            self._state.tracer.breakpoints = {}

    def prepare_screen(self) -> None:
        """Sets the first screen mode. A tokenised file is from a real machine, which had mode 0."""
        pc = self._pc
        pc.graphics.start_in(0 if self.origin.tokenised else pc.model.first_screen_mode)
