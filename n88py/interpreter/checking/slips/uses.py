"""Follows the items that a rehearsal has read into VAL, PLAY, checksums and errors."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from n88py.compiler.builder import Context
from n88py.compiler.evaluator import ALONE, runnable
from n88py.compiler.python.region import locate
from n88py.compiler.translator import Translator
from n88py.interpreter.checking.slips.doubts import Doubt
from n88py.interpreter.checking.slips.reads import Reading, Reads, Trouble
from n88py.interpreter.checking.slips.scripts import PARSERS, Scripts
from n88py.interpreter.checking.slips.stepper import name_of
from n88py.interpreter.checking.slips.table import Cell
from n88py.messages import Message, about, joined
from n88py.runtime.errors import BasicError, Error
from n88py.runtime.reading import read_number
from n88py.syntax import confusions, tree

_LEAST_SUMMED = 4
"""A checksum adds up at least this many items."""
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

    def hear(self, keyword: str, *values: object) -> None:
        first, last = self.origin or (0, -1)
        cells = self._cells[max(first, last - _MOST_SOURCES) : last + 1]
        match values:
            case _ if keyword in PARSERS:
                self._scripts.hear(keyword, values, self.line, cells)
            case (bytes(text),) if keyword == "VAL" and text[:2].upper() == b"&H":
                self._hear_hex(text[2:], cells)

    def _hear_hex(self, digits: bytes, cells: list[Cell]) -> None:
        strays = [code for code in digits if not read_number(b"&H0%c" % code).is_complete]
        sources = [cell for cell in cells if len(strays) == 1 and digits in cell.text]
        for cell in sources[-1:]:
            letter = bytes(strays[:1]).decode("ascii", "replace")
            cause = Message("VAL in {} needs a hex digit, and meets {}", self.line, letter)
            offset = cell.text_offset + cell.text.index(digits) + digits.index(strays[0])
            message = joined(cause, confusions.as_digits(letter))
            self._reads.doubts.append(Doubt(cell.row.line, offset, message))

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
            self._reads.add(Trouble(first, self._cells[origin.last], message), self.line)

    def compare(
        self, condition: tree.Statement, reading: Reading, origins: Origins
    ) -> Trouble | None:
        """Notes the item that a condition looks at. Returns the trouble if it is a wrong sum."""
        origin = self._origin_of(condition, origins)
        if origin and origin.first == origin.last:
            self._cells[origin.last].is_tested = True
        match condition.arguments:
            case (tree.Binary("=" | "<>", left, right),) if origin:
                sums = {side: self._sum_in(side, reading, origins) for side in (left, right)}
                for total, other in ((left, right), (right, left)):
                    if (summed := sums[total]) and not sums[other]:
                        return self._wrong_sum(summed, total, other)
        return None

    def _sum_in(self, node: tree.Node, reading: Reading, origins: Origins) -> Origin | None:
        """Returns the origin of a value that is made of several of the latest items."""
        first, last = origin = self._origin_of(node, origins) or Origin(0, 0)
        return origin if last - first + 1 >= _LEAST_SUMMED and last >= reading.last - 1 else None

    def _wrong_sum(self, origin: Origin, *sides: tree.Expression) -> Trouble | None:
        try:
            found, wanted = (runnable(Translator(self._context, *ALONE), side)() for side in sides)
        except BasicError:
            return None
        if isinstance(found, bytes) or isinstance(wanted, bytes) or wanted in (0, found):
            return None
        message = Message(
            "the checksum in {} adds up from here to line {}, and gets {}, not {}",
            self.line, self._cells[origin.last].row.line, f"{found:g}", f"{wanted:g}",
        )  # fmt: skip
        return Trouble(origin.first, self._cells[origin.first], message)

    def _origin_of(self, node: tree.Node, origins: Origins) -> Origin | None:
        if node not in self._names:
            roots = node.arguments if isinstance(node, tree.Statement) else [node]
            variables = (each for each in tree.walk(roots) if isinstance(each, tree.Variable))
            self._names[node] = {name_of(self._context.state, variable) for variable in variables}
        return origin_of(self._names[node], origins)
