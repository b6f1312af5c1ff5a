"""Decides which number each typed row gets."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from n88py.frontends.code_view.reading import Row, read
from n88py.messages import translate
from n88py.runtime.code_address import LAST_LINE

_STEPS = (10, 5, 2, 1)


class Plan(NamedTuple):
    """A line's key is the number that it has, or a negative number if it needs one."""

    keys: list[int]
    """These are the keys of all lines, in the order that the lines will have."""
    renamed: dict[int, int]
    """These keys get other numbers."""
    replaced: list[int]
    """The rows of these lines have been changed or erased."""
    typed: dict[int, Row]
    """These rows stand in their place."""
    cursor_key: int | None
    """The cursor is in this line, or in a blank row that follows it."""
    is_cursor_in_blank: bool

    @property
    def moved(self) -> dict[int, int]:
        return {key: number for key, number in self.renamed.items() if key >= 0}

    @property
    def remark(self) -> str:
        """This tells the user of the first line that does not get the number that it shows."""
        for old, new in self.moved.items():
            return translate("No number was free, so line {} is now {}, in jumps too.", old, new)
        for key, new in self.renamed.items():
            if (old := self.typed[key].number or 0) > LAST_LINE:
                return translate("Line numbers go up to {}, so the new line is {}.", LAST_LINE, new)
            if old:
                return translate("There is a line {} already, so the new line is {}.", old, new)
        return ""

    def renumbered(self, wanted: Sequence[int | None]) -> "Plan":
        pairs = zip(self.keys, numbered(wanted), strict=True)
        return self._replace(renamed={key: number for key, number in pairs if key != number})


def plan_for(old: Mapping[int, str], rows: Sequence[str], cursor_row: int, graphic: bool) -> Plan:
    """A row keeps its number if that is free. Otherwise it gets one after the row above it."""
    numbers = sorted(old)
    first, same_below = _same_at_ends(list(map(old.__getitem__, numbers)), rows)
    end = len(numbers) - same_below
    taken, leader = {*numbers[:first], *numbers[end:]}, numbers[first - 1] if first else -1
    typed, followers, middle = dict[int, Row](), dict[int, list[int]](), list[int | None]()
    for index in range(first, len(rows) - same_below):
        row, key = read(rows[index], graphic), -1 - index
        if row.is_blank:
            middle.append(None)
            continue
        if row.number is None or row.number in taken or row.number > LAST_LINE:
            followers.setdefault(leader, []).append(key)
        else:
            key = leader = row.number
            taken.add(key)
        typed[key] = row
        middle.append(key)
    keys = sorted(taken)
    positions = {leader: bisect_right(keys, leader) for leader in sorted(followers, reverse=True)}
    for leader, position in positions.items():
        keys[position:position] = followers[leader]
    up_from_cursor = [*numbers[:first], *middle, *numbers[end:]][cursor_row::-1]
    cursor_key = next((key for key in up_from_cursor if key is not None), None)
    plan = Plan(keys, {}, numbers[first:end], typed, cursor_key, up_from_cursor[0] is None)
    return plan.renumbered([key if key >= 0 else None for key in keys]) if followers else plan


def free_number(numbers: Sequence[int], position: int) -> int | None:
    """Returns a number for a line at that position, if one can be had without moving others."""
    before, after = numbers[:position][-1:], numbers[position:][:1]
    offered = numbered([*before, None, *after])
    number = offered.pop(len(before))
    return number if offered == [*before, *after] else None


def numbered(wanted: Sequence[int | None]) -> list[int]:
    """Takes rising line numbers, with None for each new line, and gives every line a number.

    Where a gap is too small for its new lines, as few of the other lines as possible move.
    """
    numbers: list[int] = []
    new_lines = 0
    for number in [*wanted, LAST_LINE + 1]:
        if number is None:
            new_lines += 1
            continue
        if new_lines:
            after = numbers[-1] if numbers else 0
            step = next((step for step in _STEPS if after + step * new_lines < number), 1)
            numbers += range(after + step, after + step * new_lines + 1, step)
            new_lines = 0
        numbers.append(numbers[-1] + 1 if numbers and numbers[-1] >= number else number)
    for index in reversed(range(len(wanted))):
        highest = LAST_LINE - (len(wanted) - 1 - index)
        if numbers[index] <= highest:
            break
        numbers[index] = highest
    return numbers[:-1]


def _same_at_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """Counts the rows that are the same at the top, and those of the rest at the bottom."""
    shorter = min(len(old), len(new))
    above = next(compress(count(), map(ne, old, new)), shorter)
    below = next(compress(count(), map(ne, reversed(old), reversed(new))), shorter)
    return above, min(below, shorter - above)
