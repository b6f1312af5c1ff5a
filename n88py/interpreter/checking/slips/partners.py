"""Finds the NEXT, WEND and RETURN that have lost their partners, from the control-flow graph."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial

from n88py.compiler.control_flow import Block
from n88py.compiler.declarations import Effect
from n88py.interpreter.checking.slips.clues import Clue
from n88py.messages import Message
from n88py.runtime import structure
from n88py.runtime.code_address import CodeAddress, line_of
from n88py.runtime.program import Program
from n88py.runtime.settings import Settings
from n88py.syntax import tree

_FARTHEST = 300
"""The search for a NEXT's FOR gives up, and says nothing, after this many statements."""
_TRAPS = ("ON EVENT GOSUB", "ON TIME GOSUB")
_ALL_ALIKE = Settings()


class Partners:
    """In this graph a GOSUB leads to the statement after it, if its subroutine can return."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._ways: dict[CodeAddress, list[CodeAddress]] = {}
        self._sources: defaultdict[CodeAddress, list[CodeAddress]] = defaultdict(list)
        self._calls: dict[CodeAddress, list[CodeAddress]] = {}
        self._callers: defaultdict[CodeAddress, list[CodeAddress]] = defaultdict(list)
        self._likely_for = cache(partial(structure.likely_for, program, _ALL_ALIKE))
        self._counters: set[str | None] = {None}
        self._named: defaultdict[str, list[CodeAddress]] = defaultdict(list)

    def add(self, block: Block) -> None:
        address, statement = block.address, block.statement
        calls = [step.next for step in block.exits if step.enters_subroutine and step.next]
        ways = [step.next for step in block.exits if step.next and not step.enters_subroutine]
        if statement.name in _TRAPS:
            calls = sorted(block.settings_after.controls)
        if calls or block.faults:
            ways = [block.after]
        if statement.name == "ON GOTO":  # Most programs make sure that it does jump.
            ways = [way for way in ways if way != block.after]
        if Effect.RETURNS in block.effects:
            ways = []
        self._ways[address] = ways
        self._named[statement.name].append(address)
        if statement.name == "FOR":
            self._counters.add(self._counter(address))
        if statement.name == "GOSUB":
            self._calls[address] = calls
        # CONT goes on after a STOP to a NEXT or a RETURN, but a STOP may also end the program.
        for way in [block.after] if statement.name == "STOP" else ways:
            self._sources[way].append(address)
        for entry in calls:
            self._callers[entry].append(address)

    def clues(self) -> Iterator[Clue | None]:
        """Yields the clues, and None now and then, so that the search can be paused."""
        returning = self._returning()
        yield None
        for address, entries in self._calls.items():
            if entries and returning.isdisjoint(entries):
                self._ways[address] = []
        outside, inside = self._reached([self._program.start]), self._reached(self._callers)
        yield None
        yield from self._returns(outside, inside, returning)
        yield None
        yield from self._loops(outside | inside)

    def _returning(self) -> set[CodeAddress]:
        """Returns the statements from which a RETURN can be reached."""
        pending = list(self._named["RETURN"])
        found = set(pending)
        for address in pending:
            new = [source for source in self._sources[address] if source not in found]
            found.update(new)
            pending += new
        return found

    def _reached(
        self, starts: Iterable[CodeAddress], past_entries: bool = True
    ) -> set[CodeAddress]:
        pending = list(starts)
        found = set(pending)
        for address in pending:
            if past_entries or address not in self._callers:
                new = [way for way in self._ways.get(address, ()) if way not in found]
                found.update(new)
                pending += new
        return found

    def _returns(
        self, outside: set[CodeAddress], inside: set[CodeAddress], returning: set[CodeAddress]
    ) -> Iterator[Clue]:
        program = self._program
        for address in self._named["RETURN"]:
            if address in outside and address not in inside:
                message = Message(
                    "no GOSUB leads to this RETURN; is a GOSUB missing, or typed as GOTO?"
                )
                yield self._clue(address, message)
        main = self._reached([program.start], past_entries=False)
        for entry in sorted(main & self._callers.keys() & returning):
            above = [s for s in self._sources[entry] if s in main and s not in inside and s < entry]
            above = [source for source in above if entry in self._ways[source]]
            if any(program.after(s) == entry or self._skips_to(s, entry) for s in above):
                message = Message(
                    "the program runs on into this subroutine, which line {} calls; is an END or a "
                    "GOTO missing before it?",
                    line_of(self._callers[entry][0]),
                )
                yield self._clue(entry, message)
        for entry in sorted(self._callers.keys() - returning):
            message = Message("this subroutine never comes to a RETURN")
            yield self._clue(entry, message)._replace(weight=1)

    def _skips_to(self, source: CodeAddress, entry: CodeAddress) -> bool:
        is_test = self._program.statement(source).name == "IF"
        return is_test and self._program.after_line(line_of(source)) == entry

    def _loops(self, reached: set[CodeAddress]) -> Iterator[Clue | None]:
        program = self._program
        for address in self._named["WEND"]:
            yield None
            if address in reached and structure.partner(program, address) is None:
                yield self._clue(address, Message("no WHILE is open at this WEND"))
        closed: set[CodeAddress] = set()
        unsure: set[str | None] = set()
        for address in self._named["NEXT"]:
            if self._counter(address) not in self._counters:
                named = program.statement(address).arguments[0]
                assert isinstance(named, tree.Variable)
                yield Clue(
                    line_of(address), named.offset, Message("no FOR counts with {}", named.name)
                )
                continue
            openings = self._openings(address)
            closed.update(openings or ())
            if openings is None:
                unsure.add(self._counter(address))
            elif not openings and address in reached:
                yield self._clue(address, Message("no FOR is open at this NEXT"))
            yield None
        for address in self._named["FOR"]:
            yield None
            counter = self._counter(address)
            if address in reached and address not in closed and unsure.isdisjoint([counter, None]):
                yield self._clue(address, Message("this FOR never comes to a NEXT of its own"))

    def _openings(self, closing: CodeAddress) -> list[CodeAddress] | None:
        """Walks back from a NEXT to each FOR that may be open there, or gives up with None."""
        program, own = self._program, self._counter(closing)
        found, pending, seen = [], [closing], {closing}
        for address in pending:
            for source in self._sources[address]:
                name = program.statement(source).name
                if name == "FOR" and own in (None, self._counter(source)):
                    found.append(source)
                    continue
                if name == "NEXT":  # The way back leads past the loop that it has closed.
                    opening = self._likely_for(source)
                    if address != program.after(source):
                        continue
                    if opening is not None and own == self._counter(opening):
                        continue
                    source = source if opening is None else opening
                if source not in seen:
                    seen.add(source)
                    pending.append(source)
            if len(pending) > _FARTHEST:
                return None
        return found

    def _counter(self, address: CodeAddress) -> str | None:
        name = structure.counter(self._program.statement(address), _ALL_ALIKE)
        return name and name[:-1]

    def _clue(self, address: CodeAddress, message: Message) -> Clue:
        return Clue(line_of(address), self._program.statement(address).offset, message)
