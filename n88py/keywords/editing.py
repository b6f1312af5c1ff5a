"""Listing and changing the stored program."""

from collections.abc import Iterator

from n88py.compiler import ir
from n88py.compiler.declarations import Effect, NextAddress, statement
from n88py.compiler.ir import Expr
from n88py.compiler.primitives import Kind
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.keywords.line_editing import LineEditing
from n88py.keywords.printing import printer
from n88py.messages import Message
from n88py.runtime import code_address
from n88py.runtime.channels import Output
from n88py.runtime.errors import BasicError, Error, illegal
from n88py.runtime.program import Program
from n88py.runtime.renumbering import new_numbers, renumber
from n88py.runtime.state import State
from n88py.storage.formats.listing import MAX_LINE_BYTES
from n88py.syntax import tree

_Line = tree.Target | None
_EDITING = Effect.JUMPS | Effect.ANY_LINES | Effect.TYPED
_PROGRAM = '10 PRINT "ONE"\n20 GOTO 10\n'


def _range(program: Program, lines: tree.LineRange) -> tuple[int, int]:
    first = 0 if lines.first is None else program.number_of(lines.first)
    return first, code_address.LAST_LINE if lines.last is None else program.number_of(lines.last)


@statement("LIST", "LIST [first][-[last]]", example=_PROGRAM + "LIST 10-20", effects=_EDITING)
def list_(code: Translator, lines: tree.LineRange) -> None:
    """Shows the program. A line may be given by its label, or as . for the latest."""
    _list(code, lines, ir.const(code.part(Computer).text))


@statement("LLIST", "LLIST [first][-[last]]", example=_PROGRAM + "LLIST", effects=_EDITING)
def llist(code: Translator, lines: tree.LineRange) -> None:
    """Lists the program on the printer, which is a text file whose name is shown."""
    _list(code, lines, printer(code))


def _list(code: Translator, lines: tree.LineRange, out: Expr) -> None:
    """Emits a loop that lists one line at a time, with a safepoint after each."""
    listing = code.result_of(_listing, Kind.OBJECT, code.program, code.part(Computer), lines, out)
    again = code.mark()
    listed = code.result_of(next, Kind.INT, listing, False)
    done = code.skip_if(listed.equals(0))
    code.safepoint(again, work=0)
    code.mark(done)
    code.terminate(lambda: code_address.HALT)


def _listing(program: Program, pc: Computer, lines: tree.LineRange, out: Output) -> Iterator[bool]:
    # Control codes in a string are shown on the screen, not obeyed.
    write = pc.text.show if out is pc.text else out.write
    is_watched = pc.host.realtime
    if out is pc.text:  # Listed lines get edited, so no older text may stand beside them.
        pc.text.clear_ahead()
    for number in program.between(*_range(program, lines)):
        write(program.listed(number))
        out.newline()
        program.current = number
        if is_watched:
            pc.clock.request_safepoint()
        yield True


def existing_lines(program: Program, lines: tree.LineRange) -> list[int]:
    """Returns the lines to delete. The last must exist, so that a typing slip deletes nothing."""
    low, high = _range(program, lines)
    if lines.last is None or high not in program.lines or low > high:
        raise illegal("the last line to delete must be given, and must exist")
    return program.between(low, high)


@statement("DELETE", "DELETE [first][-last]", example=_PROGRAM + "DELETE 20", effects=_EDITING)
def delete(state: State, lines: tree.LineRange) -> NextAddress:
    """Removes lines from the program."""
    state.edit(dict.fromkeys(existing_lines(state.program, lines)))
    return code_address.HALT


@statement("RENUM", "RENUM [new][,old][,step]", example=_PROGRAM + "RENUM 100,,5", effects=_EDITING)
def renum(state: State, pc: Computer, new: _Line, old: _Line, step: _Line) -> NextAddress:
    """Renumbers the lines from old on, starting at new, and corrects every reference to them."""
    program = state.program
    numbers = new_numbers(program, *_numbers(program, (new, 10), (old, 0), (step, 10)))
    lines, dangling = renumber(program, numbers)
    for number, text in lines.items():
        if len(text) > MAX_LINE_BYTES:
            cause = Message(
                "the new line {} would be longer than {:,} bytes", number, MAX_LINE_BYTES
            )
            raise BasicError(Error.LINE_BUFFER_OVERFLOW, cause)
    tracer, points = state.tracer, state.tracer.breakpoints

    def revert() -> None:
        tracer.breakpoints = points

    tracer.breakpoints = {numbers[line]: points[line] for line in points if line in numbers}
    for target, line in dangling:
        pc.text.say(b"Undefined line %d in %d" % (target, line))
    state.edit({**dict.fromkeys(program.lines), **lines}, revert=revert)
    return code_address.HALT


@statement("AUTO", "AUTO [first][,step]", example="AUTO 100,10", effects=_EDITING)
def auto(state: State, editing: LineEditing, first: _Line, step: _Line) -> NextAddress:
    """Offers line numbers as you type a program. STOP, or an empty line, ends that."""
    start, increment = _numbers(state.program, (first, 10), (step, 10))
    if not increment or start > code_address.LAST_LINE:
        raise illegal("the numbers must rise, and stay within {}", code_address.LAST_LINE)
    editing.auto = start, increment
    return code_address.HALT


def _numbers(program: Program, *given: tuple[_Line, int]) -> list[int]:
    return [default if node is None else program.number_of(node) for node, default in given]


@statement("EDIT", "EDIT line|*label|.", example=_PROGRAM + "EDIT 10", effects=_EDITING)
def edit(state: State, editing: LineEditing, target: _Line) -> NextAddress:
    """Shows a line for you to change. `.` is the line that was last typed, listed or at fault."""
    if target is None:
        raise BasicError(Error.MISSING_OPERAND, "which line?")
    editing.offer(code_address.line_of(state.program.find(target)))
    return code_address.HALT
