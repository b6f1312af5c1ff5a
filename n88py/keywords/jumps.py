"""GOTO, GOSUB, IF and the ways to stop."""

from collections.abc import Callable

from n88py.compiler import arithmetic, inline, ir
from n88py.compiler.control_stack import StackEmitter
from n88py.compiler.declarations import Effect, NextAddress, OwnAddress, statement
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.runtime import blocks, code_address, stack, structure
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError, Error, Stop, System
from n88py.runtime.state import State
from n88py.storage.files.open_files import Files
from n88py.syntax import tree

_CALLED = '10 GOSUB 20:END\n20 PRINT "HERE":RETURN'


@statement("REM", "REM comment\n' comment", example="REM Nothing happens")
def rem(code: Translator) -> None:
    """Starts a comment, which runs to the end of the line."""


@statement(
    "IF",
    "IF condition THEN statements|line [ELSE statements|line]\nIF condition GOTO line",
    example='IF 2>1 THEN PRINT "YES" ELSE PRINT "NO"',
    effects=Effect.BRANCHES,
)
def if_(code: Translator, condition: inline.Number) -> None:
    """Runs the THEN part if the condition is not 0, or else the ELSE part or the next line."""
    code.branch(~arithmetic.condition(condition), code.relative(structure.else_part))
    code.calls_out = False  # The next jump has the safepoint at which a poll waits.


@statement(
    "ELSE",
    "IF condition THEN ... ELSE ...",
    example='IF 0 THEN END ELSE PRINT "NO"',
    effects=Effect.BRANCHES,
)
def else_(code: Translator) -> None:
    """Starts the other part of the nearest IF on its line."""
    code.jump(code.relative(structure.after_else))


@statement(
    "END IF",
    "IF condition THEN\n...\n[ELSE IF condition THEN]\n[ELSE]\nEND IF",
    example='IF 1>2 THEN\nPRINT "NO"\nELSE\nPRINT "YES"\nEND IF',
)
def end_if(code: Translator) -> None:
    """Closes an IF whose line ends at THEN. Only later clones of N88-BASIC had such blocks."""
    if blocks.goes_to(code.program, code.here) is None:
        raise BasicError(Error.SYNTAX, "END IF has no line before it that ends at THEN")


@statement(
    "GOTO",
    "GOTO line|*label",
    example='10 GOTO *LAST\n20 STOP\n30 *LAST:PRINT "HERE"',
    effects=Effect.JUMPS,
)
def goto(code: Translator, target: tree.Target) -> None:
    """Jumps to a line or a label."""
    code.goto(_destination(code, target))


@statement("GOSUB", "GOSUB line|*label", example=_CALLED, effects=Effect.JUMPS | Effect.CALLS)
def gosub(code: Translator, target: tree.Target) -> None:
    """Calls a subroutine, which comes back with RETURN."""
    address = _destination(code, target)
    StackEmitter(code).push(stack.GOSUB, code.after)
    code.gosub(address)


@statement("RETURN", "RETURN [line|*label]", example=_CALLED, effects=Effect.JUMPS | Effect.RETURNS)
def return_(code: Translator, target: tree.Target | None) -> None:
    """Ends a subroutine. The program goes on after the GOSUB, or at the given line."""
    address = None if target is None else code.program.find(target)
    frames = StackEmitter(code)
    frames.unwind_to(stack.GOSUB, None, _return_from_trap, code.state, code.part(Computer), address)
    frames.pop()
    if address is None:
        code.end_run()
        code.return_to(frames.address(frames.depth + 1))
    else:
        code.goto(address)


def _return_from_trap(state: State, pc: Computer, address: CodeAddress | None) -> CodeAddress:
    frames = state.stack
    depth = stack.seek(frames.tags, frames.depth.cell_contents, stack.GOSUB)
    if frames.tags[depth] != stack.TRAP:
        raise BasicError(
            Error.RETURN_WITHOUT_GOSUB,
            "no GOSUB led here; is an END missing before this subroutine, or was GOTO used?",
        )
    frames.depth.cell_contents = depth - 1
    pc.traps[frames.trap_events[depth]].busy = False
    pc.clock.request_safepoint()
    return CodeAddress(frames.addresses[depth]) if address is None else address


@statement(
    "ON GOTO",
    "ON n GOTO line[,line...]",
    example='10 ON 2 GOTO 20,30\n20 STOP\n30 PRINT "TWO"',
    effects=Effect.BRANCHES,
)
def on_goto(code: Translator, choice: inline.Byte, *targets: tree.Target | None) -> None:
    """Goes to the nth line in the list. With 0, or past the list's end, it does nothing."""
    _choose(code, choice, targets, goto)


@statement(
    "ON GOSUB",
    "ON n GOSUB line[,line...]",
    example='10 ON 1 GOSUB 20:END\n20 PRINT "ONE":RETURN',
    effects=Effect.BRANCHES | Effect.CALLS,
)
def on_gosub(code: Translator, choice: inline.Byte, *targets: tree.Target | None) -> None:
    """Calls the nth subroutine in the list. With 0, or past the list's end, it does nothing."""
    _choose(code, choice, targets, gosub)


def _choose(
    code: Translator,
    choice: ir.Expr,
    targets: tuple[tree.Target | None, ...],
    go: Callable[[Translator, tree.Target], None],
) -> None:
    choice = code.to_temp(choice)
    for number, target in enumerate(targets, 1):
        other = code.skip_if(~choice.equals(number))
        try:
            if target is None:
                raise BasicError(Error.SYNTAX, "the list has no line at place {}", number)
            go(code, target)
        except BasicError as error:
            code.fail(error)
        code.mark(other)


def _destination(code: Translator, target: tree.Target) -> CodeAddress:
    address = code.program.find(target)
    if code_address.line_of(code.here) == code_address.DIRECT:
        code.do(code.state.run.enter_program)
    return address


@statement("END", "END", example='PRINT "LAST":END', effects=Effect.JUMPS)
def end(state: State, files: Files, here: OwnAddress) -> NextAddress:
    """Ends the program and closes its files. CONT carries on after it."""
    files.close()
    state.run.end_handling()
    if code_address.line_of(here) != code_address.DIRECT:
        state.run.stop(state.program.after(here))
    return code_address.HALT


@statement("STOP", "STOP", example="A=5:STOP", effects=Effect.JUMPS)
def stop() -> NextAddress:
    """Pauses the program, so that you can look at its variables and then type CONT."""
    raise Stop


@statement(
    "CONT",
    "CONT",
    example='10 PRINT "BEFORE":STOP\n20 PRINT "AFTER"\nRUN\nCONT',
    effects=Effect.JUMPS,
)
def cont(state: State) -> NextAddress:
    """Carries on after STOP, END or the STOP key, unless the program has been changed."""
    return state.run.resume()


@statement("SYSTEM", "SYSTEM", example="SYSTEM", effects=Effect.JUMPS)
def system(files: Files) -> NextAddress:
    """Closes all files and leaves n88py."""
    files.close_all()
    raise System
