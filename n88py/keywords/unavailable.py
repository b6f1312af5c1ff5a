"""Reserved words for hardware that is not emulated. Each answers `Feature not available`."""

from n88py.compiler.declarations import function, statement
from n88py.messages import Message

_BUS = Message("the GP-IB bus")


@statement("MON", "MON", missing="the machine-code monitor")
def monitor() -> None:
    """This started the monitor, which examined memory and machine code."""


@statement("ISET", "ISET ...", missing=_BUS)
@statement("IRESET", "IRESET ...", missing=_BUS)
@statement("POLL", "POLL ...", missing=_BUS)
@statement("RBYTE", "RBYTE ...", missing=_BUS)
@statement("WBYTE", "WBYTE ...", missing=_BUS)
@statement("SRQ", "SRQ ON|OFF|STOP", missing=_BUS)
@statement("CMD DELIM", "CMD DELIM=code", missing=_BUS)
@statement("CMD PPR", "CMD PPR=mode", missing=_BUS)
@statement("CMD TIMEOUT", "CMD TIMEOUT=seconds", missing=_BUS)
@function("IEEE", "IEEE(n)", missing=_BUS)
@function("STATUS", "STATUS\nSTATUS PLAY(channel)", missing="the status of expansion boards")
def instruments() -> None:
    """This controlled measuring instruments and other boards."""


@statement("CMD", "CMD word ...", missing="the extension that adds this CMD statement")
def extension() -> None:
    """This began a statement that a board's ROM or a machine-code program had added to BASIC."""


@statement("COM", "COM ON|OFF|STOP", missing="the serial port")
@statement("TERM", "TERM port$", missing="the serial port")
def serial_port() -> None:
    """This talked to another computer."""


@statement("PEN", "PEN ON|OFF|STOP", missing="the light pen")
@function("PEN", "PEN(n)", missing="the light pen")
def light_pen() -> None:
    """This read where a pen touched the screen."""


@statement("LOAD PRINT", "LOAD? file$", missing="the cassette recorder")
@statement("MOTOR", "MOTOR [0|1]", missing="the cassette recorder")
def cassette() -> None:
    """This switched the tape's motor, or verified a recording."""


@statement("CHILD", "CHILD command$", missing="MS-DOS")
def child() -> None:
    """This ran an MS-DOS command. A program here never reaches the host's shell."""
