"""Pairs all the loops of a program in one pass, for when walking from each would take too long."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable

from n88py.runtime.code_address import CodeAddress

Bracket = tuple[CodeAddress, bool, str | None]
"""A bracket is a FOR, NEXT, WHILE or WEND: its address, whether it opens, and any counter."""


class Nesting:
    def __init__(self, brackets: Iterable[Bracket]) -> None:
        self.partners: dict[CodeAddress, CodeAddress] = {}
        """Each end of a loop maps to the other, if all inside the loop is properly nested."""
        self.likely_openings: dict[CodeAddress, CodeAddress | None] = {}
        """Each closing has the opening that it most likely closes, however the loops are nested."""
        self._closings: defaultdict[str | None, list[CodeAddress]] = defaultdict(list)
        opened: dict[object, CodeAddress] = {}
        latest: dict[str | None, CodeAddress] = {}
        unclosed: list[CodeAddress] = []
        for address, opens, counter in brackets:
            if opens:
                if counter in opened:
                    opened.clear()
                opened[counter or address] = address
                latest[counter] = latest[None] = address
                unclosed.append(address)
                continue
            innermost = unclosed.pop() if unclosed else latest.get(None)
            self.likely_openings[address] = latest.get(counter) if counter else innermost
            self._closings[counter].append(address)
            if opened and counter in (None, next(reversed(opened))):
                _, opening = opened.popitem()
                self.partners |= {opening: address, address: opening}
            else:
                opened.clear()

    def next_closing(self, counter: str | None, address: int) -> CodeAddress | None:
        """Finds the first NEXT after an address that names this counter. None finds a bare NEXT."""
        closings = self._closings[counter]
        index = bisect(closings, address)
        return closings[index] if index < len(closings) else None
