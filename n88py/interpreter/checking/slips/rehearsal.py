"""Rehearses a program, to learn which READ meets which item and what becomes of the item.

A value that depends on a key, the time, a file or chance is unknown. Where an unknown value decides
a branch, the rehearsal guesses, and later goes back to try the other ways. A loop that runs on and
teaches nothing is left by forgetting the values that it has changed.
"""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from itertools import takewhile
from typing import NamedTuple

from n88py import keywords
from n88py.compiler.builder import Context
from n88py.compiler.declarations import Effect
from n88py.interpreter.checking.slips import stepper
from n88py.interpreter.checking.slips.stepper import CALCULATING, Code, Snapshot
from n88py.interpreter.checking.slips.witness import Origin, Reading, Witness, origin_of
from n88py.runtime import code_address, stack
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError, Error
from n88py.syntax import tree

_ALLOWANCE, _PER_STATEMENT, _PER_BYTE = 30_000, 30, 8
"""A rehearsal may do this much work, and more for each statement and each byte of DATA."""
_COST_OF_COMPILING, _COST_OF_A_GUESS = 20, 20
_PATIENCE, _LATER_PATIENCE = 2000, 60
"""A loop may do this much work with no progress. A loop that was once left is given less."""
_MOST_VISITS, _DEEPEST_LOOP = 3, 8
_DECIDING = frozenset(["IF", "WHILE", "ON GOTO", "ON GOSUB", "NEXT"])
_ENDING = frozenset(["END", "STOP"])


class _Path:
    """What is known on one way through the program."""

    def __init__(self) -> None:
        self.unknown: set[str] = set()
        self.assigned_at: dict[str, int] = {}
        """Each known variable was last assigned to when this much work had been done."""
        self.origins: dict[str, Origin] = {}
        self.loops: dict[str, int] = {}
        """The DATA cursor stood here when each FOR started."""
        self.reading = Reading()

    def fork(self) -> "_Path":
        other = copy(self)
        vars(other).update({name: copy(value) for name, value in vars(self).items()})
        return other

    def forget(self, names: set[str]) -> None:
        self.unknown |= names
        for name in names:
            self.assigned_at.pop(name, None)
            self.origins.pop(name, None)

    def forget_since(self, work: int) -> bool:
        names = {name for name, at in self.assigned_at.items() if at >= work}
        self.forget(names)
        return bool(names)


class _Fork(NamedTuple):
    snapshot: Snapshot
    path: _Path
    address: CodeAddress
    choice: int


