"""Compares whole lines with their neighbours: their numbers, strings and counters."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice, pairwise

from n88py.interpreter.checking.slips.doubts import ENOUGH, MISSING_LINE, Doubt, odd_ones
from n88py.messages import Message, joined
from n88py.runtime.code_address import line_of
from n88py.runtime.program import Program
from n88py.syntax import confusions, tree
from n88py.syntax.lexer import TokenKind, unquoted

_SHORT_LOOP = 6
_LONG_STRING, _LEAST_ROWS = 8, 5


def gaps(numbers: Sequence[int]) -> dict[int, Doubt]:
    """Returns each number that is missing from a regular series, with a doubt on the next line."""
    found = {}
    for odd in odd_ones([after - before for before, after in pairwise(numbers)]):
        before, after = numbers[odd.at : odd.at + 2]
        if after - before == 2 * odd.usual:
            message = Message(
                "line {} may have been skipped, as the numbers here go up by {}",
                before + odd.usual,
                odd.usual,
            )
            weight = min(odd.support, ENOUGH - 1)
            found[before + odd.usual] = Doubt(after, 0, message, weight, MISSING_LINE)
    return found


def out_of_order(rows: Mapping[int, int]) -> Iterator[Doubt]:
    """Finds a line whose number does not fit where it stands in the file, though another would."""
    numbers = sorted(rows, key=rows.__getitem__)
    for first, before, own, after in zip(*(numbers[n:] for n in range(4)), strict=False):
        step = before - first
        if step > 0 and after - before == 2 * step and not before < own < after:
            message = Message(
                "this line stands between {} and {} in the file; should its number be {}?",
                before, after, before + step,
            )  # fmt: skip
            yield Doubt(own, 0, message)


def uneven_strings(program: Program) -> Iterator[Doubt]:
    """Finds the one string of another length in lines that are alike, such as the rows of a map."""

    def form(number: int) -> object:
        return [token.spelling or token.kind for token in program.line(number).tokens]

    for _, run in groupby(program.numbers, form):
        numbers = list(run)
        if len(numbers) < _LEAST_ROWS:
            continue
        for column in zip(*(program.line(number).tokens for number in numbers), strict=True):
            if column[0].kind is not TokenKind.STRING:
                continue
            lengths = [len(unquoted(token.text)) for token in column]
            for odd in odd_ones(lengths):
                length, is_long = lengths[odd.at], odd.usual >= _LONG_STRING
                if (
                    is_long
                    and odd.is_inside
                    and odd.support >= _LEAST_ROWS - 1
                    and abs(length - odd.usual) == 1
                ):
                    message = Message(
                        "this string has {} characters, but those near it have {}",
                        length,
                        odd.usual,
                    )
                    yield Doubt(numbers[odd.at], column[odd.at].start, message)


def unused_counters(program: Program) -> Iterator[Doubt]:
    """Finds A(1) for A(I), in a short loop that has no other use for its counter."""
    for opening, loop in program.walk(names=frozenset(["FOR"])):
        counter = loop.arguments[0] if loop.arguments else None
        if not isinstance(counter, tree.Variable) or counter.name not in ("I", "L", "O"):
            continue
        name, doubts = counter.name, list[Doubt]()
        for address, statement in islice(program.walk(opening), _SHORT_LOOP):
            nodes = [n for n in tree.walk(statement.arguments) if isinstance(n, tree.Variable)]
            if statement.name == "NEXT":
                yield from doubts[:1]
            if statement.name in ("NEXT", "FOR", "GOSUB", "IF") or any(
                n.name == name for n in nodes
            ):
                break
            for subscript in (each for node in nodes for each in node.subscripts):
                if isinstance(subscript, tree.Number) and subscript.text == confusions.outline(
                    name
                ):
                    message = Message("the loop never uses its counter {}", name)
                    question = confusions.question(subscript.text, name)
                    doubts.append(
                        Doubt(line_of(address), subscript.offset, joined(message, question))
                    )
