"""Listing and changing the stored program."""

from typing import Any

from n88py.compiler.declarations import Onward, statement
from n88py.keywords.basic import Basic
from n88py.runtime import places
from n88py.runtime.channels import Output
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.program import Program
from n88py.runtime.renumbering import new_numbers, renumber
from n88py.storage.listing import MAX_LINE_BYTES
from n88py.syntax import tree

_PROGRAM = '10 PRINT "ONE"\n20 GOTO 10\n'


def _range(program: Program, lines: tree.Group) -> tuple[int, int]:
    first, dash, last = lines.parts
    low = 0 if first is None else program.number_of(first)
    if first is not None and not dash:
        return low, low
    return low, places.LAST_LINE if last is None else program.number_of(last)


@statement("LIST", "LIST [first][-[last]]", example=_PROGRAM + "LIST 10-20")
def list_(basic: Basic, lines: Any) -> Onward:
    """Shows the program. A line may be given by its label, or as . for the latest."""
    return _list(basic, lines, basic.pc.text)


@statement("LLIST", "LLIST [first][-[last]]", example=_PROGRAM + "LLIST")
def llist(basic: Basic, lines: Any) -> Onward:
    """LIST to the printer, which is a text file whose name is shown."""
    return _list(basic, lines, basic.files.printer)


def _list(basic: Basic, lines: tree.Group, out: Output) -> int:
    program, screen = basic.program, basic.pc.text
    # Control codes in a string are shown on the screen, not obeyed.
    write = screen.show if out is screen else out.write
    for number in program.between(*_range(program, lines)):
        write(program.listed(number))
        out.newline()
        program.current = number
        basic.pc.attend()
    return places.HALT


def existing_lines(program: Program, lines: tree.Group) -> list[int]:
    """For deleting, which must not take a slip of the finger for a wide range."""
    first, dash, last = lines.parts
    low, high = _range(program, lines)
    if (last if dash else first) is None or high not in program.lines or low > high:
        raise illegal("the last line to delete must be given, and must exist")
    return program.between(low, high)


@statement("DELETE", "DELETE [first][-last]", example=_PROGRAM + "DELETE 20")
def delete(basic: Basic, lines: Any) -> Onward:
    """Removes lines from the program."""
    basic.edit(dict.fromkeys(existing_lines(basic.program, lines)))
    return places.HALT


@statement("RENUM", "RENUM [new][,old][,step]", example=_PROGRAM + "RENUM 100,,5")
def renum(basic: Basic, new: Any, old: Any, step: Any) -> Onward:
    """Renumbers the lines from old on, starting at new, and corrects every reference to them."""
    program = basic.program
    numbers = new_numbers(program, *_numbers(program, (new, 10), (old, 0), (step, 10)))
    lines, dangling = renumber(program, numbers)
    for number, text in lines.items():
        if len(text) > MAX_LINE_BYTES:
            cause = f"the new line {number} would be longer than {MAX_LINE_BYTES:,} bytes"
            raise BasicError(Error.LINE_BUFFER_OVERFLOW, cause)
    watcher = basic.watcher
    watcher.breakpoints = {numbers[line] for line in watcher.breakpoints if line in numbers}
    for target, line in dangling:
        basic.say(b"Undefined line %d in %d" % (target, line))
    basic.edit({**dict.fromkeys(program.lines), **lines})
    return places.HALT


@statement("AUTO", "AUTO [first][,step]", example="AUTO 100,10")
def auto(basic: Basic, first: Any, step: Any) -> Onward:
    """Offers line numbers as you type a program. STOP, or an empty line, ends that."""
    start, stride = _numbers(basic.program, (first, 10), (step, 10))
    if not stride or start > places.LAST_LINE:
        raise illegal(f"the numbers must rise, and stay within {places.LAST_LINE}")
    basic.auto = start, stride
    return places.HALT


def _numbers(program: Program, *given: tuple[Any, int]) -> list[int]:
    return [default if node is None else program.number_of(node) for node, default in given]


@statement("EDIT", "EDIT line|*label|.", example=_PROGRAM + "EDIT 10")
def edit(basic: Basic, target: Any) -> Onward:
    """Puts a line up to be changed. `.` is the line that was last typed, listed or at fault."""
    if target is None:
        raise BasicError(Error.MISSING_OPERAND, "which line?")
    basic.offer(places.line_of(basic.program.find(target)))
    return places.HALT
