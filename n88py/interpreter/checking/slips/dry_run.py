"""Makes a dry run of a program, to learn which READ meets which item and what becomes of the item.

A value that depends on a key, the time, a file or chance is unknown. Where an unknown value decides
a branch, the dry run guesses, and later goes back to try the other ways. A loop that runs on and
teaches nothing is left by forgetting the values that it has changed.
"""

from collections.abc import Iterable, Iterator
from copy import copy
from functools import cache
from typing import NamedTuple

from n88py import keywords
from n88py.compiler.builder import Context
from n88py.compiler.declarations import Effect
from n88py.interpreter.checking.slips import stepper
from n88py.interpreter.checking.slips.reads import Reading, Reads
from n88py.interpreter.checking.slips.stepper import CALCULATING, Code, Snapshot
from n88py.interpreter.checking.slips.uses import Origin, Uses, origin_of
from n88py.runtime import code_address, stack
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError
from n88py.syntax import tree

_ALLOWANCE, _PER_STATEMENT, _PER_BYTE = 30_000, 30, 8
"""A dry run may do this much work, and more for each statement and each byte of DATA."""
_MOST_WORK = 150_000
"""This is enough for any program that fits in a real machine, and takes a few seconds."""
_COST_OF_COMPILING, _COST_OF_A_GUESS = 20, 20
_LARGEST_STATE = 1000
"""The dry run ends if copying the variables would cost more than this."""
_MOST_IDLE, _MOST_IDLE_AGAIN = 2000, 60
"""A loop may do this much work with no progress. A loop that was once left is given less."""
_DEEPEST_LOOP = 8
_DECIDING = frozenset(["IF", "WHILE", "ON GOTO", "ON GOSUB", "NEXT"])


class _Path:
    """What is known on one way through the program."""

    def __init__(self) -> None:
        self.unknown: set[str] = set()
        self.assigned_at: dict[str, int] = {}
        """Each known variable was last assigned to when this much work had been done."""
        self.origins: dict[str, Origin] = {}
        """These variables have values that come from the DATA."""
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

    def forget_since(self, work: int) -> None:
        self.forget({name for name, at in self.assigned_at.items() if at >= work})


class _Fork(NamedTuple):
    snapshot: Snapshot
    path: _Path
    address: CodeAddress
    choice: int


