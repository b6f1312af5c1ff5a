"""Finds the slips that a typist makes and that still parse: in DATA, music, drawings and loops."""

from bisect import bisect
from collections.abc import Iterator, Mapping

from n88py.compiler.builder import Context
from n88py.compiler.control_flow import Block
from n88py.interpreter.checking.slips import lines, patterns
from n88py.interpreter.checking.slips.doubts import ENOUGH, Doubt
from n88py.interpreter.checking.slips.partners import Partners
from n88py.interpreter.checking.slips.reads import Reads
from n88py.interpreter.checking.slips.rehearsal import Rehearsal
from n88py.interpreter.checking.slips.scripts import Scripts
from n88py.interpreter.checking.slips.table import Table
from n88py.interpreter.checking.slips.uses import Uses
from n88py.interpreter.checking.slips.verdict import Verdict
from n88py.messages import Message, joined
from n88py.runtime.code_address import CodeAddress, line_of
from n88py.runtime.settings import Settings
from n88py.storage.formats.listing import Listing

_NEAR = 6
"""A fault within this many lines of a gap suggests that a line was skipped there."""


class Slips:
    """This is given every statement in order, and then asked for its notes."""

    def __init__(self, context: Context, listing: Listing) -> None:
        """The context must be that of a spare machine, since the program is rehearsed on it."""
        self._context, self._listing, self._program = context, listing, context.state.program
        self._table = Table(listing.graphic)
        self._scripts = Scripts(context, self._table)
        self._partners = Partners(self._program)
        self._reads: set[CodeAddress] = set()
        self._names: set[str] = set()
        self._statements = 0

    def add(self, block: Block) -> None:
        statement = block.statement
        self._statements += 1
        self._names.add(statement.name)
        if statement.name == "READ":
            self._reads.add(block.address)
        line = line_of(block.address)
        self._table.add(block.address, statement, line_of(self._program.after_line(line)))
        self._scripts.add(line, statement)
        self._partners.add(block)

    def notes(
        self, missing: Mapping[int, Message], lacking: Mapping[int, Message]
    ) -> Iterator[Doubt | None]:
        """Yields the notes, and None whenever the work can be paused.

        Jumps go to the `missing` lines, and the `lacking` lines need something that is not there.
        Each has a message that says so.
        """
        gaps = lines.gaps(self._program.numbers)
        signs = dict(lacking)
        for doubt in self._partners.doubts():
            if doubt:
                signs.setdefault(doubt.line, doubt.message)
            yield doubt if doubt and doubt.weight >= ENOUGH else None
        yield from self._skipped_lines(gaps, missing, signs)
        yield from lines.out_of_order(self._listing.origins)
        yield from lines.uneven_strings(self._program)
        yield from lines.unused_counters(self._program)
        yield from self._in_data(gaps)

    def _skipped_lines(
        self,
        gaps: Mapping[int, Doubt],
        missing: Mapping[int, Message],
        signs: Mapping[int, Message],
    ) -> Iterator[Doubt]:
        numbers = self._program.numbers
        for number, gap in gaps.items():
            at = bisect(numbers, number)
            near = sorted(numbers[max(at - _NEAR, 0) : at + _NEAR], key=lambda n: abs(n - number))
            causes = [Message("in line {}, {}", n, signs[n]) for n in near if n in signs]
            if cause := missing.get(number) or (gap.weight > _NEAR and next(iter(causes), None)):
                yield gap._replace(message=joined(gap.message, cause))

    def _in_data(self, gaps: Mapping[int, Doubt]) -> Iterator[Doubt | None]:
        table = self._table
        reads = Reads(self._context.state, table, traps_errors="ON ERROR GOTO" in self._names)
        uses = Uses(self._context, reads, self._scripts)
        rehearsal = Rehearsal(self._context, reads, uses, self._statements)
        if self._reads or self._scripts.are_used:
            self._context.state.settings = Settings()
            yield from rehearsal.run()
        beside = {line for cell in table.cells for line in (cell.row.line, cell.row.next_line)}
        doubts = [*(gap for gap in gaps.values() if gap.line in beside), *reads.doubts]
        for rows in table.blocks:
            doubts += patterns.in_counts(rows)
            for cells in patterns.families(rows):
                for found in patterns.Family(cells, table.graphic).looks():
                    doubts += found
                    yield None
        verdict = Verdict(table, doubts, reads.runs(), self._reads <= rehearsal.visited)
        yield from verdict.notes(reads.troubles.values())
        yield from self._scripts.doubts()
