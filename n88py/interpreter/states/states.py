"""Takes and restores the states of one machine, at the moments when that can be done."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from n88py.compiler.engine import Engine
from n88py.compiler.restarting import can_restart
from n88py.hardware.computer import Computer
from n88py.hardware.host import Host
from n88py.interpreter.parts import Parts
from n88py.interpreter.states.history import History
from n88py.interpreter.states.snapshots import Snapshot, Trial, Whole
from n88py.messages import Message
from n88py.runtime import code_address, saved
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError, Error
from n88py.storage import os_files, state_files
from n88py.storage.errors import unreadable


class Runner(Protocol):
    """This is what the states need of the interpreter."""

    parts: Parts
    engine: Engine

    def note_restored(self) -> None: ...


class States:
    """Only `request` may be called in the middle of a run."""

    def __init__(self, interpreter: Runner) -> None:
        self._interpreter, self._parts = interpreter, interpreter.parts
        self._pc, self._run = self._parts.pc, self._parts.run
        self._whole = Whole(self._parts)
        self._requests: list[tuple[Callable[[], object], bool]] = []
        self._statement_start: Snapshot | None = None
        self.history = History(self, self._parts)

    def request(self, action: Callable[[], object], needs_state: bool = True) -> None:
        """Has `action` called when a state can next be taken, or else at the very next stop."""
        self._requests.append((action, needs_state))
        self._pc.ask_for_turn()

    def attend(self, only_taking: bool = False) -> None:
        """Does the actions that can be done now, and asks for another turn if any are left.

        With `only_taking`, loads must wait, since a restart is about to undo them.
        """
        self._pc.ask_for_turn(None)
        waiting, self._requests = self._requests, []
        for action, needs_state in waiting:
            must_wait = not self.can_take if needs_state else only_taking
            if must_wait:
                self._requests.append((action, needs_state))
                self._pc.ask_for_turn(after_safepoints=int(needs_state))
                continue
            try:
                action()
            except BasicError as error:
                self._pc.host.notify(error.detail)

    @property
    def is_running(self) -> bool:
        return self._run.suspended

    @property
    def can_take(self) -> bool:
        return self._can_restart() or self._earlier() is not None

    def take(self) -> Snapshot:
        if self._can_restart():
            return self._snapshot()
        if earlier := self._earlier():
            return earlier
        line = code_address.line_of(self._run.resume_at or 0)
        cause = Message("no state can be saved while a statement in line {} is half done", line)
        raise BasicError(Error.CANT_CONTINUE, cause)

    def note_start(self, statement: CodeAddress, may_wait: bool) -> None:
        """Keeps the state before a statement that asks for a key when it is half done."""
        self._statement_start = self.take_at(statement) if may_wait else None

    def take_at(self, statement: CodeAddress) -> Snapshot:
        """Takes the state as if the run were suspended at a statement that is about to start."""
        run, before = self._run, vars(self._run).copy()
        run.suspend(statement)
        snapshot = self._snapshot()
        vars(run).update(before)
        return snapshot

    def restore(self, snapshot: Snapshot, held_keys: bool = False) -> None:
        """The keys that are down stay as they are, unless `held_keys` is set."""
        parts, pc = self._parts, self._pc
        parts.edits.keep_all()
        if parts.workspace.unsaved and not snapshot.data["program"]["document"]["lines"]:
            parts.edits.close()  # Otherwise the empty program would count as NEW.
        self._whole.take(snapshot.data)
        parts.edits.keep()
        if held_keys:
            keys, buttons = snapshot.held
            pc.keyboard.down = set(keys)
            pc.mouse.held = {button: button in buttons for button in pc.mouse.held}
        pc.keyboard.has_foreign_keys = snapshot.is_foreign
        if snapshot.is_foreign:
            pc.editor.distrust(is_for_program=self.is_running)
        self._statement_start = parts.state.tracer.halt = parts.state.tracer.stopped_at = None
        self._interpreter.note_restored()

    def encode(self, name: object = "") -> bytes:
        from n88py.hardware import picture

        return state_files.pack(self.take().data, picture.png(self._pc), name)

    def decode(self, data: bytes, name: object) -> Snapshot:
        """Checks a file's every value, and changes nothing."""
        state = state_files.unpack(data, name)
        trial = Trial(Parts(Computer(self._pc.model, Host()), {}, None, fixed_model=False))
        try:
            trial.take(state)
            trial.take(state := trial.give())  # This machine will take just that, so it must fit.
        except saved.Unfit as error:
            raise state_files.damaged(name, error.field) from None
        except BasicError as error:
            if error.number != Error.FEATURE_NOT_AVAILABLE:
                raise state_files.damaged(name) from None
            raise unreadable(name, error.cause) from None
        return Snapshot(state, is_foreign=True)

    def load(self, path: Path) -> None:
        """Goes on from a file, whose folder becomes drive 1."""
        snapshot = self.decode(os_files.read(path, state_files.MAX_BYTES), path)
        self._parts.workspace.choose_drive(path)
        self.history.clear()
        self.restore(snapshot)

    def _snapshot(self) -> Snapshot:
        pc = self._pc
        buttons = tuple(button for button, is_down in pc.mouse.held.items() if is_down)
        held = tuple(pc.keyboard.down), buttons
        is_foreign = pc.keyboard.has_foreign_keys and bool(pc.keyboard.buffer)
        return Snapshot(self._whole.give(), held, is_foreign)

    def _can_restart(self) -> bool:
        address = self._run.resume_at
        if address is None or not code_address.step_of(address):
            return True
        return can_restart(self._interpreter.engine.unit.steps, address, self._parts.context)

    def _earlier(self) -> Snapshot | None:
        """Returns the state from the start of a statement that now waits, if that was kept."""
        start = self._statement_start
        statement = code_address.statement_of(self._run.resume_at or 0)
        return start if start and start.place == statement and not self._run.at_safepoint else None
