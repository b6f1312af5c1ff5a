"""Finds the rows and items that break the pattern of their neighbours."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from n88py import charset
from n88py.interpreter.checking.slips.clues import (
    CONCLUSIVE,
    EXTRA_ITEM,
    MISSING_ITEM,
    Clue,
    outliers,
)
from n88py.interpreter.checking.slips.table import Cell, Row
from n88py.messages import Message, joined
from n88py.syntax import confusions

_HEX_DIGITS = b"0123456789ABCDEFabcdef"
_LETTER_AND_DIGIT = re.compile(rb"(?i)[A-Z]\d|\d[A-Z]")
_DIGIT_IN_A_WORD = re.compile(rb"(?i)(?<=[A-Z])[015](?=[A-Z]{2})|(?<=[A-Z]{2})[015](?=[A-Z])")
_LEADING_ZERO = re.compile(rb"-?0\d")
_NEAR = 4
"""A row's neighbours are this many rows on each side."""
_LONG, _VERY_LONG = 8, 16
"""Items of these lengths seldom have the same length by chance."""
_BY_CHANCE = 2
"""An anomaly that comes more often than this is probably meant."""
_HALF = CONCLUSIVE / 2


def in_counts(rows: Sequence[Row]) -> Iterator[Clue]:
    """Finds the rows of a block that have more or fewer items than their neighbours."""
    counts = [len(row.cells) for row in rows]
    runs, totals = {odd.at: odd for odd in outliers(counts)}, Counter(counts)
    for at, (row, count) in enumerate(zip(rows, counts, strict=True)):
        others = counts[max(at - _NEAR, 0) : at] + counts[at + 1 : at + 1 + _NEAR]
        near = Counter(other for other in others if abs(other - count) == 1)
        if near and others.count(count) < max(near.values()):
            ((usual, alike),) = near.most_common(1)
            weight = alike * alike / len(others)
            odd = runs.get(at)
            # The last row of a table is often short.
            if odd and odd.usual == usual and (odd.is_inside or count > usual or at == 0):
                weight = odd.support * (2 if odd.is_inside else 1)
            if totals[count] > _BY_CHANCE:
                weight = min(weight, _HALF)
            message = Message("this row has {} items, but the rows near it have {}", count, usual)
            yield Clue(row.line, row.start, message, min(weight, CONCLUSIVE), count - usual)
        if (size := math.gcd(*others)) > 1 and len(set(others)) > 1:
            message = Message(
                "this row has {} items, but the rows near it have groups of {}", count, size
            )
            for surplus in (MISSING_ITEM, EXTRA_ITEM):
                if (count - surplus) % size == 0:
                    yield Clue(row.line, row.start, message, min(len(others), _HALF), surplus)


def groups(rows: Sequence[Row]) -> Iterator[list[Cell]]:
    """Yields the lists of cells that should be alike: a block, a column, or what one READ takes."""
    cells = [cell for row in rows for cell in row.cells]
    yield cells
    for count, run in groupby(rows, lambda row: len(row.cells)):
        alike = list(run)
        if count > 1 and len(alike) > 2:
            yield from ([row.cells[column] for row in alike] for column in range(count))
    taken = defaultdict(list)
    for cell in cells:
        taken[cell.request].append(cell)
    yield from (each for request, each in taken.items() if request and len(each) < len(cells))


