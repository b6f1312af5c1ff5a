"""The parts of one machine, wired together."""

from collections.abc import Mapping
from pathlib import Path

from n88py import keywords
from n88py.compiler.builder import Context
from n88py.compiler.evaluator import Evaluator
from n88py.hardware.computer import Computer
from n88py.hardware.host import Host
from n88py.hardware.models import MODELS
from n88py.keywords.line_editing import LineEditing
from n88py.keywords.routines import Routines
from n88py.runtime.overflow import Overflow
from n88py.runtime.program import Program
from n88py.runtime.run_state import RunState
from n88py.runtime.state import State
from n88py.runtime.tracer import Tracer
from n88py.storage.files.open_files import Files
from n88py.storage.formats.listing import Listing
from n88py.workspace.unsaved import UnsavedEdits
from n88py.workspace.workspace import Workspace


class Parts:
    def __init__(
        self, pc: Computer, drives: Mapping[int, Path], encoding: str | None, fixed_model: bool
    ) -> None:
        self.pc = pc
        self.program = Program(keywords.parser())
        self.run = RunState(pc.traps, pc.clock.request_safepoint)
        overflow = Overflow(self.run, lambda error: pc.text.say(pc.model.notices[error]))
        # TRON has shown the line of a restored INPUT already.
        tracer = Tracer(lambda text: None if pc.editor.has_asked else pc.text.write(text))
        self.state = State(self.program, self.run, overflow, tracer)
        self.routines = Routines(pc, self.state)
        self.state.variables.on_clear = self._on_clear
        self.state.variables.too_large = lambda: pc.model.array_too_large
        self.files = Files(pc, self.program.parser, {1: Path.cwd(), **drives}, encoding)
        pc.on_refresh = self.files.flush_lines
        self.workspace = Workspace(self.state, self.files, fixed_model, fixed_drive=1 in drives)
        self.editing = LineEditing(self.state, pc)
        self.edits = UnsavedEdits(self.workspace, self.program, pc)
        # A keyword can ask for these parts by their types.
        for_running = pc, self.files, self.state, self.routines
        for_editing = self.workspace, self.editing, self.edits
        by_type: dict[type, object] = {type(part): part for part in for_running + for_editing}
        self.context = Context(keywords.all_keywords(), by_type)
        by_type[Evaluator] = self.evaluator = Evaluator(self.context)

    def _on_clear(self) -> None:
        self.pc.memory.variables.clear()
        self.routines.clear()


def with_program(listing: Listing) -> Parts:
    """Returns parts that hold the listing, so that it can be examined without being run."""
    parts = Parts(Computer(MODELS["pc98"], Host()), {}, None, fixed_model=False)
    parts.workspace.replace(listing, "")
    return parts
