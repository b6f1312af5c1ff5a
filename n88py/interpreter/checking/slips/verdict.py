"""Weighs the doubts about the DATA against what the rehearsal showed, and decides on the notes."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, islice

from n88py.interpreter.checking.slips.doubts import (
    ENOUGH,
    EXTRA_ITEM,
    MISSING_ITEM,
    MISSING_LINE,
    Doubt,
)
from n88py.interpreter.checking.slips.reads import Run, Trouble
from n88py.interpreter.checking.slips.table import Row, Table
from n88py.messages import Message, joined

_LEAST_TO_BLAME, _LEAST_TO_CONFIRM = 1, 6
"""A trouble is blamed on a row that has this much against it. An unsure trouble needs more."""
_MOST_TROUBLES = 50
"""Each trouble may send us through all the rows, so only this many are followed up."""


class Verdict:
    def __init__(
        self, table: Table, doubts: Iterable[Doubt], runs: list[Run], is_complete: bool
    ) -> None:
        """The rehearsal `is_complete` if it came to every READ."""
        self._cells, self._is_complete = table.cells, is_complete
        self._starts = {run.first for run in runs}
        """A run of READs starts at each of these cells, after RESTORE or at the very first."""
        self._counted: set[int] = set()
        """The READs take just as many items as these lines have, so none is missing or extra."""
        self._endings = list(filter(None, (self._ending(run) for run in runs if not run.may_go_on)))
        cases = _cases(doubts)
        cleared = {case for case in cases if case.surplus and case.line in self._counted}
        strong = {
            case for case in cleared if case.weight >= ENOUGH and case.surplus != MISSING_LINE
        }
        if sorted(case.surplus for case in strong) == [MISSING_ITEM, EXTRA_ITEM]:  # They cancel.
            cleared -= strong
        self._cases = [case for case in cases if case not in cleared]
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

    def _ending(self, run: Run) -> Trouble | None:
        """Looks at where a run of READs has ended, which should be at the end of a table."""
        first, cell, cells, read = run.first, run.last, self._cells, run.request.describe()
        row = cell.row
        start, end = row.cells[0].index, row.cells[-1].index + 1
        left = [other for other in cells[cell.index + 1 : end] if not other.is_empty]
        has_crossed = first < start and start in self._starts and not cell.is_tested
        if has_crossed and (left or cell.index == start):
            message = Message("{} runs on into the next table, in line {}", read, row.line)
            is_certain = cell.index == start and len(left) > 1
            return Trouble(first, cells[start - 1], message, start - cell.index - 1, is_certain)
        is_last_row = end == len(cells) or end in self._starts
        if not left and is_last_row:
            if not any(each.is_tested for each in cells[first:end]):
                self._counted.update(each.row.line for each in cells[first:end])
            return None
        spare, *others = left or cells[end].row.cells
        if spare.request or (others and not left):
            return None
        message = Message("{} stops before the last item", read)
        is_certain = self._is_complete and is_last_row and not (others or cell.is_tested)
        return Trouble(first, spare, message, EXTRA_ITEM, is_certain)

    def _blame(self, trouble: Trouble) -> Doubt | None:
        """Returns a note on the row that has most likely caused a trouble."""
        cell, cells = trouble.cell, self._cells
        if trouble.first == cell.index and not trouble.surplus:
            return Doubt(cell.row.line, cell.offset, trouble.message)
        has_sentinel = any(each.is_tested for each in cells[trouble.first : cell.index + 1])
        if has_sentinel:  # READs that have missed their sentinel cannot tell how much is missing.
            trouble = trouble._replace(surplus=max(trouble.surplus, MISSING_ITEM))
        shifts = [trouble.surplus] if trouble.surplus else [MISSING_ITEM, EXTRA_ITEM]
        rows = {shift: self._shifting_rows(trouble, shift) for shift in shifts}
        weight, suspect = self._suspect(trouble, rows)

        def note(line: int, offset: int, *clauses: Message) -> Doubt:
            sign = Message("in line {}, {}", cell.row.line, trouble.message)
            sign = trouble.message if line == cell.row.line else sign
            return Doubt(line, offset, joined(*clauses, sign))

        if suspect and weight >= _LEAST_TO_CONFIRM:
            return note(suspect.line, suspect.offset, suspect.message)
        if not trouble.is_certain:
            return None
        if not trouble.surplus:
            if suspect and weight > _LEAST_TO_CONFIRM / 2:
                return note(suspect.line, suspect.offset, suspect.message)
            hint = Message("the slip is here, or in the items before it")
            return Doubt(cell.row.line, cell.offset, joined(trouble.message, hint))
        suspects = rows[trouble.surplus]
        miscount = _miscount(trouble.surplus, suspects[0].line, suspects[-1].line)
        if suspect and weight >= _LEAST_TO_BLAME:
            return note(suspect.line, suspect.offset, miscount, suspect.message)
        return note(suspects[-1].line, suspects[-1].start, miscount)

    def _suspect(
        self, trouble: Trouble, rows: Mapping[int, list[Row]]
    ) -> tuple[float, Doubt | None]:
        """Returns the case that best explains a trouble, after its weight."""
        lines = {shift: {row.line for row in each} for shift, each in rows.items()}

        def weight(case: Doubt) -> float:
            if case.surplus == MISSING_LINE:
                return case.weight * (trouble.surplus <= 0) * (2 if trouble.surplus < -1 else 1)
            if not case.surplus or case.line > trouble.cell.row.line:
                return 0
            if case.line in lines.get(case.surplus, ()):
                return case.weight
            # Only a strong doubt counts against a row that the READs seem to clear.
            return case.weight * (case.weight >= ENOUGH and case.surplus * trouble.surplus >= 0)

        start = bisect_left(self._lines, self._cells[trouble.first].row.line)
        cases = self._cases[start : bisect_right(self._lines, trouble.cell.row.next_line)]
        return max(((weight(case), case) for case in cases), default=(0, None))

    def _shifting_rows(self, trouble: Trouble, shift: int) -> list[Row]:
        """Returns the rows in which a missing or an extra item would best explain the READs.

        A row tends to start where a READ or a loop does. After the slip, it starts one item off.
        """
        cells = self._cells
        taken = cells[trouble.first : trouble.cell.index + 1]
        rows = list(dict.fromkeys(cell.row for cell in taken))

        def gain(row: Row) -> int:
            start = row.cells[0].index
            shifted = cells[start - shift].opening if start - shift < len(cells) else 0
            return cells[start].opening - shifted

        scores = list(accumulate(map(gain, rows[1:]), initial=0))
        best = max(scores)
        return [row for row, score in zip(rows, scores, strict=True) if score == best]


def _miscount(surplus: int, first: int, last: int) -> Message:
    where = Message("this row") if first == last else Message("lines {} to {}", first, last)
    if surplus == EXTRA_ITEM:
        return Message("there seems to be an item too many in {}", where)
    if surplus == MISSING_ITEM:
        return Message("an item seems to be missing from {}", where)
    return Message("{} items seem to be missing in or next to {}", -surplus, where)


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
