"""A snapshot is what all the parts of a machine give, as plain data that never changes."""

from typing import Any, NamedTuple

from n88py.compiler.pacing import cues
from n88py.hardware.clock import TICKS
from n88py.interpreter.parts import Parts
from n88py.runtime import code_address, saved
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.variables import Holder
from n88py.storage.files.open_files import OPEN_FILES


class Snapshot(NamedTuple):
    data: dict[str, Any]
    """This is what a file holds. Its times and counts of work are those of the machine it left."""
    held: tuple[tuple[str, ...], tuple[int, ...]] = (), ()
    """These keys, and these buttons of the mouse, were down."""
    is_foreign: bool = False
    """The snapshot came from a file."""

    @property
    def place(self) -> CodeAddress | None:
        """The program goes on at this statement."""
        place = self.data["basic"]["run"]["resume_at"]
        return code_address.at(*place) if place else None

    @property
    def ticks(self) -> int:
        return int(self.data["ticks"])

    @property
    def work(self) -> float:
        return float(self.data["work"])


class Whole:
    """The parts of one machine under their names in a state. It receives a state for them."""

    SAVED = saved.Fields(
        _ticks=saved.TICKS,
        _work=saved.STATEMENTS,
        _open_files=OPEN_FILES,
        program=saved.PART,
        basic=saved.PART,
        routines=saved.PART,
        computer=saved.PART,
        files=saved.PART,
        editing=saved.PART,
        _cues=cues.MEMORIES,
        derived="ticks seconds work",
    )

    def __init__(self, parts: Parts) -> None:
        self.program, self.basic, self.routines = parts.workspace, parts.state, parts.routines
        self.computer, self.files, self.editing = parts.pc, parts.files, parts.editing
        self.ticks, self.seconds, self.work = 0, 0.0, 0.0

    def give(self) -> dict[str, Any]:
        self.computer.outbox.send()
        return self.SAVED.give(self)

    def take(self, data: Any) -> None:
        self.computer.outbox.send()
        self.SAVED.take(data, self, self)

    def holder(self, name: str) -> Holder:
        return self.routines.holders.get(name) or self.basic.variables.labelled(name)

    @property
    def _ticks(self) -> int:
        return round(self.computer.clock.elapsed() * TICKS)

    @_ticks.setter
    def _ticks(self, ticks: int) -> None:
        self.ticks = self._ticks - ticks
        self.seconds = self.ticks / TICKS

    @property
    def _work(self) -> float:
        return float(self.computer.clock.work.cell_contents)

    @_work.setter
    def _work(self, work: float) -> None:
        self.work = self._work - work

    @property
    def _open_files(self) -> Any:
        return self.files.bookmarks()

    @_open_files.setter
    def _open_files(self, bookmarks: Any) -> None:
        self.files.reopen(*bookmarks)

    @property
    def _cues(self) -> cues.Memories:
        return {key: each for key, each in cues.memories(self.basic).copy().items() if each.visits}

    @_cues.setter
    def _cues(self, memories: cues.Memories) -> None:
        cues.recall(memories, self.basic, self.computer.pace)


class Trial(Whole):
    """A spare machine takes a state first, to find any fault in it. It opens no file."""

    _open_files: Any = None
