"""RENUM: new line numbers, and every reference to them."""

from n88py.runtime.errors import illegal
from n88py.runtime.places import LAST_LINE
from n88py.runtime.program import Program
from n88py.syntax.words import line_references


def new_numbers(program: Program, new: int, old: int, step: int) -> dict[int, int]:
    moved = program.between(old, LAST_LINE)
    kept = program.between(0, old - 1)
    if step <= 0 or new + step * (len(moved) - 1) > LAST_LINE:
        raise illegal(f"the numbers must rise, and stay within {LAST_LINE}")
    if moved and kept and new <= kept[-1]:
        raise illegal("RENUM cannot change the order of lines")
    numbers = {number: number for number in kept}
    return numbers | {number: new + step * index for index, number in enumerate(moved)}


def renumber(
    program: Program, numbers: dict[int, int]
) -> tuple[dict[int, bytes], list[tuple[int, int]]]:
    """The renumbered lines, and each reference to a missing line with the new line that has it."""
    lines, dangling = {}, []
    for number, renumbered in numbers.items():
        text, pieces, position = program.lines[number], [], 0
        for word in line_references(program.parser.words(text)):
            target = int(word.text)
            if target in numbers and (target or _jumps_to_line_0(program, number, word.start)):
                pieces += [text[position : word.start], b"%d" % numbers[target]]
                position = word.end
            elif 0 < target <= LAST_LINE:
                dangling.append((target, renumbered))
        lines[renumbered] = b"".join([*pieces, text[position:]])
    return lines, dangling


def _jumps_to_line_0(program: Program, number: int, offset: int) -> bool:
    """For ON ERROR, RESUME, the traps and ERL, 0 means no line."""
    earlier = [s for s in program.line(number).statements if s.offset <= offset]
    return earlier[-1].name in ("GOTO", "GOSUB", "ON GOTO", "ON GOSUB", "RETURN", "RESTORE", "RUN")