class DryRun:
    def __init__(self, context: Context, reads: Reads, uses: Uses, statements: int) -> None:
        self._context, self._state, self._program = context, context.state, context.state.program
        self._reads, self._uses = reads, uses
        self._path, self._cursor = _Path(), context.state.data.cursor
        data = sum(len(self._program.text(line)) for line in {row.line for row in reads.table.rows})
        self._limit = min(_ALLOWANCE + _PER_STATEMENT * statements + _PER_BYTE * data, _MOST_WORK)
        self._work = self._progress_at = 0
        self._codes: dict[object, Code] = {}
        self._forks: list[_Fork] = []
        self._new_forks: list[_Fork] = []
        """These are tried first, since no path has made their choices at that place in the DATA."""
        self._choices: set[object] = set()
        self._guessed: dict[object, tuple[int, set[str]]] = {}
        """Each position has the time of its latest guess, and all that has been unknown there."""
        self._left_loops: set[CodeAddress] = set()
        self.visited: set[CodeAddress] = set()

    def run(self) -> Iterator[None]:
        """Yields after each statement."""
        address: CodeAddress | None = self._program.start
        while self._work < self._limit and (address is not None or self._new_forks or self._forks):
            try:
                address = self._resume() if address is None else self._step(address)
            except BasicError:
                address = None
            yield
        unfinished = [fork.path for fork in self._new_forks + self._forks]
        for path in unfinished + [self._path] * (address is not None):
            self._reads.lose_place(path.reading)

    def _resume(self) -> CodeAddress:
        snapshot, path, address, choice = (self._new_forks or self._forks).pop()
        snapshot.restore()
        self._path, self._progress_at = path.fork(), self._work
        self._pay_for_state()
        statement = self._program.statement(address)
        return self._code(address, statement, (_number(choice), *statement.arguments[1:])).run()

    def _step(self, address: CodeAddress) -> CodeAddress | None:
        """Follows one statement. Returns the next address, or None if the path ends here."""
        statement, path = self._program.statement(address), self._path
        self._work += 1
        if address not in self.visited:
            self.visited.add(address)
            self._progress_at = self._work
        if code_address.line_of(address) > code_address.LAST_LINE:
            return None
        if statement.name not in CALCULATING or statement.fault:
            return self._skip(address, statement)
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
                self._uses.mark_tested(statement, path.origins)
            if (following := self._run(address, code)) is not None:
                return following
        path.forget(code.writes)
        return self._step_unknown(address, statement, code)

    def _step_unknown(
        self, address: CodeAddress, statement: tree.Statement, code: Code
    ) -> CodeAddress | None:
        """Follows a statement whose values are not known, or that has failed."""
        path = self._path
        match statement.name:
            case "IF" | "WHILE":
                self._guess(address, code, [1, 0])
                return None
            case "ON GOTO" | "ON GOSUB":
                self._guess(address, code, range(len(statement.arguments) - 1, 0, -1))
                return None
            case "FOR":  # The loop makes one pass.
                once = (statement.arguments[0], _number(0), _number(0), None)
                return self._code(address, statement, once).run()
            case "NEXT" if not self._leave_loop(code):
                return None
            case "DIM":
                arrays = (node for node in statement.arguments if isinstance(node, tree.Variable))
                path.forget({stepper.name_of(self._state, array) for array in arrays})
            case "RESTORE":
                path.reading = self._reads.lose_place(path.reading)
            case "GOTO" | "RETURN" | "WEND":
                return None
        return self._program.after(address)

    def _leave_loop(self, code: Code) -> bool:
        """Closes the loop of a NEXT whose counter is not known. Says whether it was open."""
        path, frames = self._path, self._state.stack
        for counter in code.writes:
            top = stack.seek(frames.tags, frames.depth.cell_contents, frames.tag_of(counter))
            if frames.tags[top] <= 0:
                return False
            frames.depth.cell_contents = top - 1
            if path.loops.get(counter) != self._cursor.cell_contents:
                path.reading = self._reads.lose_place(path.reading)
        return True

    def _skip(self, address: CodeAddress, statement: tree.Statement) -> CodeAddress | None:
        """Follows a statement that is not run."""
        path = self._path
        if Effect.JUMPS in keywords.find(statement.name).effects:
            return None
        if statement.name == "IF":
            return self._program.after_line(code_address.line_of(address))
        path.forget(stepper.assigned(self._state, statement))
        is_wanted = self._uses.wants(statement, path.origins)
        if is_wanted and stepper.has_arguments_to_check(self._context, statement):
            code = self._code(address, statement)
            if self._is_known(code):
                self._run(address, code)
        return self._program.after(address)

    def _read(self, address: CodeAddress, statement: tree.Statement) -> CodeAddress:
        """Follows a READ one variable at a time, so that each item is seen."""
        path, reads = self._path, self._reads
        for node in statement.arguments:
            if not isinstance(node, tree.Variable):
                break
            entry, met = self._cursor.cell_contents, len(reads.met)
            if not path.reading.is_lost:
                in_loop = any(path.loops.get(each, entry) != entry for each in self._counters())
                path.reading = reads.read(path.reading, address, node, in_loop)
            if len(reads.met) > met:
                self._progress_at = self._work
            code, following = self._code(address, statement, (node,)), self._cursor.cell_contents
            self._cursor.cell_contents = entry  # The statement itself now reads the item.
            item = Origin(path.reading.last, path.reading.last)
            if following == entry or not (self._is_known(code) and self._run(address, code, item)):
                path.forget({stepper.name_of(self._state, node)})
            self._cursor.cell_contents = following
        return self._program.after(address)

    def _run(
        self, address: CodeAddress, code: Code, item: Origin | None = None
    ) -> CodeAddress | None:
        """Runs a statement whose values are known. Returns None if it fails."""
        path, uses, statement = self._path, self._uses, self._program.statement(address)
        uses.line, uses.origin = code_address.line_of(address), origin_of(code.reads, path.origins)
        try:
            following = code.run()
        except BasicError as error:
            uses.fail(statement, error, path.reading, path.origins)
            return None
        name = statement.name
        if name in ("DIM", "CLEAR"):
            self._pay_for_state()
        if name == "CLEAR":
            self._path = _Path()
        elif name == "RESTORE":
            path.reading = Reading()
        for written in code.writes:
            path.assigned_at[written] = self._work
            if not written.endswith("()"):  # The other elements of an array are as they were.
                path.unknown.discard(written)
                path.origins.pop(written, None)
                if (source := item or uses.origin) and name not in ("FOR", "NEXT"):
                    path.origins[written] = source
        return following

    def _guess(self, address: CodeAddress, code: Code, choices: Iterable[int]) -> None:
        """Keeps each choice to be tried, unless the program has been in this position before."""
        state, path = self._state, self._path
        self._work += _COST_OF_A_GUESS
        path.reading = path.reading.guessing(not path.origins.keys().isdisjoint(code.reads))
        counts = [state.variables.scalar(counter).values()[0] for counter in self._counters()]
        returns = state.stack.returns(state.stack.depth.cell_contents, 2)
        position = address, self._cursor.cell_contents, returns, *counts
        if position in self._guessed:
            work, unknown = self._guessed[position]
            path.forget_since(work)
            if path.unknown <= unknown:  # Going on would show nothing new.
                return
            self._guessed[position] = self._work, unknown | path.unknown
        else:
            self._guessed[position] = self._work, set(path.unknown)
        if not self._pay_for_state():
            self._reads.lose_place(path.reading)
            return
        snapshot = Snapshot(state)
        for choice in choices:
            key = address, choice, self._cursor.cell_contents
            forks = self._forks if key in self._choices else self._new_forks
            forks.append(_Fork(snapshot, path, address, choice))
            self._choices.add(key)

    def _pay_for_state(self) -> bool:
        """Counts the work of going through all the variables. Says whether that is affordable."""
        cost = stepper.cost_of_copying(self._state)
        self._work += cost if cost <= _LARGEST_STATE else self._limit
        return cost <= _LARGEST_STATE

    def _counters(self) -> list[str]:
        """Returns the counters of the innermost FOR loops, as far as their values are known."""
        frames = self._state.stack
        tags = (frames.tags[depth] for depth in frames.frames()[:_DEEPEST_LOOP])
        counters = (frames.counter_of(tag) for tag in tags if 0 < tag < stack.WHILE)
        return [counter for counter in counters if counter not in self._path.unknown]

    def _is_stuck(self, address: CodeAddress) -> bool:
        most_idle = _MOST_IDLE_AGAIN if address in self._left_loops else _MOST_IDLE
        if is_stuck := self._work - self._progress_at > most_idle:
            self._left_loops.add(address)
        return is_stuck

    def _is_known(self, code: Code) -> bool:
        return code.can_run and self._path.unknown.isdisjoint(code.reads)

    def _code(
        self, address: CodeAddress, own: tree.Statement, others: tuple[tree.Node | None, ...] = ()
    ) -> Code:
        """Returns a statement's code, with other arguments than its own if any are given."""
        key = address, self._state.settings, others
        if key not in self._codes:
            self._work += _COST_OF_COMPILING
            statement = tree.Statement(own.name, others, offset=own.offset) if others else own
            self._codes[key] = Code(self._context, address, statement, self._uses.record)
        return self._codes[key]


@cache
def _number(value: int) -> tree.Number:
    """Returns the same node each time, so that code which holds it is found again."""
    return tree.Number(str(value), offset=0)
