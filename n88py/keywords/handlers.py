"""ON ERROR, and the traps for keys, the clock and other events."""

from n88py.compiler import arithmetic, inline
from n88py.compiler.declarations import Byte, Effect, NextAddress, function, statement
from n88py.compiler.ir import Expr
from n88py.compiler.translator import Translator
from n88py.hardware.clock import seconds_of_day
from n88py.hardware.computer import Computer
from n88py.keywords.sound import set_music_trap
from n88py.keywords.time import parse_time
from n88py.messages import Message
from n88py.runtime import code_address
from n88py.runtime.code_address import CodeAddress
from n88py.runtime.errors import BasicError, Error, unavailable
from n88py.runtime.state import State
from n88py.syntax import tree

_Handler = tree.Target | tree.Word
"""A word stands for 0, which names no line, or for NEXT."""
_NUMBERED = {"KEY": 10, "MOUSE": 5}
_ABSENT = {
    "SRQ": Message("the GP-IB bus"),
    "COM": Message("the serial port"),
    "PEN": Message("the light pen"),
}
_HANDLED = '10 ON ERROR GOTO 30\n20 ERROR 5:END\n30 PRINT "ERROR";ERR;"IN";ERL:RESUME NEXT'
_TRAPPED = '10 ON KEY GOSUB 30:KEY(1) ON\n20 END\n30 PRINT "F1":RETURN'


@statement("ON ERROR GOTO", "ON ERROR GOTO line|0", example=_HANDLED)
def on_error_goto(state: State, target: _Handler) -> None:
    """Sends later errors to a routine that ends with RESUME.

    With 0, errors stop the program again, even an error that is being handled.
    """
    run = state.run
    run.handler = _address(state, target)
    if run.handler is None and run.failed_at is not None:
        raise run.error


def _address(state: State, target: _Handler) -> CodeAddress | None:
    return None if isinstance(target, tree.Word) else state.program.find(target)


@statement("RESUME", "RESUME [0|NEXT|line]", example=_HANDLED, effects=Effect.JUMPS)
def resume(state: State, target: _Handler | None) -> NextAddress:
    """Ends an error routine: tries the statement again, or goes on after it or at a line."""
    program, address = state.program, state.run.failed_at
    if address is None:
        raise BasicError(
            Error.RESUME_WITHOUT_ERROR,
            "no error is being handled; is an END missing before the error routine?",
        )
    match target:
        case tree.Word("NEXT") if program.statement(address).name == "IF":
            address = program.after_line(code_address.line_of(address))
        case tree.Word("NEXT"):
            address = program.after(address)
        case tree.LineNumber() | tree.Label():
            address = program.find(target)
    state.run.end_handling()
    return address


@statement("ERROR", "ERROR number", example=_HANDLED)
def error(number: Byte) -> None:
    """Raises an error, as if it had happened."""
    error = BasicError(number)  # A cause that is given here could count as hardware that we lack.
    error.add("the statement ERROR {} raised it", number)
    raise error


@function("ERR", "ERR", example=_HANDLED)
def err(state: State) -> int:
    """Gives the number of the latest error."""
    return state.run.error.number


@function("ERL", "ERL", example=_HANDLED)
def erl(state: State) -> int:
    """Gives the line of the latest error, or 65535 if it was in a direct statement."""
    if state.run.error.line is None:
        return code_address.DIRECT if state.run.error.number else 0
    return state.run.error.line


@statement(
    "ON EVENT GOSUB",
    "ON KEY GOSUB line[,line...]\nON STOP GOSUB line\nON HELP GOSUB line\nON MOUSE(n) GOSUB line\n"
    "ON PLAY(channel,bytes) GOSUB line",
    example=_TRAPPED,
)
def on_event_gosub(code: Translator, event: tree.Event, *targets: _Handler | None) -> None:
    """Names the subroutine for a function key, STOP, HELP, the mouse, or music that runs low.

    The list's position is the function key's number. The trap must also be switched ON.
    """
    if event.name == "PLAY" and len(event.numbers) == 2:
        limits = (arithmetic.between(code.value(node), -32768, 32767) for node in event.numbers)
        code.do(set_music_trap, code.part(Computer), *map(code.to_temp, limits))
        first = None
    else:
        first = _event_number(code, event)
    if len(targets) > _NUMBERED.get(event.name, 1):
        raise BasicError(Error.SYNTAX, "ON {} GOSUB has too many lines", event.name)
    controls = set(code.settings.controls)
    for index, target in enumerate(targets):
        if target is not None:
            number = index + 1 if first is None else first + index
            address = _address(code.state, target)
            code.do(_set_target, code.part(Computer), event.name, number, address)
            if event.name in _NUMBERED and address is not None:
                controls.add(address)
    code.adopt(code.settings._replace(controls=frozenset(controls)))


def _set_target(pc: Computer, event: str, number: int, address: CodeAddress | None) -> None:
    pc.traps[f"{event}{number}" if event in _NUMBERED else event].target = address


@statement(
    "EVENT SWITCH",
    "KEY[(n)] ON|OFF|STOP\nSTOP ON|OFF|STOP\nHELP ON|OFF|STOP\nTIME$ ON|OFF|STOP\n"
    "MOUSE[(n)] ON|OFF|STOP\nPLAY ON|OFF|STOP",
    example=_TRAPPED,
)
def event_switch(code: Translator, event: tree.Event, switch: str) -> None:
    """Switches a trap on or off. STOP keeps an event until the next ON, and OFF forgets it."""
    code.do(_switch, code.part(Computer), event.name, _event_number(code, event), switch)


def _switch(pc: Computer, event: str, number: int | None, switch: str) -> None:
    numbers = range(1, _NUMBERED.get(event, 0) + 1) if number is None else [number]
    for name in [f"{event}{number}" for number in numbers] or [event]:
        pc.traps[name].set(switch)
    pc.clock.request_safepoint()


def _event_number(code: Translator, event: tree.Event) -> Expr | None:
    if event.name in _ABSENT:
        raise unavailable(_ABSENT[event.name])
    if not event.numbers:
        return None
    if event.name not in _NUMBERED:
        raise BasicError(Error.SYNTAX, "{} takes no number", event.name)
    return code.to_temp(arithmetic.between(code.value(event.numbers[0]), 1, _NUMBERED[event.name]))


@statement(
    "ON TIME GOSUB",
    'ON TIME$="hh:mm:ss" GOSUB line',
    example='10 TIME$="11:59:59":ON TIME$="12:00:00" GOSUB 30:TIME$ ON\n'
    '20 FOR I=1 TO 8000:NEXT:END\n30 PRINT "NOON":RETURN',
)
def on_time_gosub(code: Translator, time: inline.String, target: tree.Target) -> None:
    """Sets an alarm. The trap must also be switched on, with TIME$ ON."""
    routine = code.program.find(target)
    code.do(_set_alarm, code.part(Computer), time, routine)
    controls, alarms = code.settings.controls | {routine}, code.settings.alarms | {routine}
    code.adopt(code.settings._replace(controls=controls, alarms=alarms))


def _set_alarm(pc: Computer, time: bytes, routine: CodeAddress) -> None:
    alarm = parse_time(time)
    pc.traps["TIME$"].target = routine
    pc.set_alarm(seconds_of_day(alarm), pc.clock.elapsed())
