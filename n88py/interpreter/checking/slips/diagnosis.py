"""Weighs the clues about the DATA against what the dry run showed, and decides on the notes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate

from n88py.interpreter.checking.slips.clues import (
    CONCLUSIVE,
    EXTRA_ITEM,
    MISSING_ITEM,
    MISSING_LINE,
    Clue,
)
from n88py.interpreter.checking.slips.reads import Failure, Reads, Run
from n88py.interpreter.checking.slips.table import Cell, Row, Table
from n88py.messages import Message, joined

_LEAST_TO_BLAME, _LEAST_TO_CONFIRM = 1, 6
"""A failure is blamed on a row that has this much against it. An unsure failure needs more."""
_MOST_FAILURES = 50
"""Each failure may send us through all the rows, so only this many are followed up."""


class Diagnosis:
    def __init__(self, table: Table, reads: Reads, gaps: list[Clue], is_complete: bool) -> None:
        """The dry run `is_complete` if it came to every READ."""
        self._cells, self._rows, self._reads = table.cells, table.rows, reads
        self._gaps, self._is_complete = gaps, is_complete
        self._starts = {run.first for run in reads.runs()}
        """A run of READs starts at each of these cells, after RESTORE or at the very first."""
        self._counted: set[int] = set()
        """The READs take just as many items as these lines have, so none is missing or extra."""
        self._clues = list(gaps)

    def add(self, clues: Iterable[Clue]) -> None:
        """Adds up the clues that suggest the same slip. One with an exact place speaks for all."""
        alike: defaultdict[object, dict[str, Clue]] = defaultdict(dict)
        for clue in sorted(clues, key=lambda clue: clue.weight):
            slip = clue.line, clue.surplus, None if clue.surplus else clue.offset
            alike[slip][clue.message.template] = clue
        for each in alike.values():
            found = sorted(each.values(), key=lambda clue: -clue.weight)
            start, weight = min(clue.offset for clue in found), sum(clue.weight for clue in found)
            exact = (c for c in found if c.offset > start and c.weight >= _LEAST_TO_CONFIRM / 2)
            if weight >= _LEAST_TO_BLAME:
                self._clues.append(next(exact, found[0])._replace(weight=weight))

    def notes(self) -> Iterator[Clue | None]:
        """Yields the notes, and None whenever the work can be paused."""
        failures = list(self._reads.failures.values())
        for run in self._reads.runs():
            if not run.may_go_on and (ending := self._ending(run)):
                failures.append(ending)
            yield None
        self._drop_disproved()
        notes: dict[tuple[int, int], Clue] = {}
        for failure in failures[:_MOST_FAILURES]:
            yield None
            if note := self._blame(failure):
                notes.setdefault(note[:2], note)
        for clue in self._reads.without_data:
            notes.setdefault(clue[:2], clue)
            if len(self._gaps) == 1:
                gap = self._gaps[0]
                notes.setdefault(gap[:2], gap._replace(message=joined(gap.message, clue.message)))
        yield from notes.values()
        explained = {note.line for note in notes.values()}
        for clue in self._clues:
            if clue.weight >= CONCLUSIVE and clue.line not in explained:
                explained.add(clue.line)
                yield clue

    def _drop_disproved(self) -> None:
        """Drops the clues to a wrong count where the READs come out even, unless two cancel."""
        cleared = {clue for clue in self._clues if clue.surplus and clue.line in self._counted}
        strong = {clue for clue in cleared if clue.weight >= CONCLUSIVE}
        if sorted(clue.surplus for clue in strong) == [MISSING_ITEM, EXTRA_ITEM]:
            cleared -= strong
        self._clues = [clue for clue in self._clues if clue not in cleared]
        self._clues.sort(key=lambda clue: -clue.weight)

    def _rows_between(self, first: int, last: Cell) -> list[Row]:
        return self._rows[self._cells[first].row.index : last.row.index + 1]

    def _ending(self, run: Run) -> Failure | None:
        """Looks at where a run of READs has ended, which should be at the end of a table."""
        first, cell, cells, read = run.first, run.last, self._cells, run.request.describe()
        row = cell.row
        start, end = row.cells[0].index, row.cells[-1].index + 1
        left = [other for other in cells[cell.index + 1 : end] if not other.is_empty]
        has_crossed = first < start and start in self._starts and not cell.is_tested
        if has_crossed and (left or cell.index == start):
            message = Message("{} runs on into the next table, in line {}", read, row.line)
            is_certain = cell.index == start and len(left) > 1
            return Failure(first, cells[start - 1], message, start - cell.index - 1, is_certain)
        is_last_row = end == len(cells) or end in self._starts
        if not left and is_last_row:
            if not any(each.is_tested for each in self._rows_between(first, cell)):
                self._counted.update(each.line for each in self._rows_between(first, cell))
            return None
        spare, *others = left or cells[end].row.cells
        if spare.request or (others and not left):
            return None
        message = Message("{} stops before the last item", read)
        is_certain = self._is_complete and is_last_row and not (others or cell.is_tested)
        return Failure(first, spare, message, EXTRA_ITEM, is_certain)

    def _blame(self, failure: Failure) -> Clue | None:
        """Returns a note on the row that has most likely caused a failure."""
        cell = failure.cell
        if failure.first == cell.index and not failure.surplus:
            return Clue(cell.row.line, cell.offset, failure.message)
        has_sentinel = any(row.is_tested for row in self._rows_between(failure.first, cell))
        if has_sentinel:  # READs that have missed their sentinel cannot tell how much is missing.
            failure = failure._replace(surplus=max(failure.surplus, MISSING_ITEM))
        shifts = [failure.surplus] if failure.surplus else [MISSING_ITEM, EXTRA_ITEM]
        rows = {shift: self._shifting_rows(failure, shift) for shift in shifts}
        weight, suspect = self._suspect(failure, rows)

        def note(line: int, offset: int, *clauses: Message) -> Clue:
            sign = Message("in line {}, {}", cell.row.line, failure.message)
            sign = failure.message if line == cell.row.line else sign
            return Clue(line, offset, joined(*clauses, sign))

        if suspect and weight >= _LEAST_TO_CONFIRM:
            return note(suspect.line, suspect.offset, suspect.message)
        if not failure.is_certain:
            return None
        if not failure.surplus:
            if suspect and weight > _LEAST_TO_CONFIRM / 2:
                return note(suspect.line, suspect.offset, suspect.message)
            hint = Message("the slip is here, or in the items before it")
            return Clue(cell.row.line, cell.offset, joined(failure.message, hint))
        suspects = rows[failure.surplus]
        miscount = _miscount(failure.surplus, suspects[0].line, suspects[-1].line)
        if suspect and weight >= _LEAST_TO_BLAME:
            return note(suspect.line, suspect.offset, miscount, suspect.message)
        return note(suspects[-1].line, suspects[-1].start, miscount)

    def _suspect(
        self, failure: Failure, rows: Mapping[int, list[Row]]
    ) -> tuple[float, Clue | None]:
        """Returns the clue that best explains a failure, after its weight."""
        lines = {shift: {row.line for row in each} for shift, each in rows.items()}
        taken = self._rows_between(failure.first, failure.cell)
        beside = {line for row in taken for line in (row.line, row.next_line)}
        lacks_several = failure.surplus < MISSING_ITEM

        def weight(clue: Clue) -> float:
            if clue.surplus == MISSING_LINE:
                if clue.line in beside:
                    return clue.weight * (failure.surplus <= 0) * (2 if lacks_several else 1)
                return clue.weight * (lacks_several and len(self._gaps) == 1)
            if not clue.surplus or not taken[0].line <= clue.line <= taken[-1].line:
                return 0
            if clue.line in lines.get(clue.surplus, ()):
                return clue.weight
            # Only a strong clue counts against a row that the READs seem to clear.
            is_strong = clue.weight >= CONCLUSIVE and clue.surplus * failure.surplus >= 0
            return clue.weight * is_strong

        return max(((weight(clue), clue) for clue in self._clues), default=(0, None))

    def _shifting_rows(self, failure: Failure, shift: int) -> list[Row]:
        """Returns the rows in which a missing or an extra item would best explain the READs.

        A row tends to start where a READ or a loop does. After the slip, it starts one item off.
        """
        cells, rows = self._cells, self._rows_between(failure.first, failure.cell)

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
