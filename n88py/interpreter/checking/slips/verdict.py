"""Weighs the doubts about the DATA against what the rehearsal showed, and decides on the notes."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice

from n88py.interpreter.checking.slips.doubts import (
    ENOUGH,
    EXTRA_ITEM,
    MISSING_ITEM,
    MISSING_LINE,
    Doubt,
)
from n88py.interpreter.checking.slips.table import Cell, Row, Table
from n88py.interpreter.checking.slips.witness import Trouble
from n88py.messages import Message, joined

_LEAST_TO_BLAME, _LEAST_TO_CONFIRM = 1, 6
"""A trouble is blamed on a row that has this much against it. An unsure trouble needs more."""
_MOST_TROUBLES = 50
"""Each trouble may send us through all the rows, so only this many are followed up."""


class Verdict:
    def __init__(self, table: Table, doubts: Iterable[Doubt], is_complete: bool) -> None:
        """The rehearsal `is_complete` if it came to every READ."""
        self._cells, self._is_complete = table.cells, is_complete
        self._starts = {cell.first for cell in table.cells if cell.request}
        """A run of READs starts at each of these cells, after RESTORE or at the very first."""
        self._counted: set[int] = set()
        """The READs take just as many items as these lines have, so none is missing or extra."""
        self._endings = [trouble for cell in table.cells if (trouble := self._ending(cell))]
        self._cases = _cases(d for d in doubts if not (d.surplus and d.line in self._counted))
        self._lines = [case.line for case in self._cases]

    def notes(self, troubles: Iterable[Trouble]) -> Iterator[Doubt]:
        notes: dict[tuple[int, int], Doubt] = {}
        for trouble in islice([*troubles, *self._endings], _MOST_TROUBLES):
            if note := self._blame(trouble):
                notes.setdefault(note[:2], note)
        explained = {note.line for note in notes.values()}
        for case in sorted(self._cases, key=lambda case: -case.weight):
            if case.weight >= ENOUGH and case.line not in explained:
                explained.add(case.line)
                notes[case[:2]] = case
        yield from notes.values()

    def _ending(self, cell: Cell) -> Trouble | None:
        """Looks at where a run of READs has ended, which should be at the end of a table."""
        if not (cell.may_be_last and cell.request):
            return None
        row, cells, read = cell.row, self._cells, cell.request.describe()
        start, end = row.cells[0].index, row.cells[-1].index + 1
        if cell.first < start and start in self._starts and not cell.is_tested:
            message = Message("{} runs on into the next table, in line {}", read, row.line)
            is_certain = cell.index == start and len(row.cells) > 2
            return Trouble(cell.first, cells[start - 1], message, MISSING_ITEM, is_certain)
        left = [other for other in cells[cell.index + 1 : end] if not other.is_empty]
        is_last_row = end == len(cells) or end in self._starts
        if not left and is_last_row:
            taken = cells[cell.first : end]
            if not any(each.is_tested for each in taken):
                self._counted.update(each.row.line for each in taken)
            return None
        spare, *others = left or cells[end].row.cells
        if spare.request or len(others) > (len(row.cells) if left else 0):
            return None
        message = Message("{} stops before the last item", read)
        is_certain = self._is_complete and is_last_row and not (others or cell.is_tested)
        return Trouble(cell.first, spare, message, EXTRA_ITEM, is_certain)

    def _blame(self, trouble: Trouble) -> Doubt | None:
        """Returns a note on the row that has most likely caused a trouble."""
        cell, first = trouble.cell, self._cells[trouble.first]
        shifts = [trouble.surplus] if trouble.surplus else [MISSING_ITEM, EXTRA_ITEM]
        rows = {shift: self._shifting_rows(trouble, shift) for shift in shifts}
        lines = {shift: {row.line for row in rows[shift]} for shift in shifts}
        start, stop = (
            bisect_left(self._lines, first.row.line),
            bisect_right(self._lines, cell.row.line),
        )

        def weight(case: Doubt) -> float:
            if case.surplus == MISSING_LINE:
                return case.weight * (trouble.surplus <= 0)
            if case.surplus not in shifts or first is cell:
                return 0
            # A weak doubt is no evidence in a row that the READs have cleared.
            return case.weight if case.line in lines[case.surplus] else case.weight - ENOUGH + 2

        suspect = max(self._cases[start:stop], key=lambda c: (weight(c), c.line), default=None)
        sign = Message("in line {}, {}", cell.row.line, trouble.message)
        if suspect and weight(suspect) >= (
            _LEAST_TO_BLAME if trouble.is_certain else _LEAST_TO_CONFIRM
        ):
            if trouble.surplus or suspect.weight >= _LEAST_TO_CONFIRM / 2:
                sign = trouble.message if suspect.line == cell.row.line else sign
                return suspect._replace(message=joined(suspect.message, sign))
        if not trouble.is_certain:
            return None
        if not trouble.surplus:
            return Doubt(cell.row.line, cell.offset, trouble.message)
        suspects = rows[trouble.surplus]
        low, high = suspects[0].line, suspects[-1].line
        if trouble.surplus == MISSING_ITEM:
            here = Message("an item seems to be missing from this row")
            there = Message("an item seems to be missing from lines {} to {}", low, high)
        else:
            here = Message("this row seems to have an item too many")
            there = Message("lines {} to {} seem to have an item too many", low, high)
        sign = trouble.message if high == cell.row.line else sign
        return Doubt(high, suspects[-1].start, joined(here if low == high else there, sign))

    def _shifting_rows(self, trouble: Trouble, shift: int) -> list[Row]:
        """Returns the rows in which a missing or an extra item would best explain the READs.

        A row tends to start where a READ or a loop does. After the slip, it starts one item off.
        """
        cells = self._cells
        rows = list(
            dict.fromkeys(cell.row for cell in cells[trouble.first : trouble.cell.index + 1])
        )

        def gain(row: Row) -> int:
            start = row.cells[0].index
            return cells[start].opening - sum(
                c.opening for c in cells[start - shift : start - shift + 1]
            )

        scores = list(accumulate(map(gain, rows[1:]), initial=0))
        best = max(scores)
        return [row for row, score in zip(rows, scores, strict=True) if score == best]


def _cases(doubts: Iterable[Doubt]) -> list[Doubt]:
    """Adds up the doubts that suggest the same slip. One that has an exact place speaks for all."""
    alike: defaultdict[object, dict[str, Doubt]] = defaultdict(dict)
    for doubt in sorted(doubts, key=lambda doubt: doubt.weight):
        slip = doubt.line, doubt.surplus, None if doubt.surplus else doubt.offset
        alike[slip][doubt.message.template] = doubt
    cases = []
    for each in alike.values():
        found = sorted(each.values(), key=lambda doubt: -doubt.weight)
        start = min(doubt.offset for doubt in found)
        exact = (d for d in found if d.offset > start and d.weight >= _LEAST_TO_CONFIRM / 2)
        cases.append(next(exact, found[0])._replace(weight=sum(doubt.weight for doubt in found)))
    return sorted(cases)
