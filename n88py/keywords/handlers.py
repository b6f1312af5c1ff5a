"""ON ERROR, and the traps for keys, the clock and other events."""

from datetime import timedelta
from typing import Any

from n88py.compiler import arithmetic
from n88py.compiler.declarations import Byte, Onward, function, statement
from n88py.compiler.ir import Expr
from n88py.compiler.translator import Translator
from n88py.hardware.computer import Computer
from n88py.keywords.basic import Basic
from n88py.keywords.sound import watch_buffer
from n88py.keywords.time import parse_time
from n88py.runtime import places
from n88py.runtime.errors import BasicError, Error, unavailable
from n88py.syntax import tree

_ZERO = tree.Number("0")
_NUMBERED = {"KEY": 10, "MOUSE": 5}
_ABSENT = {"SRQ": "the GP-IB bus", "COM": "the serial port", "PEN": "the light pen"}
_HANDLED = '10 ON ERROR GOTO 30\n20 ERROR 5:END\n30 PRINT "ERROR";ERR;"IN";ERL:RESUME NEXT'
_TRAPPED = '10 ON KEY GOSUB 30:KEY(1) ON\n20 END\n30 PRINT "F1":RETURN'


@statement("ON ERROR GOTO", "ON ERROR GOTO line|0", example=_HANDLED)
def on_error_goto(basic: Basic, target: Any) -> None:
    """Sends later errors to a routine that ends with RESUME.

    With 0 errors stop the program again, as does one that is being handled.
    """
    basic.handler = None if target == _ZERO else basic.program.find(target)
    if basic.handler is None and basic.failed is not None:
        raise basic.error


@statement("RESUME", "RESUME [0|NEXT|line]", example=_HANDLED)
def resume(basic: Basic, target: Any) -> Onward:
    """Ends an error routine: tries the statement again, or goes on after it or at a line."""
    where = basic.failed
    if where is None:
        raise BasicError(Error.RESUME_WITHOUT_ERROR)
    if target == "NEXT" and basic.program.statement(where).name == "IF":
        where = basic.program.after_line(places.line_of(where))
    elif target == "NEXT":
        where = basic.program.after(where)
    elif target not in (None, _ZERO):
        where = basic.program.find(target)
    basic.failed = None
    return where


@statement("ERROR", "ERROR number", example=_HANDLED)
def error(number: Byte) -> None:
    """Raises an error, as if it had happened."""
    raise BasicError(number)


@function("ERR", "ERR", example=_HANDLED)
def err(basic: Basic) -> int:
    """The number of the latest error."""
    return basic.error.number


@function("ERL", "ERL", example=_HANDLED)
def erl(basic: Basic) -> int:
    """The line of the latest error, or 65535 if it was in a direct statement."""
    if basic.error.line is None:
        return places.DIRECT if basic.error.number else 0
    return basic.error.line


@statement(
    "ON EVENT GOSUB",
    "ON KEY GOSUB line[,line...]\nON STOP GOSUB line\nON HELP GOSUB line\nON MOUSE(n) GOSUB line\n"
    "ON PLAY(channel,bytes) GOSUB line",
    example=_TRAPPED,
)
def on_event_gosub(code: Translator, event: str, numbers: Any, *targets: Any) -> None:
    """Names the subroutine for a function key, STOP, HELP, the mouse, or music that runs low.

    The list's position is the function key's number. The trap must also be switched ON.
    """
    if event == "PLAY" and numbers is not None and len(numbers.parts) == 2:
        limits = (arithmetic.between(code.value(part), -32768, 32767) for part in numbers.parts)
        code.do(watch_buffer, code.part(Computer), *map(code.hold, limits))
        numbers = None
    first = _event_number(code, event, numbers)
    if len(targets) > _NUMBERED.get(event, 1):
        raise BasicError(Error.SYNTAX, f"ON {event} GOSUB has too many lines")
    for index, target in enumerate(targets):
        if target is not None:
            where = None if target == _ZERO else code.program.find(target)
            number = index + 1 if first is None else first + index
            code.do(_aim, code.part(Computer), event, number, where)


def _aim(pc: Computer, event: str, number: int, where: int | None) -> None:
    pc.traps[f"{event}{number}" if event in _NUMBERED else event].target = where


@statement(
    "EVENT SWITCH",
    "KEY[(n)] ON|OFF|STOP\nSTOP ON|OFF|STOP\nHELP ON|OFF|STOP\nTIME$ ON|OFF|STOP\n"
    "MOUSE[(n)] ON|OFF|STOP\nPLAY ON|OFF|STOP",
    example=_TRAPPED,
)
def event_switch(code: Translator, event: str, numbers: Any, switch: str) -> None:
    """Switches a trap. STOP keeps an event until the next ON, and OFF forgets it."""
    code.do(_switch, code.part(Computer), event, _event_number(code, event, numbers), switch)


def _switch(pc: Computer, event: str, number: int | None, switch: str) -> None:
    numbers = range(1, _NUMBERED.get(event, 0) + 1) if number is None else [number]
    for name in [f"{event}{number}" for number in numbers] or [event]:
        pc.traps[name].set(switch)
    pc.clock.hurry()


def _event_number(code: Translator, event: str, numbers: Any) -> Expr | None:
    if event in _ABSENT:
        raise unavailable(_ABSENT[event])
    if numbers is None:
        return None
    if event not in _NUMBERED:
        raise BasicError(Error.SYNTAX, f"{event} takes no number")
    return code.hold(arithmetic.between(code.value(numbers.parts[0]), 1, _NUMBERED[event]))


@statement(
    "ON TIME GOSUB",
    'ON TIME$="hh:mm:ss" GOSUB line',
    example='10 TIME$="11:59:59":ON TIME$="12:00:00" GOSUB 30:TIME$ ON\n'
    '20 FOR I=1 TO 8000:NEXT:END\n30 PRINT "NOON":RETURN',
)
def on_time_gosub(basic: Basic, time: bytes, target: Any) -> None:
    """Sets an alarm. The trap must also be switched on, with TIME$ ON."""
    pc = basic.pc
    alarm = parse_time(time)
    pc.traps["TIME$"].target = basic.program.find(target)
    basic.cancel_alarm()

    def check() -> None:
        # It looks once a second, since the program may yet set the clock.
        now = pc.clock.calendar
        if now.time().replace(microsecond=0) == alarm:
            pc.signal("TIME$")
        second = timedelta(seconds=1, microseconds=-now.microsecond).total_seconds()
        basic.cancel_alarm = pc.clock.at(pc.clock.elapsed() + second, check)

    basic.cancel_alarm = pc.clock.at(pc.clock.elapsed(), check)
