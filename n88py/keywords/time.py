"""Time. Setting the calendar clock changes the machine's own, never the host's."""

from datetime import datetime, time

from n88py.compiler.declarations import Effect, function, statement
from n88py.hardware.computer import Computer
from n88py.runtime.errors import illegal

_DATE = "%y/%m/%d"
_TIME = "%H:%M:%S"
_LONGEST_SLEEP = 3_600_000
_READING = Effect.READS_CLOCK | Effect.UNPREDICTABLE


def parse_time(text: bytes) -> time:
    return _parse(text, _TIME, "hh:mm:ss").time()


def _parse(text: bytes, form: str, shown: str) -> datetime:
    try:
        return datetime.strptime(text.decode("ascii"), form)
    except ValueError:
        raise illegal('the form is "{}"', shown) from None


def _now(pc: Computer, form: str) -> bytes:
    pc.pace.read_clock()
    clock = pc.clock
    return clock.readings.take(clock.work.cell_contents, clock.calendar).strftime(form).encode()


@function("DATE$", "DATE$", example="PRINT DATE$", effects=_READING)
def date(pc: Computer) -> bytes:
    """Gives today's date, as yy/mm/dd."""
    return _now(pc, _DATE)


@function("TIME$", "TIME$", example="PRINT TIME$", effects=_READING)
def time_of_day(pc: Computer) -> bytes:
    """Gives the time, as hh:mm:ss."""
    return _now(pc, _TIME)


@statement("DATE=", 'DATE$="yy/mm/dd"', example='DATE$="85/04/01":PRINT DATE$')
def set_date(pc: Computer, text: bytes) -> None:
    """Sets the machine's date."""
    day = _parse(text, _DATE, "yy/mm/dd").date()
    pc.clock.calendar = datetime.combine(day, pc.clock.calendar.time())


@statement("TIME=", 'TIME$="hh:mm:ss"', example='TIME$="00:00:00":PRINT TIME$')
def set_time(pc: Computer, text: bytes) -> None:
    """Sets the machine's time."""
    pc.clock.calendar = datetime.combine(pc.clock.calendar.date(), parse_time(text))


@statement("SLEEP", "SLEEP milliseconds", example="SLEEP 100", effects=Effect.WAITS)
def sleep(pc: Computer, milliseconds: float) -> None:
    """Waits, as in the later clones. The original had no SLEEP, and it is no reserved word."""
    if not 0 <= milliseconds <= _LONGEST_SLEEP:
        raise illegal("the time is from 0 to an hour, in milliseconds")
    pc.pace.on_frame()
    if pc.pace.speed != "max":
        pc.pace.sleep(milliseconds / 1000)
