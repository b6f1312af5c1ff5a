"""Follows the READs of a dry run, and keeps what goes wrong with them."""

from typing import NamedTuple

from n88py.interpreter.checking.slips.clues import MISSING_ITEM, Clue
from n88py.interpreter.checking.slips.table import Cell, Table
from n88py.messages import Message, joined
from n88py.runtime.code_address import CodeAddress, line_of
from n88py.runtime.data import DataReader, Request
from n88py.runtime.errors import BasicError
from n88py.runtime.state import State
from n88py.syntax import confusions, tree

_MOST_SHORT = 100
"""A loop that asks for this many items too many has no count, and reads until it fails."""
_THE_END = "the end of the DATA"


class Failure(NamedTuple):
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

    def guessing(self, about_an_item: bool) -> "Reading":
        return self._replace(has_guessed=True, is_searching=self.is_searching or about_an_item)


class Reads:
    def __init__(self, state: State, table: Table, traps_errors: bool) -> None:
        self._state, self.table, self.traps_errors = state, table, traps_errors
        self.failures: dict[object, Failure] = {}
        self.without_data: list[Clue] = []
        """Each of these READs finds no item at all."""
        self.met: set[tuple[int, CodeAddress]] = set()
        """Each of these cells has been met by that READ."""
        self._readers: set[CodeAddress] = set()
        self._runs: dict[int, Run] = {}
        self._lost: set[tuple[int, int]] = set()
        """The place was lost in a run that had come from one of these cells to the other."""

    def read(
        self, reading: Reading, address: CodeAddress, node: tree.Variable, in_loop: bool
    ) -> Reading:
        """Asks the reader for a variable's item, and moves the cursor past it if there is one.

        `in_loop` says that a loop of known length has been reading, and is not over.
        """
        data = self._state.data
        entry = data.cursor.cell_contents
        is_string = self._state.settings.typed(node.name).endswith("$")
        use = DataReader.AS_STRING if is_string else DataReader.AS_NUMBER
        request = Request(use, node.name + "()" * bool(node.subscripts), line_of(address))
        is_sure = not reading.is_searching and (in_loop or not reading.has_guessed)
        try:
            data.fetch(entry, request, self._state.overflow.of_double)
            fits = True
        except BasicError:
            fits = False
        if not (place := data.place_of(entry)):
            # An error routine may be the program's way to find the end of its DATA.
            is_sure = is_sure and (in_loop or not self.traps_errors)
            return self._run_out(reading, request, node, is_sure)
        cell = self.table.places[place]
        if not (fits or self._go_past_misfit(reading, cell, request, is_sure)):
            return self.lose_place(reading)
        data.cursor.cell_contents = data.following[entry]
        first = cell.index if reading.last < 0 else reading.first
        if first not in self._runs or self._runs[first].last.index < cell.index:
            self._runs[first] = Run(first, cell, request)
        if not cell.request and node is self._state.program.statement(address).arguments[0]:
            is_other = self.table.cells[reading.last].request != request
            starts_a_record = is_other and address <= reading.reader
            cell.opening = starts_a_record + 2 * (address not in self._readers)
        cell.request = cell.request or request
        self._readers.add(address)
        self.met.add((cell.index, address))
        return Reading(first, cell.index, address)

    def lose_place(self, reading: Reading) -> Reading:
        self._lost.add((reading.first, reading.last))
        return reading._replace(is_lost=True)

    def add(self, failure: Failure, key: object = None) -> None:
        """Keeps one failure for each cell or other key, and prefers one that is certain."""
        known = self.failures.get(key := key or failure.cell)
        if not (known and known.is_certain):
            self.failures[key] = failure

    def runs(self) -> list[Run]:
        return [
            run._replace(may_go_on=(run.first, run.last.index) in self._lost)
            for run in self._runs.values()
        ]

    def _run_out(
        self, reading: Reading, request: Request, node: tree.Node, is_sure: bool
    ) -> Reading:
        """Counts one more item that a READ wants and does not get."""
        lost, short = self.lose_place(reading), reading.short + 1
        if reading.last < 0 and not self.traps_errors:
            message = Message("{} needs an item, and no DATA is left for it", request.describe())
            self.without_data.append(Clue(request.line, node.offset, message))
        if reading.last < 0 or (reading.short and not is_sure):
            return lost
        message = Message("{} finds no item left", request.describe())
        cell = self.table.cells[reading.last]
        self.add(Failure(reading.first, cell, message, MISSING_ITEM, is_sure), _THE_END)
        failure = self.failures[_THE_END]
        if failure.first != reading.first or not is_sure:
            return lost
        surplus = MISSING_ITEM if short > _MOST_SHORT else min(failure.surplus, -short)
        self.failures[_THE_END] = failure._replace(surplus=surplus)
        return Reading(reading.first, reading.last, short=short, is_lost=short > _MOST_SHORT)

    def _go_past_misfit(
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
            self.add(Failure(cell.index, cell, joined(message, question)))
        else:
            self.add(Failure(reading.first, cell, message, is_certain=is_sure))
        return is_look_alike
