"""Compares whole lines with their neighbours: their numbers and their counters."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise

from n88py.interpreter.checking.slips.clues import CONCLUSIVE, MISSING_LINE, Clue, outliers
from n88py.messages import Message, joined
from n88py.runtime.code_address import CodeAddress, line_of
from n88py.runtime.program import Program
from n88py.syntax import confusions, tree

_SHORT_LOOP = 6


def gaps(numbers: Sequence[int]) -> dict[int, Clue]:
    """Returns each number that is missing from a regular series, with a clue on the next line."""
    found = {}
    for odd in outliers([after - before for before, after in pairwise(numbers)]):
        before, after = numbers[odd.at : odd.at + 2]
        if after - before == 2 * odd.usual:
            message = Message(
                "line {} may have been skipped, as the numbers here go up by {}",
                before + odd.usual,
                odd.usual,
            )
            weight = min(odd.support, CONCLUSIVE - 1)
            found[before + odd.usual] = Clue(after, 0, message, weight, MISSING_LINE)
    return found


def out_of_order(rows: Mapping[int, int]) -> Iterator[Clue]:
    """Finds a line whose number does not fit where it stands in the file, though another would."""
    numbers = sorted(rows, key=rows.__getitem__)
    for first, before, own, after in zip(*(numbers[n:] for n in range(4)), strict=False):
        step = before - first
        if step > 0 and after - before == 2 * step and not before < own < after:
            message = Message(
                "this line stands between {} and {} in the file; should its number be {}?",
                before, after, before + step,
            )  # fmt: skip
            yield Clue(own, 0, message)


def unused_counter(program: Program, opening: CodeAddress) -> Clue | None:
    """Finds A(1) for A(I), in a short loop that has no other use for its counter."""
    counter = next(iter(program.statement(opening).arguments), None)
    if not isinstance(counter, tree.Variable) or (name := counter.name) not in ("I", "L", "O"):
        return None
    digit, found = confusions.outline(name), None
    for address, statement in islice(program.walk(opening), _SHORT_LOOP):
        if statement.name == "NEXT":
            return found
        nodes = [n for n in tree.walk(statement.arguments) if isinstance(n, tree.Variable)]
        if statement.name in ("FOR", "GOSUB", "IF") or any(node.name == name for node in nodes):
            break
        for subscript in (each for node in nodes for each in node.subscripts):
            if not found and isinstance(subscript, tree.Number) and subscript.text == digit:
                message = Message("the loop never uses its counter {}", name)
                question = confusions.question(digit, name)
                found = Clue(line_of(address), subscript.offset, joined(message, question))
    return None
