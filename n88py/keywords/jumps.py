"""GOTO, GOSUB, IF and the ways to stop."""

from collections.abc import Callable
from typing import Any

from n88py.compiler import arithmetic, inline, ir
from n88py.compiler.builder import Label
from n88py.compiler.declarations import Here, Onward, statement
from n88py.compiler.frames import Frames
from n88py.compiler.translator import Translator
from n88py.keywords.basic import Basic
from n88py.runtime import flow, places, stack
from n88py.runtime.errors import BasicError, Error, Quit, Stop


@statement("REM", "REM comment\n' comment", example="REM Nothing happens")
def rem(code: Translator) -> None:
    """A comment, to the end of the line."""


@statement(
    "IF",
    "IF condition THEN statements|line [ELSE statements|line]\nIF condition GOTO line",
    example='IF 2>1 THEN PRINT "YES" ELSE PRINT "NO"',
)
def if_(code: Translator, condition: inline.Number) -> None:
    """Runs the THEN part if the condition is not 0, or else the ELSE part or the next line."""
    code.branch(~arithmetic.condition(condition), flow.else_part(code.program, code.here))
    code.calls_out = False  # The next jump is soon enough to wait for a key poll.


@statement("ELSE", "IF condition THEN ... ELSE ...", example='IF 0 THEN END ELSE PRINT "NO"')
def else_(code: Translator) -> None:
    """Starts the other part of the nearest IF on its line."""
    if not flow.is_conditional(code.program, code.here):
        raise BasicError(Error.SYNTAX, "ELSE has no IF on its line")
    code.jump(code.program.after_line(places.line_of(code.here)))


@statement("GOTO", "GOTO line|*label", example='10 GOTO *LAST\n20 STOP\n30 *LAST:PRINT "HERE"')
def goto(code: Translator, target: Any) -> None:
    """Goes on at a line or a label."""
    where = _destination(code, target)
    work = flow.run_length(code.program, code.here, where)
    if where <= code.here:
        code.tick(work + code.cost, where)
    else:
        code.charge(work if work > 3 else 0)  # A short hop is not worth the counting.
        code.jump(where)


@statement("GOSUB", "GOSUB line|*label", example='10 GOSUB 20:END\n20 PRINT "HERE":RETURN')
def gosub(code: Translator, target: Any) -> None:
    """Calls a subroutine, which comes back with RETURN."""
    where = _destination(code, target)
    Frames(code).push(stack.GOSUB, code.after)
    conditional = flow.is_conditional(code.program, code.here)
    work = 1 if conditional else flow.run_length(code.program, code.here)
    code.tick(work, where, returning=code.after)


@statement("RETURN", "RETURN [line|*label]", example='10 GOSUB 20:END\n20 PRINT "HERE":RETURN')
def return_(code: Translator, target: Any) -> None:
    """Ends a subroutine, and goes back after its GOSUB or on at the given line."""
    where = None if target is None else code.program.find(target)
    frames, work = Frames(code), flow.run_length(code.program, code.here)
    frames.unwind_to(stack.GOSUB, None, _return_from_trap, code.part(Basic), where)
    frames.pop()
    if where is None:
        code.charge(work)
        code.return_to(frames.place(frames.depth + 1))
    else:
        code.tick(work, where)


def _return_from_trap(basic: Basic, where: int | None) -> int:
    frames = basic.stack
    depth = stack.seek(frames.tags, frames.depth.cell_contents, stack.GOSUB)
    if frames.tags[depth] != stack.TRAP:
        raise BasicError(Error.RETURN_WITHOUT_GOSUB)
    frames.depth.cell_contents = depth - 1
    basic.pc.traps[frames.trap_events[depth]].busy = False
    basic.pc.clock.hurry()
    return frames.places[depth] if where is None else where


@statement(
    "ON GOTO", "ON n GOTO line[,line...]", example='10 ON 2 GOTO 20,30\n20 STOP\n30 PRINT "TWO"'
)
def on_goto(code: Translator, choice: inline.Byte, *targets: Any) -> None:
    """Goes to the nth line in the list. With 0, or past the list's end, it does nothing."""
    _choose(code, choice, targets, goto)


@statement(
    "ON GOSUB",
    "ON n GOSUB line[,line...]",
    example='10 ON 1 GOSUB 20:END\n20 PRINT "ONE":RETURN',
)
def on_gosub(code: Translator, choice: inline.Byte, *targets: Any) -> None:
    """Calls the nth subroutine in the list. With 0, or past the list's end, it does nothing."""
    _choose(code, choice, targets, gosub)


def _choose(
    code: Translator,
    choice: ir.Expr,
    targets: tuple[Any, ...],
    go: Callable[[Translator, Any], None],
) -> None:
    choice = code.hold(choice)
    for number, target in enumerate(targets, 1):
        other: Label = code.unless(~choice.equals(number))
        try:
            go(code, target)
        except BasicError as error:
            code.fail(error)
        code.mark(other)


def _destination(code: Translator, target: Any) -> int:
    where = code.program.find(target)
    if places.line_of(code.here) == places.DIRECT:
        code.do(setattr, code.part(Basic).pc.traps, "enabled", True)
    return where


@statement("END", "END", example='PRINT "LAST":END')
def end(basic: Basic, here: Here) -> Onward:
    """Ends the program and closes its files. CONT carries on after it."""
    basic.files.close()
    basic.failed = None
    if places.line_of(here) != places.DIRECT:
        basic.onward, basic.suspended = basic.program.after(here), False
    return places.HALT


@statement("STOP", "STOP", example="A=5:STOP")
def stop(basic: Basic) -> Onward:
    """Breaks off the program, so that you can look at its variables and then CONT."""
    raise Stop


@statement("CONT", "CONT", example='10 PRINT "BEFORE":STOP\n20 PRINT "AFTER"\nRUN\nCONT')
def cont(basic: Basic) -> Onward:
    """Carries on after STOP, END or the STOP key, unless the program has been changed."""
    where, basic.onward = basic.onward, None
    if where is None:
        raise BasicError(Error.CANT_CONTINUE)
    basic.suspended = False
    basic.pc.traps.enabled = True
    return where


@statement("SYSTEM", "SYSTEM", example="SYSTEM")
def system(basic: Basic) -> Onward:
    """Closes all files and leaves n88py."""
    basic.files.close_all()
    raise Quit