class Rehearsal:
    def __init__(self, context: Context, witness: Witness, statements: int) -> None:
        self._context, self._state, self._program = context, context.state, context.state.program
        self._witness, self._path, self._cursor = witness, _Path(), context.state.data.cursor
        data = sum(len(cell.text) + 1 for cell in witness.table.cells)
        self._work, self._limit = 0, _ALLOWANCE + _PER_STATEMENT * statements + _PER_BYTE * data
        self._progress_at = 0
        self._codes: dict[object, Code] = {}
        self._forks: list[_Fork] = []
        self._guessed_at: dict[object, int] = {}
        self._guesses: Counter[object] = Counter()
        self._left_loops: set[CodeAddress] = set()
        self.visited: set[CodeAddress] = set()

    def run(self) -> Iterator[None]:
        """Yields after each statement."""
        address: CodeAddress | None = self._program.start
        while self._work < self._limit and (address is not None or self._forks):
            try:
                address = self._resume() if address is None else self._step(address)
            except BasicError:
                address = None
            yield
        if address is not None:
            for path in (self._path, *(fork.path for fork in self._forks)):
                self._witness.loses_place(path.reading)

    def _resume(self) -> CodeAddress:
        snapshot, path, address, choice = self._forks.pop()
        snapshot.restore()
        self._path, self._progress_at = path.fork(), self._work
        self._work += snapshot.cost
        return self._with_constants(address, 0, choice).run()

    def _step(self, address: CodeAddress) -> CodeAddress | None:
        """Rehearses one statement. Returns the next address, or None if the path ends here."""
        statement, path = self._program.statement(address), self._path
        self._work += 1
        if address not in self.visited:
            self.visited.add(address)
            self._progress_at = self._work
        if code_address.line_of(address) > code_address.LAST_LINE:
            return None
        if statement.name not in CALCULATING or statement.fault:
            return self._pass_over(address, statement)
        if statement.name == "READ":
            return self._read(address, statement)
        code = self._code(address, statement)
        if statement.name in _DECIDING and self._is_stuck(address):
            path.forget_since(self._progress_at)
            path.forget(code.reads)
            self._progress_at = self._work
        if statement.name == "FOR":
            path.loops |= dict.fromkeys(code.writes, self._cursor.cell_contents)
        if self._is_known(code):
            if statement.name in ("IF", "WHILE"):
                path.reading = self._witness.compares(path.reading, address, path.origins)
            if (following := self._run(address, code)) is not None:
                return following
        path.forget(code.writes)
        return self._go_on_unknowing(address, statement, code)

    def _go_on_unknowing(
        self, address: CodeAddress, statement: tree.Statement, code: Code
    ) -> CodeAddress | None:
        path = self._path
        match statement.name:
            case "IF" | "WHILE":
                self._guess(address, code, [1, 0])
                return None
            case "ON GOTO" | "ON GOSUB":
                self._guess(address, code, list(range(len(statement.arguments) - 1, 0, -1)))
                return None
            case "FOR":  # The loop makes one pass.
                return self._with_constants(address, 1, 0, 0).run()
            case "NEXT":
                frames, cursor = self._state.stack, self._cursor.cell_contents
                for counter in code.writes:
                    top = stack.seek(
                        frames.tags, frames.depth.cell_contents, frames.tag_of(counter)
                    )
                    if frames.tags[top] <= 0:
                        return None
                    frames.depth.cell_contents = top - 1
                    if path.loops.get(counter) != cursor:
                        path.reading = self._witness.loses_place(path.reading)
            case "DIM":
                arrays = (node for node in statement.arguments if isinstance(node, tree.Variable))
                path.forget({stepper.name_of(self._state, array) for array in arrays})
            case "RESTORE":
                path.reading = self._witness.loses_place(path.reading)
            case "GOTO" | "RETURN" | "WEND":
                return None
        return self._program.after(address)

    def _pass_over(self, address: CodeAddress, statement: tree.Statement) -> CodeAddress | None:
        """Rehearses a statement that is not run."""
        path = self._path
        if statement.name in _ENDING:
            self._witness.ends(path.reading)
        if Effect.JUMPS in keywords.find(statement.name).effects:
            return None
        if statement.name == "IF":
            return self._program.after_line(code_address.line_of(address))
        path.forget(stepper.assigned(self._state, statement))
        is_wanted = self._witness.wants(statement, path.origins)
        if is_wanted and stepper.has_arguments_to_check(self._context, statement):
            code = self._code(address, statement)
            if self._is_known(code):
                self._run(address, code)
        return self._program.after(address)

    def _read(self, address: CodeAddress, statement: tree.Statement) -> CodeAddress:
        """Rehearses a READ one variable at a time, so that each item is seen."""
        path, witness = self._path, self._witness
        for node in takewhile(lambda node: isinstance(node, tree.Variable), statement.arguments):
            assert isinstance(node, tree.Variable)
            name, code = stepper.name_of(self._state, node), self._code(address, statement, node)
            entry, met = self._cursor.cell_contents, len(witness.met)
            if not path.reading.is_lost:
                in_loop = any(path.loops.get(each, entry) != entry for each in self._counters())
                path.reading = witness.reads(path.reading, entry, address, node, in_loop)
            if len(witness.met) > met:
                self._progress_at = self._work
            if path.reading.is_lost or path.reading.short or not self._is_known(code):
                path.forget({name})
                continue
            following, item = (
                self._cursor.cell_contents,
                Origin(path.reading.last, path.reading.last),
            )
            self._cursor.cell_contents = entry  # The statement itself now reads the item.
            if self._run(address, code, item) is None:
                path.forget({name})
            self._cursor.cell_contents = following
        return self._program.after(address)

    def _run(
        self, address: CodeAddress, code: Code, item: Origin | None = None
    ) -> CodeAddress | None:
        """Runs a statement whose values are known. Returns None if it fails."""
        path, witness = self._path, self._witness
        origin = origin_of(code.reads, path.origins)
        witness.starts(address, origin)
        try:
            following = code.run()
        except BasicError as error:
            source = witness.origin_of_error(address, error, path.origins) or origin
            is_too_large = item and error.number == Error.OVERFLOW
            witness.fails(path.reading, item if is_too_large else source, error)
            return None
        name = self._program.statement(address).name
        if name == "CLEAR":
            self._path = _Path()
        elif name == "RESTORE":
            path.reading = Reading()
        for written in code.writes:
            path.assigned_at[written] = self._work
            if not written.endswith("()"):  # The other elements of an array are as they were.
                path.unknown.discard(written)
                path.origins.pop(written, None)
                if (source := item or origin) and name not in ("FOR", "NEXT"):
                    path.origins[written] = source
        return following

    def _guess(self, address: CodeAddress, code: Code, choices: list[int]) -> None:
        """Keeps each choice to be tried, unless the program has been in this position before."""
        state, path = self._state, self._path
        self._work += _COST_OF_A_GUESS
        path.reading = path.reading.guessing(not path.origins.keys().isdisjoint(code.reads))
        counts = [state.variables.scalar(counter).values()[0] for counter in self._counters()]
        returns = state.stack.returns(state.stack.depth.cell_contents, 2)
        position = address, self._cursor.cell_contents, returns, *counts
        self._guesses[position] += 1
        if position in self._guessed_at:
            is_new = path.forget_since(self._guessed_at[position])
            if not is_new or self._guesses[position] > _MOST_VISITS:
                return
        self._guessed_at[position] = self._work
        snapshot = Snapshot(state)
        self._work += snapshot.cost
        self._forks += [_Fork(snapshot, path, address, choice) for choice in choices]

    def _counters(self) -> list[str]:
        """Returns the counters of the innermost FOR loops, as far as their values are known."""
        frames = self._state.stack
        tags = (frames.tags[depth] for depth in frames.frames()[:_DEEPEST_LOOP])
        counters = (frames.counter_of(tag) for tag in tags if 0 < tag < stack.WHILE)
        return [counter for counter in counters if counter not in self._path.unknown]

    def _is_stuck(self, address: CodeAddress) -> bool:
        patience = _LATER_PATIENCE if address in self._left_loops else _PATIENCE
        if is_stuck := self._work - self._progress_at > patience:
            self._left_loops.add(address)
        return is_stuck

    def _is_known(self, code: Code) -> bool:
        return code.can_run and self._path.unknown.isdisjoint(code.reads)

    def _with_constants(self, address: CodeAddress, first: int, *constants: int) -> Code:
        """Returns a statement's code with constants in place of its arguments from `first` on."""
        statement = self._program.statement(address)
        arguments = list(statement.arguments)
        numbers = [tree.Number(str(constant), offset=0) for constant in constants]
        arguments[first : first + len(numbers)] = numbers
        arguments[3:] = [None] if statement.name == "FOR" else arguments[3:]
        return self._code(address, statement, *arguments, key=constants)

    def _code(
        self,
        address: CodeAddress,
        own: tree.Statement,
        *others: tree.Node | None,
        key: object = None,
    ) -> Code:
        """Returns a statement's code, with other arguments than its own if any are given."""
        key = address, self._state.settings, key or others
        if key not in self._codes:
            self._work += _COST_OF_COMPILING
            statement = tree.Statement(own.name, others, offset=own.offset) if others else own
            self._codes[key] = Code(self._context, address, statement, self._witness.hears)
        return self._codes[key]