class Group:
    """Each private method is a rule, which looks for the odd one out in one respect."""

    def __init__(self, cells: Sequence[Cell], graphic: bool) -> None:
        self._all, self._graphic = cells, graphic
        self._cells = [cell for cell in cells if not cell.is_empty]
        self._numbers = [cell for cell in cells if cell.number is not None and not cell.is_text]
        self._values = [cell.number or 0 for cell in self._numbers]

    def clues(self) -> Iterator[Clue]:
        for rule in (
            self._empty_items, self._repeats, self._quotes, self._full_stops, self._lengths,
            self._words_among_numbers, self._letters_among_digits, self._digits_among_letters,
            self._leading_zeros, self._sizes, self._order, self._steps,
        ):  # fmt: skip
            yield from rule()

    def _empty_items(self) -> Iterator[Clue]:
        for odd in outliers([cell.is_empty for cell in self._all]):
            cell = self._all[odd.at]
            if odd.usual:
                continue
            message = Message("this item is empty, but those near it are not")
            if cell is cell.row.cells[-1]:
                yield _clue(cell, message, min(odd.support, _HALF), EXTRA_ITEM)
            else:
                yield _clue(cell, message, odd.support, EXTRA_ITEM)
                yield _clue(cell, message, odd.support * (not cell.is_text))

    def _repeats(self) -> Iterator[Clue]:
        pairs = pairwise(self._cells)
        repeats = [
            own for last, own in pairs if last.text == own.text and last.index + 1 == own.index
        ]
        are_distinct = len({cell.text for cell in self._cells}) == len(self._cells) - 1
        for cell in repeats:
            message = Message("{} comes twice", cell.shown(self._graphic))
            weight = min(3, 1 + len(cell.text)) / len(repeats)
            if are_distinct and cell.number is None and len(cell.text) >= _NEAR:
                weight = len(self._cells)  # This is a list of words or names.
            yield _clue(cell, message, weight, EXTRA_ITEM)

    def _quotes(self) -> Iterator[Clue]:
        unclosed = [cell for cell in self._cells if cell.is_unclosed]
        for cell in self._cells:
            if cell.item.text is None:
                yield _clue(cell, Message("a comma should follow this item's closing quote"))
            elif unclosed == [cell] and b"," in cell.text.replace(b", ", b""):  # It is not prose.
                message = Message("this item has no closing quote, so it takes the rest of the row")
                yield _clue(cell, message)

    def _full_stops(self) -> Iterator[Clue]:
        stops = [b"." in cell.text for cell in self._cells]
        are_rare = sum(stops) <= _BY_CHANCE
        for odd in outliers(stops):
            cell = self._cells[odd.at]
            if not odd.usual and not cell.item.quoted:
                message = Message(
                    "{} has a full stop, where the items near it suggest a comma",
                    cell.shown(self._graphic),
                )
                weight = min(odd.support / 2, CONCLUSIVE if are_rare and cell.number else _HALF)
                yield _clue(cell, message, weight, MISSING_ITEM, at=cell.text.index(b"."))

    def _lengths(self) -> Iterator[Clue]:
        times = Counter(cell.text for cell in self._cells)
        for odd in outliers([len(cell.text) for cell in self._cells]):
            cell, usual = self._cells[odd.at], odd.usual
            others = [self._cells[at] for at in odd.run if at != odd.at]
            is_joined = len(cell.text) - 2 * usual in (0, 1)
            if times[cell.text] > _BY_CHANCE or not (is_joined or abs(len(cell.text) - usual) == 1):
                continue
            marks = {*b"".join(other.text for other in others)}
            is_picture = len(marks) <= _LONG and (cell.number is None or cell.is_text)
            is_code = all(_is_hex(other.digits) for other in others) and any(
                map(_is_padded, others)
            )
            if usual >= _LONG and (is_code or is_picture):
                rate = 3.4 if odd.is_inside else 2
            elif usual >= _VERY_LONG:
                rate = 2
            elif is_code and (odd.is_inside or cell.is_text):
                rate = 1.3
            elif is_joined and odd.support >= _LONG and (usual > 1 or cell.text.isdigit()):
                rate = min(0.3, _HALF / odd.support)
            else:  # Words and numbers have the same length by chance.
                continue
            message = Message(
                "{} has {} characters, but the items near it have {}",
                cell.shown(self._graphic), len(cell.text), usual,
            )  # fmt: skip
            yield _clue(cell, message, rate * odd.support, MISSING_ITEM * is_joined)

    def _words_among_numbers(self) -> Iterator[Clue]:
        for odd in outliers([cell.number is not None for cell in self._cells]):
            cell = self._cells[odd.at]
            shown = cell.shown(self._graphic)
            is_look_alike = confusions.outline(shown).isdigit()
            if not odd.usual or cell.item.quoted or _is_hex(cell.text):
                continue
            digits = sum(character.isdigit() for character in shown)
            if cell.is_text and not (is_look_alike and digits):
                continue
            rate = 2.5 if 0 < digits >= len(shown) - 2 else 0.5 * odd.is_inside
            message = Message("{} is not a number, but the items near it are", shown)
            yield _clue(cell, joined(message, confusions.as_digits(shown)), rate * odd.support)

    def _letters_among_digits(self) -> Iterator[Clue]:
        for odd in outliers([_is_hex(cell.digits) for cell in self._cells]):
            cell = self._cells[odd.at]
            stray = cell.digits.translate(None, _HEX_DIGITS)
            if not odd.usual or len(stray) != 1 or stray == cell.digits or stray in b"+-.":
                continue
            others = [self._cells[at].text for at in odd.run if at != odd.at]
            letter = charset.decode(stray, self._graphic)
            question = confusions.as_digits(letter)
            if sum(not other.isdigit() for other in others) > 1 and len(cell.text) in map(
                len, others
            ):
                message = Message("{} is not a hex digit, but all near it are", letter)
            elif question and len(cell.text) >= _LONG:
                message = Message("{} is not a digit, but all near it are", letter)
            else:
                continue
            weight = (odd.support + 1) * len(cell.text) / 2
            yield _clue(cell, joined(message, question), weight, at=cell.text.rindex(stray))

    def _digits_among_letters(self) -> Iterator[Clue]:
        texts = [cell for cell in self._cells if cell.number is None and cell.text.isascii()]
        mixed = [cell for cell in texts if _LETTER_AND_DIGIT.search(cell.text)]
        if len(mixed) != 1 or len(texts) < _NEAR or _is_hex((cell := mixed[0]).text):
            return
        if found := _DIGIT_IN_A_WORD.search(cell.text):
            message = Message("this is the only word here with a digit in it")
            yield _clue(
                cell, joined(message, confusions.as_letter(found[0].decode())), at=found.start()
            )

    def _leading_zeros(self) -> Iterator[Clue]:
        """Finds 01 among plain numbers, which may be 10, 101 or 0,1."""
        padded = [cell for cell in self._numbers if _LEADING_ZERO.match(cell.text)]
        if len(padded) == 1 and any(len(cell.text) < len(padded[0].text) for cell in self._numbers):
            shown = padded[0].shown(self._graphic)
            message = Message("{} is the only number here with a 0 in front", shown)
            for surplus in (0, MISSING_ITEM):
                yield _clue(padded[0], message, len(self._numbers), surplus)

    def _sizes(self) -> Iterator[Clue]:
        if len(self._numbers) < _NEAR:
            return
        largest, second = heapq.nlargest(2, self._numbers, key=lambda cell: abs(cell.number or 0))
        ratio = abs(largest.number or 0) / max(abs(second.number or 0), 1)
        is_sentinel = largest is largest.row.cells[-1] and largest is self._numbers[-1]
        if ratio > 2 and len(largest.text) > len(second.text) and not is_sentinel:
            message = Message(
                "{} is far larger than the other numbers here, which go up to {}",
                largest.shown(self._graphic), second.shown(self._graphic),
            )  # fmt: skip
            weight = len(self._numbers) * min(ratio, 8) / 10
            yield _clue(largest, message, min(weight, _HALF + 1), MISSING_ITEM)
            # A table often starts with its size, and ends with a row such as 999,0.
            last = None if largest.request and not largest.is_tested else -3
            if largest in self._numbers[1:last] and largest.text.strip(b"-9"):
                yield _clue(largest, message, weight)

    def _order(self) -> Iterator[Clue]:
        """Finds the one number that is out of place in a rising or a falling series."""
        values = self._values
        for odd in outliers([(after > last) - (after < last) for last, after in pairwise(values)]):
            for at in (odd.at, odd.at + 1) if odd.usual and odd.is_inside else ():
                last, cell, following = self._numbers[at - 1 : at + 2]
                is_mended = (values[at + 1] - values[at - 1]) * odd.usual > 0
                sizes = [len(each.text.partition(b".")[0]) for each in (last, following, cell)]
                if is_mended and sizes[0] == sizes[1] != sizes[2]:
                    message = Message(
                        "{} is out of order, between {} and {}",
                        *(each.shown(self._graphic) for each in (cell, last, following)),
                    )
                    yield _clue(cell, message, odd.support * 1.5)

    def _steps(self) -> Iterator[Clue]:
        """Finds the one number that is out of step in a series such as 10, 20, 30."""
        steps = [round(after - last, 6) for last, after in pairwise(self._values)]
        for at in range(3, len(steps) - 2):
            first, second, into, out, third, fourth = steps[at - 3 : at + 3]
            if first == second == third == fourth != into and first and into + out == 2 * first:
                message = Message(
                    "{} is out of step with the numbers near it, which suggest {}",
                    self._numbers[at].shown(self._graphic), f"{self._values[at - 1] + first:g}",
                )  # fmt: skip
                yield _clue(self._numbers[at], message)


def _clue(
    cell: Cell,
    message: Message,
    weight: float = CONCLUSIVE,
    surplus: int = 0,
    at: int | None = None,
) -> Clue:
    """Places a clue on a cell, or on the character `at` in its text."""
    offset = cell.offset if at is None else cell.text_offset + at
    return Clue(cell.row.line, offset, message, min(weight, CONCLUSIVE), surplus)


def _is_hex(text: bytes) -> bool:
    return bool(text) and not text.translate(None, _HEX_DIGITS)


def _is_padded(cell: Cell) -> bool:
    """Says whether an item of hex digits seems to have a fixed width, as 07, 3F or &H0F do."""
    is_bare_hex = cell.number is None and cell.digits == cell.text
    return len(cell.digits) > 1 and (cell.digits.startswith(b"0") or is_bare_hex)
