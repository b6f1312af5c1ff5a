"""RENUM: new line numbers, and every reference to them."""

from n88py.runtime.code_address import LAST_LINE
from n88py.runtime.errors import illegal
from n88py.runtime.program import Program


def new_numbers(program: Program, new: int, old: int, increment: int) -> dict[int, int]:
    moved = program.between(old, LAST_LINE)
    kept = program.between(0, old - 1)
    if increment <= 0 or new + increment * (len(moved) - 1) > LAST_LINE:
        raise illegal("the numbers must rise, and stay within {}", LAST_LINE)
    if moved and kept and new <= kept[-1]:
        raise illegal("RENUM cannot change the order of lines")
    numbers = {number: number for number in kept}
    return numbers | {number: new + increment * index for index, number in enumerate(moved)}


def renumber(
    program: Program, numbers: dict[int, int]
) -> tuple[dict[int, bytes], list[tuple[int, int]]]:
    """Returns the new lines, and each missing line's number with the new line that names it."""
    lines, dangling = {}, []
    for number, renumbered in numbers.items():
        text, pieces, position = program.lines[number], [], 0
        for token, means_no_line in program.line_references(number):
            target = int(token.text)
            if target in numbers and not means_no_line:
                pieces += [text[position : token.start], b"%d" % numbers[target]]
                position = token.end
            elif 0 < target <= LAST_LINE:
                dangling.append((target, renumbered))
        lines[renumbered] = b"".join([*pieces, text[position:]])
    return lines, dangling
