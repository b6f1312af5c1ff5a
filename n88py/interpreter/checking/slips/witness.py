"""Watches a rehearsal, and keeps what it shows about the DATA."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from n88py.compiler.builder import Context
from n88py.compiler.evaluator import ALONE, runnable
from n88py.compiler.python.region import locate
from n88py.compiler.translator import Translator
from n88py.interpreter.checking.slips.doubts import MISSING_ITEM, Doubt
from n88py.interpreter.checking.slips.scripts import PARSERS, Scripts
from n88py.interpreter.checking.slips.stepper import name_of
from n88py.interpreter.checking.slips.table import Cell, Table
from n88py.messages import Message, about, joined
from n88py.runtime.code_address import CodeAddress, line_of
from n88py.runtime.data import DataReader, Request
from n88py.runtime.errors import BasicError
from n88py.runtime.reading import read_number
from n88py.syntax import confusions, tree

_LEAST_SUMMED = 4
"""A checksum adds up at least this many items."""
_MOST_SHORT = 100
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


class Trouble(NamedTuple):
    """Something went wrong at a cell, and the slip may be in any cell from `first` to there."""

    first: int
    cell: Cell
    message: Message
    surplus: int = 0
    """So many items are extra, or missing if it is negative. With 0 the cell may be at fault."""
    is_certain: bool = True


class Run(NamedTuple):
    """The READs from one RESTORE or from the start, as far as any path took them."""

    first: int
    last: Cell
    request: Request
    may_go_on: bool = False


class Reading(NamedTuple):
    """How far the READs of one path have come since the latest RESTORE."""

    first: int = -1
    last: int = -1
    reader: int = -1
    """The READ at this address took the latest item."""
    has_guessed: bool = False
    """A guess has been made since the latest item was read."""
    is_searching: bool = False
    """Such a guess was about an item, so the program may be looking for one."""
    short: int = 0
    """The DATA has run out, and this many more items have been asked for."""
    is_lost: bool = False
    """It is not known which item comes next."""
    bad_sum: Trouble | None = None
    """A checksum has just failed, if the program now stops."""

    def guessing(self, about_an_item: bool) -> "Reading":
        is_searching = self.is_searching or about_an_item
        return self._replace(has_guessed=True, is_searching=is_searching, bad_sum=None)


class Witness:
    def __init__(
        self, context: Context, table: Table, scripts: Scripts, traps_errors: bool
    ) -> None:
        self._context, self._state, self._scripts = context, context.state, scripts
        self.table, self._traps_errors = table, traps_errors
        self.doubts: list[Doubt] = []
        self.troubles: dict[object, Trouble] = {}
        self.met: set[tuple[int, CodeAddress]] = set()
        """Each of these cells has been met by that READ."""
        self._runs: dict[int, Run] = {}
        self._lost: set[tuple[int, int]] = set()
        """The place was lost in a run that had come from one of these cells to the other."""
        self._readers: set[CodeAddress] = set()
        self._line, self._origin = 0, Origin(0, -1)
        self._names: dict[tree.Node, set[str]] = {}

    def wants(self, statement: tree.Statement, origins: Origins) -> bool:
        """Says whether a statement's arguments are music, a drawing, or come from the DATA."""
        return statement.name in PARSERS or not origins.keys().isdisjoint(self._names_in(statement))

    def starts(self, address: CodeAddress, origin: Origin | None) -> None:
        self._line, self._origin = line_of(address), origin or Origin(0, -1)

    def hears(self, keyword: str, *values: object) -> None:
        first, last = self._origin
        cells = self.table.cells[max(first, last - _MOST_SOURCES) : last + 1]
        if keyword in PARSERS:
            self._scripts.hear(keyword, values, self._line, cells)
        elif (
            keyword == "VAL" and isinstance(text := values[0], bytes) and text[:2].upper() == b"&H"
        ):
            self._hear_hex(text[2:], cells)

    def _hear_hex(self, digits: bytes, cells: list[Cell]) -> None:
        if not digits.strip() or read_number(b"&H" + digits).is_complete:
            return
        at = next(
            n for n, code in enumerate(digits) if not read_number(b"&H0%c" % code).is_complete
        )
        letter = digits[at : at + 1].decode("ascii", "replace")
        message = Message("VAL in {} needs a hex digit, and meets {}", self._line, letter)
        for cell in [cell for cell in cells if digits in cell.text][-1:]:
            offset = cell.text_offset + cell.text.index(digits) + at
            self.doubts.append(
                Doubt(cell.row.line, offset, joined(message, confusions.as_digits(letter)))
            )

    def reads(
        self, reading: Reading, entry: int, address: CodeAddress, node: tree.Variable, in_loop: bool
    ) -> Reading:
        """Asks the reader for a variable's item, and moves the cursor past it.

        `in_loop` says that a loop of known length has been reading, and is not over.
        """
        data, cells = self._state.data, self.table.cells
        is_string = self._state.settings.typed(node.name).endswith("$")
        use = DataReader.AS_STRING if is_string else DataReader.AS_NUMBER
        request = Request(use, node.name + "()" * bool(node.subscripts), line_of(address))
        is_sure = not reading.has_guessed or (in_loop and not reading.is_searching)
        try:
            data.fetch(entry, request, self._state.overflow.of_double)
            fits = True
        except BasicError:
            fits = False
        if not (place := data.place_of(entry)):
            return self._runs_out(reading, request, node, is_sure)
        cell = self.table.places[place]
        if not (fits or self._reads_past_misfit(reading, cell, request, is_sure)):
            return self.loses_place(reading)
        data.cursor.cell_contents = data.following[entry]
        first = cell.index if reading.last < 0 else reading.first
        if first not in self._runs or self._runs[first].last.index < cell.index:
            self._runs[first] = Run(first, cell, request)
        if not cell.request:
            cell.request = request
            if node is self._state.program.statement(address).arguments[0]:
                starts_again = address <= reading.reader and cells[reading.last].request != request
                cell.opening = starts_again + 2 * (address not in self._readers)
        self._readers.add(address)
        self.met.add((cell.index, address))
        return Reading(first, cell.index, address)

    def runs(self) -> list[Run]:
        return [
            run._replace(may_go_on=(run.first, run.last.index) in self._lost)
            for run in self._runs.values()
        ]

    def _runs_out(
        self, reading: Reading, request: Request, node: tree.Node, is_sure: bool
    ) -> Reading:
        """Counts one more item that a READ wants and does not get."""
        if self._traps_errors or (reading.short and not is_sure):
            return self.loses_place(reading)
        if reading.last < 0:
            message = Message("{} needs an item, and no DATA is left for it", request.describe())
            self.doubts.append(Doubt(request.line, node.offset, message))
            return self.loses_place(reading)
        cell, short = self.table.cells[reading.last], reading.short + 1
        self.loses_place(reading)
        message = Message("{} finds no item left", request.describe())
        self._add(Trouble(reading.first, cell, message, MISSING_ITEM, is_sure), "the end")
        trouble = self.troubles["the end"]
        if short > _MOST_SHORT:  # The loop has no count, and reads until it fails.
            self.troubles["the end"] = trouble._replace(surplus=MISSING_ITEM)
            return self.loses_place(reading)
        if trouble.first == reading.first:
            self.troubles["the end"] = trouble._replace(surplus=min(trouble.surplus, -short))
        return Reading(reading.first, reading.last, short=short, is_lost=not is_sure)

    def _reads_past_misfit(
        self, reading: Reading, cell: Cell, request: Request, is_sure: bool
    ) -> bool:
        """Notes an item that READ refuses, and says whether the next one is still in step."""
        if request.use == DataReader.AS_STRING or cell.item.text is None:
            return False  # The item's own form is at fault, which its pattern shows.
        shown = cell.shown(self.table.graphic)
        message = Message("{} needs a number, and meets {}", request.describe(), shown)
        is_look_alike = confusions.outline(shown).lstrip("-").replace(".", "").isdigit()
        is_mistyped = "&" in shown or 2 * sum(map(str.isdigit, shown)) >= len(shown)
        if is_look_alike or is_mistyped or reading.last < 0:
            question = confusions.as_digits(shown) if is_look_alike else None
            self._add(Trouble(cell.index, cell, joined(message, question)))
        else:
            self._add(Trouble(reading.first, cell, message, is_certain=is_sure))
        return is_look_alike

    def loses_place(self, reading: Reading) -> Reading:
        self._lost.add((reading.first, reading.last))
        return reading._replace(is_lost=True)

    def fails(self, reading: Reading, origin: Origin | None, error: BasicError) -> None:
        """Blames the DATA for an error, if the statement's values have come straight from there."""
        if origin and not (reading.has_guessed or self._traps_errors or error.line):
            cause = about(error.message, error.detail)
            message = Message("line {} would fail with this item: {}", self._line, cause)
            first = min(max(reading.first, 0), origin.first)
            self._add(Trouble(first, self.table.cells[origin.last], message), self._line)

    def origin_of_error(
        self, address: CodeAddress, error: BasicError, origins: Origins
    ) -> Origin | None:
        """Says where the argument at which a statement has failed came from."""
        location = locate(error.__traceback__)
        offset = location and location.offset
        arguments = filter(None, self._state.program.statement(address).arguments)
        failed = [node for node in arguments if offset is not None and node.offset <= offset]
        return origin_of(self._names_in(failed[-1]), origins) if failed else None

    def compares(self, reading: Reading, address: CodeAddress, origins: Origins) -> Reading:
        """Notes which item a condition looks at, and whether it finds a checksum wrong."""
        statement = self._state.program.statement(address)
        origin, bad_sum = origin_of(self._names_in(statement), origins), None
        if origin and origin.first == origin.last:
            self.table.cells[origin.last].is_tested = True
        match statement.arguments:
            case (tree.Binary("=" | "<>", left, right),) if origin:
                for total, other in ((left, right), (right, left)):
                    summed = origin_of(self._names_in(total), origins)
                    given = origin_of(self._names_in(other), origins)
                    if _is_a_sum(summed, reading) and not _is_a_sum(given, reading) and summed:
                        bad_sum = self._bad_sum(line_of(address), summed, total, other)
        return reading._replace(bad_sum=bad_sum) if bad_sum or reading.bad_sum else reading

    def _bad_sum(self, line: int, origin: Origin, *sides: tree.Expression) -> Trouble | None:
        with suppress(BasicError):
            found, wanted = (runnable(Translator(self._context, *ALONE), side)() for side in sides)
            if isinstance(found, bytes) or isinstance(wanted, bytes):
                return None
            if wanted and found != wanted:
                cell = self.table.cells[origin.first]
                message = Message(
                    "the checksum in {} adds the items from here to line {}, and gets {}, not {}",
                    line, self.table.cells[origin.last].row.line, f"{found:g}", f"{wanted:g}",
                )  # fmt: skip
                return Trouble(origin.first, cell, message)
        return None

    def ends(self, reading: Reading) -> None:
        if reading.bad_sum:
            self._add(reading.bad_sum)
            self.loses_place(reading)

    def _add(self, trouble: Trouble, key: object = None) -> None:
        known = self.troubles.get(key := key or trouble.cell)
        if not (known and known.is_certain):
            self.troubles[key] = trouble

    def _names_in(self, node: tree.Node) -> set[str]:
        if node not in self._names:
            roots = node.arguments if isinstance(node, tree.Statement) else [node]
            variables = (each for each in tree.walk(roots) if isinstance(each, tree.Variable))
            self._names[node] = {name_of(self._state, variable) for variable in variables}
        return self._names[node]


def _is_a_sum(origin: Origin | None, reading: Reading) -> bool:
    """Says whether a value comes from several items, up to the latest or the one before it."""
    return (
        origin is not None and origin.first + _LEAST_SUMMED - 1 <= origin.last >= reading.last - 1
    )
