"""Follows the items that a dry run has read into PLAY, DRAW, conditions and errors."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from n88py.compiler.builder import Context
from n88py.compiler.python.region import locate
from n88py.interpreter.checking.slips.reads import Failure, Reading, Reads
from n88py.interpreter.checking.slips.scripts import PARSERS, Scripts
from n88py.interpreter.checking.slips.stepper import name_of
from n88py.messages import Message, about
from n88py.runtime.errors import BasicError, Error
from n88py.syntax import tree

_MOST_SOURCES = 20
"""A string is looked for in this many of the items that it may have been made from."""


class Origin(NamedTuple):
    """A value was worked out from cells that lie between these two."""

    first: int
    last: int


Origins = Mapping[str, Origin]


def origin_of(names: Iterable[str], origins: Origins) -> Origin | None:
    found = [origins[name] for name in names if name in origins]
    if len(found) < 2:
        return found[0] if found else None
    return Origin(min(each.first for each in found), max(each.last for each in found))


class Uses:
    def __init__(self, context: Context, reads: Reads, scripts: Scripts) -> None:
        self._context, self._reads, self._scripts = context, reads, scripts
        self._cells = reads.table.cells
        self._names: dict[tree.Node, set[str]] = {}
        self.line = 0
        self.origin: Origin | None = None
        """The statement that is being run is in that line, and its values have this origin."""

    def wants(self, statement: tree.Statement, origins: Origins) -> bool:
        """Says whether a statement's arguments are music, a drawing, or come from the DATA."""
        return statement.name in PARSERS or self._origin_of(statement, origins) is not None

    def record(self, keyword: str, *values: object) -> None:
        if keyword in PARSERS:
            first, last = self.origin or (0, -1)
            cells = self._cells[max(first, last - _MOST_SOURCES) : last + 1]
            self._scripts.record(keyword, values, self.line, cells)

    def fail(
        self, statement: tree.Statement, error: BasicError, reading: Reading, origins: Origins
    ) -> None:
        """Blames the DATA for an error, if the statement's values have come straight from there."""
        if reading.has_guessed or self._reads.traps_errors or error.line is not None:
            return
        offset = (location := locate(error.__traceback__)) and location.offset
        failed = [node for node in statement.arguments if node and node.offset <= (offset or 0)]
        origin = self._origin_of(failed[-1], origins) if failed else self.origin
        if statement.name == "READ" and error.number == Error.OVERFLOW:
            origin = Origin(reading.last, reading.last)
        if origin:
            cause = about(error.message, error.detail)
            message = Message("line {} would fail with this item: {}", self.line, cause)
            first = min(max(reading.first, 0), origin.first)
            self._reads.add(Failure(first, self._cells[origin.last], message), self.line)

    def mark_tested(self, condition: tree.Statement, origins: Origins) -> None:
        origin = self._origin_of(condition, origins)
        if origin and origin.first == origin.last:
            cell = self._cells[origin.last]
            cell.is_tested = cell.row.is_tested = True

    def _origin_of(self, node: tree.Node, origins: Origins) -> Origin | None:
        if node not in self._names:
            roots = node.arguments if isinstance(node, tree.Statement) else [node]
            variables = (each for each in tree.walk(roots) if isinstance(each, tree.Variable))
            self._names[node] = {name_of(self._context.state, variable) for variable in variables}
        return origin_of(self._names[node], origins)
