"""Finds the slips that a typist makes and that still parse: in DATA, music, drawings and loops."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping

from n88py.compiler.builder import Context
from n88py.compiler.control_flow import Block
from n88py.interpreter.checking.slips import lines, patterns
from n88py.interpreter.checking.slips.clues import CONCLUSIVE, Clue
from n88py.interpreter.checking.slips.diagnosis import Diagnosis
from n88py.interpreter.checking.slips.dry_run import DryRun
from n88py.interpreter.checking.slips.partners import Partners
from n88py.interpreter.checking.slips.reads import Reads
from n88py.interpreter.checking.slips.scripts import PARSERS, Scripts
from n88py.interpreter.checking.slips.table import Table
from n88py.interpreter.checking.slips.uses import Uses
from n88py.messages import Message, joined
from n88py.runtime.code_address import CodeAddress, line_of
from n88py.runtime.settings import Settings
from n88py.storage.formats.listing import Listing

_NEAR = 6
"""A fault within this many lines of a gap suggests that a line was skipped there."""


class Slips:
    """This is given every statement in order, and then asked for its notes."""

    def __init__(self, context: Context, listing: Listing) -> None:
        """The context must be that of a spare machine, since the dry run uses it."""
        self._context, self._listing, self._program = context, listing, context.state.program
        self._table = Table(listing.graphic)
        self._scripts = Scripts(context, self._table)
        self._partners = Partners(self._program)
        self._addresses: defaultdict[str, list[CodeAddress]] = defaultdict(list)
        """The statements of each name stand at these addresses."""

    def add(self, block: Block) -> None:
        statement = block.statement
        self._addresses[statement.name].append(block.address)
        line = line_of(block.address)
        self._table.add(block.address, statement, line_of(self._program.after_line(line)))
        self._scripts.add(line, statement)
        self._partners.add(block)

    def notes(
        self, missing: Mapping[int, Message], lacking: Mapping[int, Message]
    ) -> Iterator[Clue | None]:
        """Yields the notes, and None whenever the work can be paused.

        Jumps go to the `missing` lines, and the `lacking` lines need something that is not there.
        Each has a message that says so.
        """
        gaps, signs = lines.gaps(self._program.numbers), dict(lacking)
        for clue in self._partners.clues():
            if clue:
                signs.setdefault(clue.line, clue.message)
            yield clue if clue and clue.weight >= CONCLUSIVE else None
        for address in self._addresses["FOR"]:
            yield lines.unused_counter(self._program, address)
        yield from lines.out_of_order(self._listing.origins)
        yield from self._skipped_lines(gaps, missing, signs)
        yield from self._in_data(gaps)

    def _skipped_lines(
        self,
        gaps: Mapping[int, Clue],
        missing: Mapping[int, Message],
        signs: Mapping[int, Message],
    ) -> Iterator[Clue | None]:
        numbers = self._program.numbers
        for number, gap in gaps.items():
            at = bisect(numbers, number)
            near = sorted(numbers[max(at - _NEAR, 0) : at + _NEAR], key=lambda n: abs(n - number))
            causes = [Message("in line {}, {}", n, signs[n]) for n in near if n in signs]
            cause = missing.get(number) or (gap.weight > _NEAR and next(iter(causes), None))
            yield gap._replace(message=joined(gap.message, cause)) if cause else None

    def _in_data(self, gaps: Mapping[int, Clue]) -> Iterator[Clue | None]:
        table, addresses = self._table, self._addresses
        reads = Reads(self._context.state, table, traps_errors=bool(addresses["ON ERROR GOTO"]))
        uses = Uses(self._context, reads, self._scripts)
        dry_run = DryRun(self._context, reads, uses, sum(map(len, addresses.values())))
        if addresses["READ"] or any(addresses[name] for name in PARSERS):
            self._context.state.settings = Settings()
            yield from dry_run.run()
        is_complete = dry_run.visited.issuperset(addresses["READ"])
        diagnosis = Diagnosis(table, reads, list(gaps.values()), is_complete)
        for rows in table.blocks:
            clues = list(patterns.in_counts(rows))
            for cells in patterns.groups(rows):
                yield None
                clues += patterns.Group(cells, table.graphic).clues()
            diagnosis.add(clues)
        yield from diagnosis.notes()
        yield from self._scripts.clues()
